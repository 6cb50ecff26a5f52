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

Receivers and injected values

A method needs a receiver, and an inject parameter needs a value. Mark a function
in the same package that returns each:

  //toolgen:provide
  func openStore(ctx context.Context) (*Store, error)

The context and the error are optional, and the context lasts until the command
ends. Return exactly the parameter's type, even if that is an interface. For a
receiver, either T or *T will do, and a struct with no fields needs no provider.
Only the providers that the tool needs are called, once each.

Your own program ignores providers, so a linter may call an unexported one unused.
To keep them and their imports out of your program, put them under
//go:build dev and pass --tags dev.

How the tool runs

Toolgen builds the package with fresh generated code, and runs it as a child
process in the working directory. None of your files changes, and your go.sum or
vendor folder needs nothing beyond the runtime. You get a warning if the
generated code on disk is stale. Packages that -p does not match are built as
they are on disk.

This works in package main, internal packages, workspaces and vendored modules,
but not for the tools of a dependency. Your init functions run, and main does
not. The tool's standard input is empty, and what it prints goes to standard
error. If -p is a pattern, only one of its packages may have a tool of that name.

An interrupt cancels the tool's context. The tool then has a second to clean up,
as it also does if toolgen is killed.

With "toolgen completion" set up, your shell completes the names of tools, their
keys and the values of enums. That needs a toolgen binary on your PATH.`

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
	cmd.Flags().StringVarP(&pattern, "package", "p", ".", "the `package` of the tool, or a pattern")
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
