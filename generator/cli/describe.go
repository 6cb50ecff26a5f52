package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/toolcli"
)

const describingHelp = `

This reads the source and compiles nothing. It shows the tools of the current
build, and names on standard error any that a build constraint leaves out. It
also warns if the generated code, which your program runs, is out of date.`

// describing makes a command that takes packages and describes their tools. It compiles nothing.
func (a *app) describing(newCommand func(toolcli.Lister) *cobra.Command) *cobra.Command {
	var cmd *cobra.Command
	cmd = newCommand(func(ctx context.Context, patterns []string) ([]*runtime.Tool, error) {
		c, err := a.catalog(ctx, patterns)
		if err != nil {
			return nil, err
		}
		c.noteExcluded(cmd)
		a.noteStale(cmd, c, patterns)
		return c.definitions(), nil
	})
	cmd.Use += " [packages]"
	cmd.Long += describingHelp
	cmd.Args, cmd.ValidArgsFunction = cobra.ArbitraryArgs, completeDirs
	return cmd
}

func (c *catalog) noteExcluded(cmd *cobra.Command) {
	for _, e := range c.excluded {
		if c.byName[e.Name] == nil {
			cmd.PrintErrln(e.whyExcluded())
		}
	}
}
