package cli

import (
	"context"
	"fmt"

	"github.com/toolgen-dev/toolgen/generator/internal/host"
	"github.com/toolgen-dev/toolgen/generator/internal/ir"
	"github.com/toolgen-dev/toolgen/generator/internal/load"
	"github.com/toolgen-dev/toolgen/generator/internal/project"
	"github.com/toolgen-dev/toolgen/generator/internal/schema"
	"github.com/toolgen-dev/toolgen/runtime"
)

// A catalog is the tools of some packages, as read from their source.
type catalog struct {
	build              *host.Build
	included, excluded []entry // by the build
}

type entry struct {
	*ir.Tool
	pkg *ir.Package
}

// analyze returns the packages in their intermediate form, or their mistakes as the error.
func (a *app) analyze(ctx context.Context, patterns []string) ([]*ir.Package, error) {
	p, err := project.Load(ctx, load.Config(a.config(patterns)))
	if err != nil {
		return nil, err
	}
	return p.Packages, asError(p.Diagnostics)
}

func (a *app) catalog(ctx context.Context, patterns []string) (*catalog, error) {
	packages, err := a.analyze(ctx, patterns)
	if err != nil {
		return nil, err
	}
	c := &catalog{}
	if c.build, err = host.NewBuild(ctx, packages, a.tags); err != nil {
		return nil, err
	}
	for _, pkg := range packages {
		for _, tool := range pkg.Tools {
			if c.build.Includes(tool.Source) {
				c.included = append(c.included, entry{tool, pkg})
			} else {
				c.excluded = append(c.excluded, entry{tool, pkg})
			}
		}
	}
	return c, nil
}

func named(entries []entry, name string) []entry {
	var found []entry
	for _, e := range entries {
		if e.Name == name {
			found = append(found, e)
		}
	}
	return found
}

func (e entry) whyExcluded() string {
	return fmt.Sprintf("%s is left out of this build: %s is only for %s", e.Name, relative(e.File), e.When())
}

// definitions returns the tools of the build, with no code behind them.
func (c *catalog) definitions() []*runtime.Tool {
	tools := make([]*runtime.Tool, len(c.included))
	for i, e := range c.included {
		var code runtime.Binding[struct{}] // only as much as MayPause looks at
		if e.Ask != nil {
			code.AskSchema = schema.Input(e.Ask.Object).JSON()
		}
		if e.Approval != nil {
			code.NeedsApproval = func(context.Context, struct{}) (bool, error) { return true, nil }
		}
		tools[i] = runtime.Bind(runtime.Tool{
			Name: e.Name, Title: e.Title, Description: e.Description,
			InputSchema: schema.Input(e.Input.Object).JSON(), OutputSchema: schema.Output(e.Tool).JSON(),
			Examples: e.Examples, TakesContext: e.TakesContext(), Config: e.Config,
		}, code)
	}
	return tools
}
