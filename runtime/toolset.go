package runtime

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/toolgen-dev/toolgen/runtime/nearest"
)

// A Toolset is the tools that one model may call, with the policies that they share.
// It is safe for concurrent use. It is also a [Source], so toolsets nest.
type Toolset struct {
	defaults      Config
	someDefaults  []someDefaults
	prefix        string
	filters       []func(context.Context, *Tool) bool
	middleware    []Middleware
	logger        *slog.Logger
	concurrency   int
	textLimit     int
	onCut         func(context.Context, *Tool, string) (kept, advice string)
	claims        ClaimStore
	pauseLifetime time.Duration
	keep          func(*Toolset) Keeper

	keeper  Keeper   // nil with no store
	layers  []*layer // none or one
	tools   []*Tool
	byName  map[string]*Tool
	sources []*source
	close   func() error

	section section            // of its tools
	apart   [sections]*Toolset // its resources and its prompts
}

// NewToolset returns a toolset of copies of tools. It fails if two have the same name.
// Resources and prompts may be among them: see [Toolset.Resources].
func NewToolset(tools []*Tool, opts ...Option) (*Toolset, error) {
	s := &Toolset{concurrency: 16, textLimit: 100_000, claims: processClaims, byName: make(map[string]*Tool, len(tools))}
	for _, opt := range opts {
		if err := opt.apply(s); err != nil {
			return nil, err
		}
	}
	if s.logger != nil {
		s.middleware = slices.Insert(s.middleware, 0, logCalls(s.logger))
	}
	if len(s.middleware) > 0 {
		s.layers = []*layer{newLayer(s.middleware)}
	}
	s.close = sync.OnceValue(s.closeSources)

	for _, original := range tools {
		tool, err := s.adopt(original)
		if err != nil {
			return nil, err
		}
		if s.byName[tool.Name] != nil {
			return nil, duplicate(tool.Name)
		}
		s.tools, s.byName[tool.Name] = append(s.tools, tool), tool
	}
	s.setApart()
	if s.keep != nil {
		s.keeper = s.keep(s)
	}
	return s, nil
}

func duplicate(name string) error {
	return fmt.Errorf("two tools are named %q; rename one, or give its group a prefix", name)
}

// adopt returns the toolset's own copy of a tool, under its prefix, defaults and middleware.
func (s *Toolset) adopt(original *Tool) (*Tool, error) {
	if original == nil || original.Name == "" {
		return nil, errors.New("a tool is nil or has no name")
	}
	tool := *original
	tool.Name = s.prefix + tool.Name
	defaults := s.defaults
	for _, some := range s.someDefaults {
		if some.applies(&tool) {
			defaults = some.config.withDefaults(defaults)
		}
	}
	if !tool.Config.ReadOnly || tool.Config.writes() || !tool.ForModel() {
		defaults.Cache = nil
	}
	tool.Config, tool.inToolset = tool.Config.withDefaults(defaults), true
	tool.Config.WholeResult = tool.Config.WholeResult || !tool.ForModel()
	if len(s.layers) > 0 && !slices.Contains(tool.layers, s.layers[0]) {
		tool.layers = slices.Concat(s.layers, tool.layers)
	}
	if err := tool.check(); err != nil {
		return nil, fmt.Errorf("tool %s: %w", tool.Name, err)
	}
	return &tool, nil
}

func (t *Tool) check() error {
	switch {
	case t.binding == nil:
		return errUnbound
	case !t.ForModel() && on(t.Config.Cache):
		return errors.New("a resource or a prompt cannot be cached, as clients that are told of a change would read the old one")
	case !json.Valid(t.InputSchema) || t.OutputSchema != nil && !json.Valid(t.OutputSchema):
		return errors.New("its schema is not JSON")
	case on(t.Config.External) && t.binding.askSchema != nil:
		return errors.New("it cannot be external, as the values of its ask parameters are never stored")
	}
	return t.Config.check()
}

// Tools returns the tools that the request in ctx may see, in order, and opens the sources.
// If a source fails, the error says so and the other tools are still returned.
//
// The tools carry the toolset's defaults and middleware, and must not be changed.
// Each is the same pointer every time, until its source replaces it.
func (s *Toolset) Tools(ctx context.Context) ([]*Tool, error) {
	tools, err := s.withSources(ctx)
	isLookup := ctx.Value(lookupKey{}) != nil
	return slices.DeleteFunc(tools, func(tool *Tool) bool { return !isLookup && !tool.permits(ctx) || !s.shows(ctx, tool) }), err
}

func (s *Toolset) shows(ctx context.Context, tool *Tool) bool {
	for _, keep := range s.filters {
		if !keep(ctx, tool) {
			return false
		}
	}
	return true
}

// Lookup returns the tool of that name. If there is none, the [*CallError] suggests the nearest.
// If the caller may not use it, the error is [Denied], and its cause a [*PermissionError].
func (s *Toolset) Lookup(ctx context.Context, name string) (*Tool, error) {
	f := finder{set: s}
	return f.find(ctx, name)
}

// A finder looks up the tools of one batch. It lists the sources once at most, and only if it must.
type finder struct {
	set    *Toolset
	names  []string
	byName map[string]*Tool
	err    error
}

func (f *finder) find(ctx context.Context, name string) (*Tool, error) {
	tool, err := f.named(ctx, name)
	if err == nil && !tool.permits(ctx) {
		return nil, tool.forbidden(ctx)
	}
	return tool, err
}

func (f *finder) named(ctx context.Context, name string) (*Tool, error) {
	if tool := f.set.byName[name]; tool != nil && f.set.shows(ctx, tool) {
		return tool, nil
	}
	if f.byName == nil {
		var tools []*Tool
		tools, f.err = f.set.Tools(context.WithValue(ctx, lookupKey{}, true))
		f.byName = make(map[string]*Tool, len(tools))
		for _, tool := range tools {
			if f.byName[tool.Name] = tool; tool.permits(ctx) {
				f.names = append(f.names, tool.Name)
			}
		}
	}
	if tool := f.byName[name]; tool != nil {
		return tool, nil
	}
	if f.err != nil {
		return nil, &CallError{Kind: Failed, Err: fmt.Errorf("the tool %.100q is not available: %w", name, f.err)}
	}
	advice := nearest.Hint(name, f.names)
	if len(f.names) == 0 {
		advice = "there are no tools"
	} else if advice == "" {
		advice = "the tools are " + nearest.List(f.names)
	}
	return nil, &CallError{Kind: UnknownTool, Err: fmt.Errorf("there is no tool named %.100q; %s", name, advice)}
}

// TextLimit returns the limit that the option of that name sets.
func (s *Toolset) TextLimit() int { return s.textLimit }

// Close closes the sources. Only the first call does anything.
func (s *Toolset) Close() error { return s.close() }
