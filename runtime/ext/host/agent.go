package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/agent"
	"github.com/toolgen-dev/toolgen/runtime/ext/host/internal/yamldoc"
)

// A fileAgent is an entry under agents. Its Agent is nil if the entry has a mistake.
type fileAgent struct {
	name *yamldoc.Node
	*agent.Agent
}

func (f *File) loadAgent(entry *yamldoc.Node) {
	spec, ok := yamldoc.Decode(f.doc, entry, agentSpecSchema(), agentSpecFromJSON)
	for _, pattern := range entry.Get("tools").List() {
		if pattern.Kind == yamldoc.String {
			f.requireTool(pattern)
		}
	}
	added := &fileAgent{name: entry.Get("name")}
	if first := f.findAgent(added.name.String()); first != nil {
		f.doc.Errorf(added.name, "line %d has an agent named %q already", first.name.Line, added.name)
	} else if added.name.String() != "" {
		f.agents = append(f.agents, added)
	}
	model := cmp.Or(f.loadModel(entry.Get("model")), f.model)
	switch {
	case !ok:
	case model == nil:
		f.doc.Errorf(entry, "the agent has no model; add one here, or at the top of the file")
	case spec.Limits.Cost > 0 && spec.Prices == pricesSpec{}:
		f.doc.Errorf(entry.Get("limits").Key("cost"), "a limit on cost needs the agent's prices")
	default:
		var err error
		if added.Agent, err = f.newAgent(spec, model); err != nil {
			f.doc.Report(entry, err)
		}
	}
}

func (f *File) newAgent(spec agentSpec, model *modelSpec) (*agent.Agent, error) {
	limits := agent.Limits{Turns: spec.Limits.Turns, Tokens: spec.Limits.Tokens, Cost: spec.Limits.Cost}
	if spec.Limits.Retries != nil {
		limits.Retries = cmp.Or(*spec.Limits.Retries, -1)
	}
	tools := deferred(sync.OnceValues(func() (*runtime.Toolset, error) { return f.subset(spec.Tools...) }))
	return agent.New(agent.Config{
		Name:         spec.Name,
		Instructions: spec.Instructions,
		Model:        newModel(*model),
		Options:      []runtime.Option{runtime.Sources(tools)},
		Limits:       limits,
		Prices:       agent.Prices(spec.Prices),
	})
}

// deferred is a toolset that is chosen on first use, because flows use agents and agents use flows.
type deferred func() (*runtime.Toolset, error)

func (d deferred) Tools(ctx context.Context) ([]*runtime.Tool, error) {
	set, err := d()
	if err != nil {
		return nil, err
	}
	return set.Tools(ctx)
}

func (deferred) Close() error { return nil }

func (f *File) findAgent(name string) *fileAgent {
	if i := slices.IndexFunc(f.agents, func(a *fileAgent) bool { return a.name.String() == name }); i >= 0 {
		return f.agents[i]
	}
	return nil
}

// Agent returns the agent of that name, or for "" the first. A file with a model
// and no agents has one all the same, with every tool. It ends with the file.
func (f *File) Agent(name string) (*agent.Agent, error) {
	switch found := f.findAgent(name); {
	case found != nil:
		return found.Agent, nil
	case len(f.agents) == 0 && name != "":
		return nil, fmt.Errorf("there is no agent %q; the file has none", name)
	case len(f.agents) == 0 && f.model == nil:
		return nil, errors.New("the file has no model; add one, such as model: {provider: openai, name: NAME}")
	case len(f.agents) == 0:
		return f.newAgent(agentSpec{Name: "assistant", Tools: []string{"*"}}, f.model)
	case name == "":
		return f.agents[0].Agent, nil
	}
	names := f.agentNames()
	return nil, fmt.Errorf("there is no agent %q%s", name, cmp.Or(yamldoc.Advice(name, names), "; the agents are "+strings.Join(names, ", ")))
}

func (f *File) agentNames() (names []string) {
	for _, a := range f.agents {
		names = append(names, a.name.String())
	}
	return names
}
