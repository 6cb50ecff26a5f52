package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/toolcli"
)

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
