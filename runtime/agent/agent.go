package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/store"
)

// Config describes an agent. Name and Model are required.
type Config struct {
	Name         string
	Instructions string
	Model        Model

	Tools []*runtime.Tool
	// Options configure the agent's toolset: its sources, defaults, middleware and claim store.
	Options []runtime.Option
	// Search is for more tools than a model should read on every turn.
	Search ToolSearch

	// Budget bounds what the model reads of a long conversation.
	Budget Budget

	Limits Limits
	Prices Prices

	// Store saves each run as it goes, so that it survives a crash and any process can decide its pauses.
	// It is also the Memory, the History and the tools' cache, unless others are named. Agents that share a store need different names.
	Store *store.Store

	// Memory is what tools find in their [runtime.Session]. With one, a run needs an owner: see [runtime.OwnerOf].
	Memory runtime.Memory
	// History keeps the messages of runs whose context has a session id. Those need an owner too.
	History History
}

// An Agent runs conversations. It is safe for concurrent use.
type Agent struct {
	config   Config
	set      *runtime.Toolset
	added    *addedTools
	searcher *searcher
}

// New returns an agent. If its options have sources, call Close when done with it.
func New(config Config) (*Agent, error) {
	if config.Name == "" || config.Model == nil {
		return nil, errors.New("an agent needs a Name and a Model")
	}
	a := &Agent{config: config, added: &addedTools{taken: map[string]bool{}}, searcher: newSearcher(config)}
	err := cmp.Or(config.Limits.check(config.Prices), config.Budget.check())
	if config.Search.Tokens < 0 {
		err = errors.New("its Search.Tokens cannot be negative")
	}
	if err == nil {
		options := append(slices.Clip(config.Options), runtime.Sources(a.added), runtime.OnCut(keepCut),
			runtime.DefaultsFor(takesSecrets, runtime.Config{Guard: guardSecrets}))
		a.set, err = runtime.NewToolset(config.Tools, options...)
	}
	if err == nil && a.set.Keeper() != nil {
		err = errors.New("give it its store as Config.Store, and not among its Options")
	}
	if err != nil {
		return nil, fmt.Errorf("agent %s: %w", config.Name, err)
	}
	a.added.reserve(config.Tools)
	if config.History == nil && config.Store != nil {
		a.config.History = config.Store.History()
	}
	a.register(nil)
	return a, nil
}

// Name returns the agent's name.
func (a *Agent) Name() string { return a.config.Name }

// Add gives the agent more tools, which running conversations see from their next turn on.
// If one of them cannot be added, none is.
func (a *Agent) Add(tools ...*runtime.Tool) error {
	if err := a.added.add(tools); err != nil {
		return fmt.Errorf("agent %s: %w", a.config.Name, err)
	}
	return nil
}

// Tools returns the tools that the request in ctx may see, by name. It opens the sources;
// if one fails, the error says so and the other tools are still returned.
func (a *Agent) Tools(ctx context.Context) (map[string]*runtime.Tool, error) {
	tools, err := a.set.Tools(ctx)
	byName := make(map[string]*runtime.Tool, len(tools))
	for _, tool := range tools {
		byName[tool.Name] = tool
	}
	return byName, err
}

// Close closes the sources of the agent's tools.
func (a *Agent) Close() error { return a.set.Close() }
