package toolsfile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/agent"
	"github.com/toolgen-dev/toolgen/runtime/ext/host/internal/yamldoc"
	"github.com/toolgen-dev/toolgen/runtime/nearest"
	"github.com/toolgen-dev/toolgen/runtime/store"
)

// A fileAgent is an entry under agents. Its Agent is nil if the entry has a mistake.
type fileAgent struct {
	name  *yamldoc.Node
	spec  agentSpec
	model *modelSpec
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
	if name := added.name.String(); f.agents[name] != nil {
		f.doc.Errorf(added.name, "line %d has an agent named %q already", f.agents[name].name.Line, name)
	} else if name != "" {
		f.agents[name], f.firstAgent = added, cmp.Or(f.firstAgent, name)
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
		added.spec, added.model = spec, model
		if added.Agent, err = f.newAgent(spec, model, nil); err != nil {
			f.doc.Report(entry, err)
		}
	}
}

func (f *File) newAgent(spec agentSpec, model *modelSpec, st *store.Store) (*agent.Agent, error) {
	limits := agent.Limits{Turns: spec.Limits.Turns, Tokens: spec.Limits.Tokens, Cost: spec.Limits.Cost}
	if spec.Limits.Retries != nil {
		limits.Retries = cmp.Or(*spec.Limits.Retries, -1)
	}
	tools := deferred(sync.OnceValues(func() (*runtime.Toolset, error) { return f.Subset(spec.Tools...) }))
	return agent.New(agent.Config{
		Name:         spec.Name,
		Instructions: spec.Instructions,
		Model:        newModel(*model),
		Options:      []runtime.Option{runtime.Sources(&adjusted{Source: tools, adjust: f.forAgent}), runtime.PauseLifetime(f.store.ExpireAfter)},
		Store:        st,
		Search:       agent.ToolSearch{Tokens: spec.Search.Tokens},
		Budget:       agent.Budget(spec.Budget),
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

// Agent returns the agent of that name, or for "" the first. A file with a model
// and no agents has one all the same, with every tool. It ends with the file.
func (f *File) Agent(name string) (*agent.Agent, error) {
	if found := f.agents[cmp.Or(name, f.firstAgent)]; found != nil {
		return found.Agent, nil
	}
	return f.KeptAgent(nil, name)
}

// defaultAgent is the name of the agent of a file that lists none.
const defaultAgent = "assistant"

// AgentNames returns the names that [File.Agent] knows, in the file's order.
func (f *File) AgentNames() []string {
	if len(f.agents) == 0 && f.model != nil {
		return []string{defaultAgent}
	}
	return slices.SortedFunc(maps.Keys(f.agents), func(a, b string) int {
		first, second := f.agents[a].name, f.agents[b].name
		return cmp.Or(cmp.Compare(first.Line, second.Line), cmp.Compare(first.Column, second.Column))
	})
}

func (f *File) findAgent(name string) (agentSpec, *modelSpec, error) {
	switch found := f.agents[cmp.Or(name, f.firstAgent)]; {
	case found != nil:
		return found.spec, found.model, nil
	case name != "" && (name != defaultAgent || len(f.agents) > 0):
		return agentSpec{}, nil, fmt.Errorf("there is no agent %q; %s", name, nearest.Advice(name, slices.Sorted(maps.Keys(f.agents))))
	case f.model == nil:
		return agentSpec{}, nil, errors.New("the file has no model; add one, such as model: {provider: openai, name: NAME}")
	}
	return agentSpec{Name: defaultAgent, Tools: []string{"*"}}, f.model, nil
}
