// Package cli is the toolgen command, as a function.
package cli

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/toolgen-dev/toolgen/generator"
)

// Run runs toolgen with the arguments that follow the program's name, and returns its exit code.
func Run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	var cfg generator.Config
	root := &cobra.Command{
		Use: "toolgen [packages]", SilenceErrors: true, SilenceUsage: true,
		RunE: func(cmd *cobra.Command, patterns []string) error {
			cfg.Patterns = patterns
			changes, err := plan(cmd.Context(), cfg)
			if err != nil {
				return err
			}
			return apply(changes)
		},
	}
	root.Flags().StringSliceVar(&cfg.Tags, "tags", nil, "build tags")
	root.SetArgs(append([]string{}, args...))
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	if err := root.ExecuteContext(ctx); err != nil {
		fmt.Fprintln(stderr, err)
		return 2
	}
	return 0
}
