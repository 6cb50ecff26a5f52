// Package callback calls tools in the background, so that no flow waits for them.
package callback

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/toolgen-dev/toolgen/runtime"
)

const (
	laneLimit  = 1024
	drainLimit = 30 * time.Second
)

// A Notice is one call to make.
type Notice struct {
	// Tools has the tool. Notices with the same toolset are delivered one at a time, in order.
	Tools *runtime.Toolset
	Call  runtime.Call
	// Scope and Caller are those of the run.
	Scope  string
	Caller runtime.Caller
	// Err says why the call cannot be made.
	Err error
}

// A Queue delivers notices. Its zero value is ready to use.
type Queue struct {
	mu      sync.Mutex
	lanes   map[*runtime.Toolset]*lane
	emptied chan struct{} // closed when the last lane ends
	closed  bool
}

// A lane keeps a slow tool from holding up the others. It lasts while it has work.
type lane struct {
	jobs   []job
	cancel context.CancelFunc // of the call under way
}

type job struct {
	ctx    context.Context
	notice Notice
}

var (
	errFull   = errors.New("too many calls are waiting for it")
	errClosed = errors.New("the engine has closed")
)

// Add returns at once. The call gets the values of ctx, but outlives it. A notice that finds no room is logged and dropped.
func (q *Queue) Add(ctx context.Context, n Notice) {
	if n.Err == nil {
		n.Err = q.add(job{context.WithoutCancel(ctx), n})
	}
	if n.Err != nil {
		warn(ctx, n, n.Err)
	}
}

func (q *Queue) add(j job) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	l := q.lanes[j.notice.Tools]
	switch {
	case q.closed:
		return errClosed
	case l == nil:
		if len(q.lanes) == 0 {
			q.lanes, q.emptied = map[*runtime.Toolset]*lane{}, make(chan struct{})
		}
		l = &lane{cancel: func() {}}
		q.lanes[j.notice.Tools] = l
		go q.serve(j.notice.Tools, l)
	case len(l.jobs) >= laneLimit:
		return errFull
	}
	l.jobs = append(l.jobs, j)
	return nil
}

func (q *Queue) serve(tools *runtime.Toolset, l *lane) {
	for j, ok := q.next(tools, l); ok; j, ok = q.next(tools, l) {
		ctx := runtime.WithScope(runtime.WithProgress(runtime.WithApprover(j.ctx, nil), nil), j.notice.Scope)
		batch, _ := tools.Run(runtime.WithCaller(ctx, j.notice.Caller), []runtime.Call{j.notice.Call}) // the outcome has the error too
		if err := batch.Outcomes()[0].Err; err != nil {
			warn(ctx, j.notice, err)
		}
	}
}

func (q *Queue) next(tools *runtime.Toolset, l *lane) (j job, ok bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if l.cancel(); len(l.jobs) == 0 {
		if delete(q.lanes, tools); len(q.lanes) == 0 {
			close(q.emptied)
		}
		return job{}, false
	}
	j, l.jobs = l.jobs[0], l.jobs[1:]
	j.ctx, l.cancel = context.WithCancel(j.ctx)
	return j, true
}

// Drain waits up to 30 s for the notices to be delivered, with any that they cause.
func (q *Queue) Drain() {
	q.mu.Lock()
	busy, emptied := len(q.lanes) > 0, q.emptied
	q.mu.Unlock()
	if busy {
		select {
		case <-emptied:
		case <-time.After(drainLimit):
		}
	}
}

// Close drains the queue, and drops what is left or comes later.
func (q *Queue) Close() {
	q.Drain()
	q.mu.Lock()
	defer q.mu.Unlock()
	q.closed = true
	for _, l := range q.lanes {
		for _, j := range l.jobs {
			warn(j.ctx, j.notice, errClosed)
		}
		l.jobs = nil
		l.cancel()
	}
}

func warn(ctx context.Context, n Notice, err error) {
	slog.WarnContext(ctx, "a flow's callback was not delivered", "tool", n.Call.Name, "call", n.Call.ID, "error", runtime.MaskCredentials(err.Error()))
}
