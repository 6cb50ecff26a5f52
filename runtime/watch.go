package runtime

import (
	"context"
	"sync"
)

// A Watcher is told of a batch's calls as they go, perhaps concurrently. Any of its functions may be nil.
// It gets each call's index in the batch, and the call as the model made it, secrets and all.
type Watcher struct {
	// Started says that the call's function is about to run. That of a call which is refused, cached or external never does.
	Started func(index int, call Call)
	// Progressed passes on the call's own reports, none of them after Ended.
	Progressed func(index int, call Call, progress Progress)
	// Ended has the outcome of a call that was taken up, and has not paused. Only the batch has those of the other calls.
	Ended func(index int, outcome Outcome)
}

type watcherKey struct{}

// WithWatcher returns a context in which [Toolset.Run] and [Toolset.Resume] report to w. Batches that their tools run do not.
func WithWatcher(ctx context.Context, w Watcher) context.Context {
	return context.WithValue(ctx, watcherKey{}, &w)
}

func takeWatcher(ctx context.Context) (*Watcher, context.Context) {
	w, _ := ctx.Value(watcherKey{}).(*Watcher)
	if w == nil {
		return nil, ctx
	}
	return w, context.WithValue(ctx, watcherKey{}, nil)
}

// runWatched is runCall for a batch that has a watcher.
func (r *runner) runWatched(ctx context.Context, i int) {
	w, e, call := r.watcher, &r.entries[i], r.entries[i].Call
	var mu sync.Mutex
	var over bool
	report := func(tell func()) { // an abandoned function or middleware may outlive its call
		mu.Lock()
		defer mu.Unlock()
		if !over {
			tell()
		}
	}
	if w.Started != nil {
		r.jobs[i].starting = sync.OnceFunc(func() { report(func() { w.Started(i, call) }) })
	}
	if outer, _ := ctx.Value(progressKey{}).(func(Progress)); w.Progressed != nil {
		ctx = WithProgress(ctx, func(p Progress) {
			if outer != nil {
				outer(p)
			}
			if p.CallID == call.ID || p.CallID == "" { // and not that of an inner batch's call
				report(func() { w.Progressed(i, call, p) })
			}
		})
	}
	defer report(func() {
		if over = true; e.finished && w.Ended != nil {
			w.Ended(i, e.Outcome)
		}
	})
	r.serveCall(ctx, i)
}
