package cli

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"github.com/toolgen-dev/toolgen/generator/internal/ir"
	"github.com/toolgen-dev/toolgen/generator/internal/relay"
	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/toolcli"
)

const callHelp = `

The package is built with fresh generated code, and none of its files changes.
Receivers and injected values come from functions marked //toolgen:provide.
What the tool prints goes to standard error.`

func (a *app) callCommand() *cobra.Command {
	var cmd *cobra.Command
	var pattern string
	list := func(ctx context.Context, _ []string) ([]*runtime.Tool, error) {
		c, err := a.catalog(ctx, []string{pattern})
		if err != nil {
			return nil, err
		}
		return c.definitions(), nil
	}
	cmd = toolcli.Call(list, func(ctx context.Context, name string) (*runtime.Toolset, error) {
		c, err := a.catalog(ctx, []string{pattern})
		if err != nil {
			return nil, err
		}
		e, err := c.find(name)
		if err != nil {
			return nil, err
		}
		a.noteStale(cmd, c, []string{pattern})
		return c.open(ctx, e, cmd.ErrOrStderr())
	})
	cmd.Long += callHelp
	cmd.Flags().StringVarP(&pattern, "package", "p", ".", "the `package` that has the tool; may be a pattern such as ./...")
	_ = cmd.MarkFlagDirname("package") // the flag exists
	return cmd
}

func (c *catalog) open(ctx context.Context, e entry, output io.Writer) (*runtime.Toolset, error) {
	source, err := relay.Start(ctx, relay.Config{Build: c.build, Package: e.pkg, Tools: []*ir.Tool{e.Tool}, Output: output})
	if err != nil {
		return nil, err
	}
	return runtime.NewToolset(nil, runtime.Sources(source))
}
