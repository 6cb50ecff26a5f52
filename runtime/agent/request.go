package agent

import (
	"context"
	"slices"
	"sync"

	"github.com/toolgen-dev/toolgen/runtime"
)

// A request is what a run takes from its context, and gives to its tools'.
type request struct {
	ctx    context.Context // always has a scope
	frame  *frame
	caller *frame // of the run that called this agent as a tool
}

// A frame is what the agents that a run calls as tools know of it.
type frame struct {
	// hostScope is the scope that the host gave. Memory and history go by it, so they outlive a run that has none.
	hostScope, scope string

	mu    sync.Mutex
	usage runtime.Usage // spent by those agents, and not yet added to the run
	cost  float64
}

type frameKey struct{}

// newRequest makes the session the scope if the host gave none, so that no two conversations share cached results.
func newRequest(ctx context.Context, session string) request {
	scope := runtime.ScopeOf(ctx)
	r := request{frame: &frame{hostScope: scope, scope: scope}}
	if r.caller, _ = ctx.Value(frameKey{}).(*frame); r.caller != nil && r.caller.scope == scope {
		r.frame.hostScope = r.caller.hostScope
	}
	if scope == "" {
		r.frame.scope = "session " + session
		ctx = runtime.WithScope(ctx, r.frame.scope)
	}
	r.ctx = context.WithValue(ctx, frameKey{}, r.frame)
	return r
}

// callContext returns the context of this turn's calls.
func (l *loop) callContext() context.Context {
	session := runtime.ContextOf(l.ctx).Session()
	session.ID, session.Step, session.Usage, session.Messages = l.run.session, l.run.turns, l.run.Usage, slices.Clip(l.run.Messages)
	if l.config.Memory != nil {
		session.Memory = scopedMemory{l.config.Memory, l.frame.hostScope}
	}
	return runtime.WithSession(l.ctx, session)
}

// spend adds to the run's account, and to its caller's.
func (l *loop) spend(usage runtime.Usage, cost float64) {
	l.run.Usage, l.run.Cost = sum(l.run.Usage, usage), l.run.Cost+cost
	if caller := l.caller; caller != nil {
		caller.mu.Lock()
		defer caller.mu.Unlock()
		caller.usage, caller.cost = sum(caller.usage, usage), caller.cost+cost
	}
}

func (l *loop) collectSpending() {
	l.frame.mu.Lock()
	usage, cost := l.frame.usage, l.frame.cost
	l.frame.usage, l.frame.cost = runtime.Usage{}, 0
	l.frame.mu.Unlock()
	l.spend(usage, cost)
}

func sum(a, b runtime.Usage) runtime.Usage {
	return runtime.Usage{InputTokens: a.InputTokens + b.InputTokens, CachedTokens: a.CachedTokens + b.CachedTokens, OutputTokens: a.OutputTokens + b.OutputTokens}
}

type scopedMemory struct {
	memory runtime.Memory
	scope  string
}

func (m scopedMemory) Remember(ctx context.Context, key, text string) error {
	return m.memory.Remember(runtime.WithScope(ctx, m.scope), key, text)
}

func (m scopedMemory) Recall(ctx context.Context, query string, limit int) ([]runtime.Fact, error) {
	return m.memory.Recall(runtime.WithScope(ctx, m.scope), query, limit)
}

func (m scopedMemory) Forget(ctx context.Context, key string) error {
	return m.memory.Forget(runtime.WithScope(ctx, m.scope), key)
}
