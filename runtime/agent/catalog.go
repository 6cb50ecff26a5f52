package agent

import (
	"cmp"
	"math"
	"slices"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/internal/searchtool"
)

// This file chooses the tools of each request. The choice follows from the agent's tools and the messages alone,
// so any process that has a conversation comes to the same tools in the same order.

const defaultToolTokens, defaultMaxTools = 20_000, 128

// A size is what some definitions take of a request.
type size struct{ tools, tokens int }

func sizeOf(tools ...*runtime.Tool) size {
	s := size{tools: len(tools)}
	for _, tool := range tools {
		s.tokens += tool.Tokens()
	}
	return s
}

func (s size) minus(other size) size { return size{s.tools - other.tools, s.tokens - other.tokens} }
func (s size) part(n int) size       { return size{s.tools / n, s.tokens / n} }
func (s size) holds(other size) bool { return other.tools <= s.tools && other.tokens <= s.tokens }

func (l *loop) toolBudget() size {
	budget := size{defaultMaxTools, cmp.Or(l.config.Search.Tokens, defaultToolTokens)}
	if l.searcher.limit != nil {
		budget.tools = cmp.Or(l.searcher.limit.MaxTools(), math.MaxInt)
	}
	return budget
}

func isDeferred(tool *runtime.Tool) bool { return tool.Config.Deferred != nil && *tool.Config.Deferred }
func mayDefer(tool *runtime.Tool) bool   { return tool.Config.Deferred == nil || *tool.Config.Deferred }

// offer takes the deferred tools out of a prompt, apart from those that the conversation has found.
func (l *loop) offer(prompt *Prompt) {
	budget := l.toolBudget()
	if budget.holds(sizeOf(prompt.Tools...)) && !slices.ContainsFunc(prompt.Tools, isDeferred) || !slices.ContainsFunc(prompt.Tools, mayDefer) {
		l.catalog = nil
		return
	}
	if l.catalog == nil || !slices.Equal(l.catalog.all, prompt.Tools) {
		l.catalog = newCatalog(prompt.Tools, l.searcher.tool(searchtool.FreeName(searchtool.Name, prompt.Tools)), budget)
	}
	c := l.catalog
	for ; c.read < len(l.run.Messages); c.read++ {
		c.note(l.run.Messages[c.read])
	}
	prompt.Tools, prompt.SearchTool = slices.Concat(c.listed, c.found), c.search
}

// A catalog is the tools of a run that defers some.
type catalog struct {
	all, listed, deferred []*runtime.Tool // listed ends with search
	search                *runtime.Tool
	byName                map[string]*runtime.Tool // the deferred
	room                  size                     // for found

	found    []*runtime.Tool // in the order of their finding, so that each request begins as the last did
	lastUsed map[*runtime.Tool]int
	uses     int
	read     int // how many messages it has noted
}

func newCatalog(tools []*runtime.Tool, search *runtime.Tool, budget size) *catalog {
	c := &catalog{all: tools, search: search, byName: map[string]*runtime.Tool{}, lastUsed: map[*runtime.Tool]int{}}
	least := budget.part(4) // which is kept for what the model finds
	for _, defers := range []func(*runtime.Tool) bool{isDeferred, mayDefer} {
		c.listed = append(slices.DeleteFunc(slices.Clone(tools), defers), search)
		c.deferred = slices.DeleteFunc(slices.Clone(tools), func(tool *runtime.Tool) bool { return !defers(tool) })
		if c.room = budget.minus(sizeOf(c.listed...)); c.room.holds(least) {
			break
		}
	}
	if c.room.tokens <= 0 { // the tools that may not be deferred have used up the budget by themselves
		c.room.tokens = least.tokens
	}
	for _, tool := range c.deferred {
		c.byName[tool.Name] = tool
	}
	return c
}

// note adds the tools that a message has found. A call counts as well, as the tool may not have been deferred when it was made.
func (c *catalog) note(message runtime.Message) {
	before := c.uses
	for _, call := range message.Calls {
		c.use(call.Name)
	}
	for _, outcome := range message.Outcomes {
		if maySearch(outcome.Call) { // under any of its names, as the tools that it gives way to may have changed
			c.use(loadedBy(outcome.Call.Name, outcome)...)
		}
	}
	if c.uses > before && !c.room.holds(sizeOf(c.found...)) {
		c.makeRoom(before)
	}
}

// use takes the best first, and counts that as the latest.
func (c *catalog) use(names ...string) {
	c.uses += len(names)
	for i, name := range names {
		if tool := c.byName[name]; tool != nil {
			if c.lastUsed[tool] == 0 {
				c.found = append(c.found, tool)
			}
			c.lastUsed[tool] = c.uses - i
		}
	}
}

// makeRoom drops the tools that have gone unused the longest. That costs the prompt cache, so it frees half the room at once,
// though not at the expense of tools used after recent. The latest stays whatever its size.
func (c *catalog) makeRoom(recent int) {
	byAge := slices.SortedFunc(slices.Values(c.found), func(a, b *runtime.Tool) int { return c.lastUsed[a] - c.lastUsed[b] })
	taken := sizeOf(byAge...)
	for _, tool := range byAge[:max(0, len(byAge)-1)] {
		if c.room.part(2).holds(taken) || c.lastUsed[tool] > recent && c.room.holds(taken) {
			break
		}
		taken = taken.minus(sizeOf(tool))
		delete(c.lastUsed, tool)
	}
	c.found = slices.DeleteFunc(c.found, func(tool *runtime.Tool) bool { return c.lastUsed[tool] == 0 })
}

// take returns the names of the tools that there is room for, and uses that up. The best is taken whatever its size.
func (c *catalog) take(tools []*runtime.Tool) (names []string) {
	for _, tool := range tools {
		if names == nil || c.room.holds(sizeOf(tool)) {
			names, c.room = append(names, tool.Name), c.room.minus(sizeOf(tool))
		}
	}
	return names
}
