package adapter

import (
	"errors"
	"slices"
	"sync/atomic"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/agent"
	"github.com/toolgen-dev/toolgen/runtime/dialect"
)

// A Loading is a request's tools for an API with deferred loading. There a found tool's definition goes where it was found,
// so the start of the request, and with it the prompt cache, stays as it was.
type Loading[P any] struct {
	// Listed are the tools that the model reads at the start, and Search is the place of the search tool among them, or -1.
	Listed []P
	Search int
	// Deferred are the others, and IsDeferred has their own names.
	Deferred   []P
	IsDeferred map[string]bool
	// Results has what each search loads, by the number of its outcome among all in the conversation.
	Results map[int]Loaded[P]
}

// Loaded is what the result of one search carries.
type Loaded[P any] struct {
	Tools []P
	// Note is the outcome's text, if the model must read that too: the search failed, or found nothing, or found a tool that is loaded already.
	Note string
}

// Plain returns the loading that lists every tool.
func (t *Tools[P]) Plain(prompt agent.Prompt) Loading[P] {
	if prompt.SearchTool == nil {
		return Loading[P]{Listed: t.Params, Search: -1}
	}
	return Loading[P]{Listed: t.Params, Search: t.places()[prompt.SearchTool.Name]}
}

// Load puts each found tool in the first search result of turns that names it. One stays listed if that result has been
// cleared from the history, if the tool was called before, or if native is false for that search or for a call of the tool.
// turns are as [Conversation] gives them.
func (t *Tools[P]) Load(prompt agent.Prompt, turns []runtime.Message, native func(turn runtime.Message, call runtime.Call) bool) Loading[P] {
	places, searchAt := t.places(), slices.Index(t.source, prompt.SearchTool)
	waiting := map[string]bool{}
	for _, tool := range t.source[searchAt+1:] {
		_, waiting[tool.Name] = places[tool.Name]
	}
	for i, turn := range turns {
		for _, outcome := range turn.Outcomes {
			if waiting[outcome.Call.Name] && !native(turns[i-1], outcome.Call) {
				delete(waiting, outcome.Call.Name)
			}
		}
	}
	l := Loading[P]{Search: places[prompt.SearchTool.Name], IsDeferred: map[string]bool{}, Results: map[int]Loaded[P]{}}
	number := 0
	for i, turn := range turns {
		for _, outcome := range turn.Outcomes {
			delete(waiting, outcome.Call.Name)
		}
		for _, outcome := range turn.Outcomes {
			if outcome.Call.Name == prompt.SearchTool.Name && native(turns[i-1], outcome.Call) {
				var loaded Loaded[P]
				names := prompt.Loaded(outcome)
				for _, name := range names {
					if waiting[name] {
						loaded.Tools, waiting[name], l.IsDeferred[name] = append(loaded.Tools, t.Params[places[name]]), false, true
					}
				}
				if len(loaded.Tools) < max(1, len(names)) {
					loaded.Note = outcome.Text
				}
				l.Results[number], l.Deferred = loaded, append(l.Deferred, loaded.Tools...)
			}
			number++
		}
	}
	for _, tool := range t.source {
		if place, defined := places[tool.Name]; defined && !l.IsDeferred[tool.Name] {
			l.Listed = append(l.Listed, t.Params[place])
		}
	}
	return l
}

// places returns where each tool is in Params, by its own name.
func (t *Tools[P]) places() map[string]int {
	places := make(map[string]int, len(t.Params))
	for _, tool := range t.source {
		if !slices.ContainsFunc(t.Problems, func(p dialect.Problem) bool { return p.LeftOut && p.Tool == tool }) {
			places[tool.Name] = len(places)
		}
	}
	return places
}

// A NativeSearch learns whether a server has its API's tool search.
type NativeSearch struct{ lacking atomic.Bool }

// Send calls send with native set, if that is wanted. Servers that lack the search refuse it in words of their own,
// so after a refusal the request goes again in its plain form. If that succeeds, later requests begin with it.
func (n *NativeSearch) Send(wanted bool, refusal func(error) (status int, text string), send func(native bool) (agent.Reply, error)) (agent.Reply, error) {
	if !wanted || n.lacking.Load() {
		return send(false)
	}
	reply, err := send(true)
	_, tooLong := errors.AsType[*agent.TooLongError](TooLong(err, refusal)) // which the plain form would be too
	if status, _ := refusal(err); err == nil || tooLong || !IsInvalid(status) {
		return reply, err
	}
	if reply, err = send(false); err == nil {
		n.lacking.Store(true)
	}
	return reply, err
}

// RoomFor returns how many tools a request in the dialect may have beside the model's own, or zero if there is no limit.
func RoomFor(d dialect.Dialect, own int) int {
	if d.MaxTools() == 0 {
		return 0
	}
	return max(1, d.MaxTools()-own)
}
