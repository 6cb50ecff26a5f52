package cli

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/toolgen-dev/toolgen/generator/internal/ir"
	"github.com/toolgen-dev/toolgen/generator/internal/relay"
	"github.com/toolgen-dev/toolgen/generator/internal/spell"
	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/toolcli"
)

const serveHelp = `

The tools are built and run as "toolgen call --help" describes, in one process
for each package. Receivers and injected values come from functions marked
//toolgen:provide.`

func (a *app) serveCommand() *cobra.Command {
	var cmd *cobra.Command
	var pattern string
	cmd = toolcli.Serve(func(ctx context.Context) (*runtime.Toolset, error) {
		c, err := a.catalog(ctx, []string{pattern})
		if err != nil {
			return nil, err
		}
		c.noteExcluded(cmd)
		a.noteStale(cmd, c, []string{pattern})
		if len(c.included) == 0 {
			return nil, fmt.Errorf("%q has no tools; -p names their package", pattern)
		}
		set, _, err := c.openAll(ctx, relay.Config{Output: cmd.ErrOrStderr()})
		return set, err
	})
	cmd.Args = func(_ *cobra.Command, args []string) error {
		if len(args) > 0 {
			return fmt.Errorf("serve takes no arguments; for a package, write -p %s", spell.ShellWord(args[0]))
		}
		return nil
	}
	cmd.Long += serveHelp
	cmd.Flags().StringVarP(&pattern, "package", "p", ".", "the `package` of the tools, or a pattern")
	_ = cmd.MarkFlagDirname("package") // the flag exists
	return cmd
}

// openAll starts a process for each package, which the toolset closes.
func (c *catalog) openAll(ctx context.Context, cfg relay.Config) (set *runtime.Toolset, _ processes, err error) {
	var packages []*ir.Package
	wanted := map[*ir.Package][]*ir.Tool{}
	for _, e := range c.included {
		if _, err := c.find(e.Name); err != nil { // two packages have the name
			return nil, nil, err
		}
		if wanted[e.pkg] == nil {
			packages = append(packages, e.pkg)
		}
		wanted[e.pkg] = append(wanted[e.pkg], e.Tool)
	}
	var running processes
	defer func() {
		if err != nil {
			err = errors.Join(err, running.Close())
		}
	}()
	var tools []*runtime.Tool
	for _, pkg := range packages {
		cfg.Build, cfg.Package, cfg.Tools = c.build, pkg, wanted[pkg]
		source, err := relay.Start(ctx, cfg)
		if err != nil {
			return nil, nil, err
		}
		running = append(running, source)
		own, err := source.Tools(ctx)
		if err != nil {
			return nil, nil, err
		}
		for _, proxy := range own {
			tool, e := *proxy, c.byName[proxy.Name][0]
			tool.Resource, tool.Prompt = e.Resource, e.Prompt
			tools = append(tools, &tool)
		}
	}
	// With no lifetime, the claim of every call that has paused would be kept for ever.
	set, err = runtime.NewToolset(tools, runtime.Sources(running), runtime.PauseLifetime(time.Hour))
	return set, running, err
}

// processes ends with a toolset, and offers it nothing: their tools never
// change, and a toolset finds one of its own without listing its sources.
type processes []runtime.Source

func (processes) Tools(context.Context) ([]*runtime.Tool, error) { return nil, nil }

func (p processes) Close() error {
	var errs []error
	for _, source := range p {
		errs = append(errs, source.Close())
	}
	return errors.Join(errs...)
}
