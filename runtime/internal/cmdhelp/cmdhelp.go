// Package cmdhelp lets a command that several programs share show examples with the right program's name.
package cmdhelp

import (
	"strings"

	"github.com/spf13/cobra"
)

// Named returns cmd. When its help or that of a subcommand is printed, PROGRAM stands for the words that lead to cmd.
func Named(cmd *cobra.Command) *cobra.Command {
	cmd.SetHelpFunc(func(asked *cobra.Command, args []string) {
		program := cmd.Parent()
		if program == nil {
			program = new(cobra.Command)
		}
		asked.Long = strings.ReplaceAll(asked.Long, "PROGRAM", program.CommandPath())
		program.HelpFunc()(asked, args)
	})
	return cmd
}
