package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/toolgen-dev/toolgen/generator/internal/ir"
	"github.com/toolgen-dev/toolgen/generator/internal/relay"
	"github.com/toolgen-dev/toolgen/generator/internal/schema"
	"github.com/toolgen-dev/toolgen/generator/internal/spell"
	"github.com/toolgen-dev/toolgen/runtime"
)

// A catalog is the tools of some packages, as read from their source.
type catalog struct {
	packages           []*ir.Package
	build              *relay.Build
	included, excluded []entry            // by the build
	byName             map[string][]entry // of those included
}

type entry struct {
	*ir.Tool
	pkg *ir.Package
}

func (a *app) catalog(ctx context.Context, patterns []string) (*catalog, error) {
	packages, err := a.analyze(ctx, patterns)
	if err != nil {
		return nil, err
	}
	return a.catalogOf(ctx, packages)
}

func (a *app) catalogOf(ctx context.Context, packages []*ir.Package) (_ *catalog, err error) {
	c := &catalog{packages: packages, byName: map[string][]entry{}}
	if c.build, err = relay.NewBuild(ctx, packages, a.tags); err != nil {
		return nil, err
	}
	for _, pkg := range packages {
		for _, tool := range pkg.Tools {
			if c.build.Includes(tool.Source) {
				c.included = append(c.included, entry{tool, pkg})
				c.byName[tool.Name] = append(c.byName[tool.Name], entry{tool, pkg})
			} else {
				c.excluded = append(c.excluded, entry{tool, pkg})
			}
		}
	}
	return c, nil
}

func (c *catalog) find(name string) (entry, error) {
	switch found := c.byName[name]; {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		return entry{}, fmt.Errorf("both %s and %s have a tool named %s; choose one with -p", found[0].pkg.Path, found[1].pkg.Path, name)
	}
	if i := slices.IndexFunc(c.excluded, func(e entry) bool { return e.Name == name }); i >= 0 {
		return entry{}, fmt.Errorf("%s; pass --tags, or run it on such a system", c.excluded[i].whyExcluded())
	}
	var names []string
	for _, e := range c.included {
		names = append(names, e.Name)
	}
	advice := cmp.Or(spell.Suggest(name, names), `; "toolgen list" shows the tools, and -p names their package`)
	return entry{}, fmt.Errorf("there is no tool named %q%s", name, advice)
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
			Resource: e.Resource, Prompt: e.Prompt,
		}, code)
	}
	return tools
}
