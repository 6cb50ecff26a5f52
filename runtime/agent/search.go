package agent

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"sync"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/internal/searchtool"
	"github.com/toolgen-dev/toolgen/runtime/search"
)

// ToolSearch says when an agent defers its tools, and how the model finds them.
//
// The model does not read the definition of a deferred tool. It gets the tool search_tools, and what that finds
// joins its tools for the rest of the conversation. That lasts across pauses, restarts, later runs of the session
// and a change of provider.
//
// A search finds only the tools that the toolset's filters and the caller's permissions allow. The toolset's
// policies and middleware do not apply to the search itself. If the agent has a tool named search_tools, the search
// is search_tools_.
//
// The ranking is the same for every provider, and no request holds a definition that has not been found. Where the
// provider has its own form of tool search, its adapter uses that, which keeps the prompt cache. Otherwise a found
// tool goes at the end of the tools, and the cache is kept up to that tool.
type ToolSearch struct {
	// Tokens bounds the definitions in one request, as [runtime.Tool.Tokens] counts them. Zero means 20,000. An agent
	// whose tools pass it, or the model's [ToolLimit], defers all whose Config.Deferred is not false.
	//
	// When found tools no longer fit, those that have gone unused the longest are dropped, and can be found again. Only
	// tools that are never deferred, or one that is too large by itself, can take a request past the bound.
	Tokens int
	// Embed, if set, adds a ranking by meaning to that by words.
	Embed search.Embedder
}

// A ToolLimit is a [Model] that knows how many tools a request may have. Any other is taken to allow 128.
type ToolLimit interface {
	// MaxTools returns zero if there is no limit.
	MaxTools() int
}

// A searchResult is what the model reads of a search. Stored conversations hold it, and nothing else says what they have found.
type searchResult struct {
	Loaded []string `json:"loaded"`
}

// Loaded returns the names of the tools that an outcome has found, best first, if it is one of the SearchTool's.
// Not all of them need be among Tools any longer.
func (p Prompt) Loaded(outcome runtime.Outcome) []string {
	if p.SearchTool == nil {
		return nil
	}
	return loadedBy(p.SearchTool.Name, outcome)
}

func loadedBy(searchName string, outcome runtime.Outcome) []string {
	var result searchResult
	if outcome.Call.Name == searchName && outcome.Err == nil {
		_ = json.Unmarshal([]byte(outcome.Text), &result) // any other text has loaded nothing
	}
	return result.Loaded
}

// A searcher is what the runs of an agent share to search its tools.
type searcher struct {
	index search.Index
	limit ToolLimit // nil if the model states none
	tools sync.Map  // the search tool, by its name
}

func newSearcher(config Config) *searcher {
	limit, _ := config.Model.(ToolLimit)
	return &searcher{index: search.Index{Embed: config.Search.Embed}, limit: limit}
}

const (
	searchDescription = "Finds tools and loads them, so that you can call them. You have many more tools than you see: " +
		"search before you decide that something cannot be done. Make one search for each thing that you need to do."
	nothingFound = "No tool fits. Try other words."
)

type catalogKey struct{}

// tool returns the search tool. Like a typed answer it stays outside the toolset, whose defaults and filters are not meant for it.
func (s *searcher) tool(name string) *runtime.Tool {
	tool, made := s.tools.Load(name)
	if !made {
		tool, _ = s.tools.LoadOrStore(name, searchtool.New(runtime.Tool{Name: name, Description: searchDescription}, s.find))
	}
	return tool.(*runtime.Tool)
}

func (s *searcher) find(ctx context.Context, query string, limit int) (runtime.Result, error) {
	c := ctx.Value(catalogKey{}).(*catalog)
	loaded := c.take(s.index.Find(ctx, c.deferred, query, limit))
	if loaded == nil {
		return runtime.TextResult(nothingFound), nil
	}
	result, err := json.Marshal(searchResult{loaded})
	return runtime.Result{JSON: result}, err
}

// pointToSearch tells a model that has invented a tool how to find the real one.
func (l *loop) pointToSearch(o runtime.Outcome) runtime.Outcome {
	if isUnknown(o) && l.catalog != nil {
		o.Text += "\n[call " + l.catalog.search.Name + " to find a tool by what it does]"
	}
	return o
}

// withoutSearches returns the calls that are not for the search tool.
func (l *loop) withoutSearches(calls []runtime.Call) []runtime.Call {
	if !slices.ContainsFunc(calls, maySearch) {
		return calls
	}
	name := searchtool.FreeName(searchtool.Name, l.tools)
	return slices.DeleteFunc(slices.Clone(calls), func(call runtime.Call) bool { return call.Name == name })
}

func maySearch(call runtime.Call) bool { return strings.HasPrefix(call.Name, searchtool.Name) }

// withSearches makes the searches among calls, and puts their outcomes in their places among the others.
func (l *loop) withSearches(calls []runtime.Call, others []runtime.Outcome) (outcomes []runtime.Outcome) {
	if len(others) == len(calls) || !slices.ContainsFunc(calls, maySearch) {
		return others
	}
	if l.catalog == nil { // the run was resumed, or the model searches though it has every tool
		l.fill(Prompt{}, l.look())
	}
	turn := catalog{}
	if l.catalog != nil {
		turn = catalog{deferred: l.catalog.deferred, room: l.catalog.room}
	}
	for _, call := range calls {
		if len(others) > 0 && others[0].Call.Name == call.Name {
			outcomes, others = append(outcomes, others[0]), others[1:]
		} else if maySearch(call) {
			l.emitStart(call)
			outcome := l.search(&turn, call)
			l.emitOutcome(outcome)
			outcomes = append(outcomes, outcome)
		}
	}
	return outcomes
}

// search is recorded, as the tools and an embedder's answers may differ when the run is done again.
func (l *loop) search(turn *catalog, call runtime.Call) runtime.Outcome {
	answer, err := recorded(l, "search", func() (runtime.Message, error) {
		outcome := runtime.Outcome{Call: call}
		outcome.Result, outcome.Err = l.searcher.tool(searchtool.Name).Invoke(context.WithValue(l.ctx, catalogKey{}, turn), call.Args)
		if outcome.Text = outcome.Result.Text(); outcome.Err != nil {
			outcome.Text = outcome.Err.Error()
		}
		return runtime.Message{Role: runtime.RoleTool, Outcomes: []runtime.Outcome{outcome}}, nil
	})
	if len(answer.Outcomes) == 0 { // the record is damaged, which halts the run
		return runtime.Outcome{Call: call, Err: &runtime.CallError{Kind: runtime.Failed, Tool: call.Name, Err: err}, Text: nothingFound}
	}
	return answer.Outcomes[0]
}
