package agent

import (
	"context"
	"sync"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/internal/journal"
)

// A request is what a run takes from its context, and gives to its tools'.
type request struct {
	ctx    context.Context // always has a scope
	frame  *frame
	caller *frame // of the run that called this agent as a tool
}

// A frame is where the agents that a run calls as tools report their spending and what they have shown.
type frame struct {
	secrets *secrets // shared with them
	loop    *loop

	mu    sync.Mutex
	usage runtime.Usage // not yet added to the run, like the rest
	cost  float64
	shown []runtime.Result
}

type frameKey struct{}

func newRequest(ctx context.Context, session string) request {
	ctx = withSessionScope(ctx, session)
	r := request{frame: &frame{secrets: newSecrets()}}
	if r.caller, _ = ctx.Value(frameKey{}).(*frame); r.caller != nil {
		r.frame.secrets = r.caller.secrets
	}
	r.ctx = context.WithValue(ctx, frameKey{}, r.frame)
	return r
}

// withSessionScope makes the session the scope if the host gave none, so that no two conversations share cached results.
func withSessionScope(ctx context.Context, session string) context.Context {
	if runtime.ScopeOf(ctx) != "" {
		return ctx
	}
	return runtime.WithScope(ctx, sessionScope(session))
}

func sessionScope(session string) string { return runtime.Anonymous + "session:" + session }

// callContext returns the context of this turn's calls.
func (l *loop) callContext() context.Context {
	ctx := l.sessionAt(l.run.turns, l.run.Messages)
	if l.place != nil {
		return journal.With(ctx, l.turnPlace())
	}
	return ctx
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

// show keeps results for the user, who only sees the outermost run.
func (l *loop) show(results ...runtime.Result) {
	l.run.Shown = append(l.run.Shown, results...)
	if caller := l.caller; caller != nil {
		caller.mu.Lock()
		defer caller.mu.Unlock()
		caller.shown = append(caller.shown, results...)
	}
}

// A report is what the agents that a run called in one turn have left in its frame.
type report struct {
	Usage   runtime.Usage    `json:"usage"`
	Cost    float64          `json:"cost,omitempty"`
	Shown   []runtime.Result `json:"shown,omitempty"`
	Secrets []string         `json:"secrets,omitempty"`
}

// take empties the frame. It leaves out the secrets, which stay.
func (f *frame) take() report {
	f.mu.Lock()
	defer f.mu.Unlock()
	taken := report{Usage: f.usage, Cost: f.cost, Shown: f.shown}
	f.usage, f.cost, f.shown = runtime.Usage{}, 0, nil
	return taken
}

// collect takes over what the agents that this run called have reported. It is recorded, as they are not called again after a crash.
func (l *loop) collect() {
	fresh := l.frame.take()
	if l.place != nil {
		fresh.Secrets = l.frame.secrets.list()
		fresh, _ = recorded(l, "report", func() (report, error) { return fresh, nil }) // a failure halts the run
		l.frame.secrets.add(fresh.Secrets)
	}
	l.spend(fresh.Usage, fresh.Cost)
	l.show(fresh.Shown...)
}

func sum(a, b runtime.Usage) runtime.Usage {
	return runtime.Usage{InputTokens: a.InputTokens + b.InputTokens, CachedTokens: a.CachedTokens + b.CachedTokens, OutputTokens: a.OutputTokens + b.OutputTokens}
}
