package mcptool

import (
	"context"
	"errors"
	"math"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/store"
)

const (
	// slowCall is how long a call may take before it becomes a task.
	slowCall = 500 * time.Millisecond
	// watchInterval is how soon a running call learns of a cancel.
	watchInterval = time.Second
	taskLease     = 15 * time.Second
)

// A background is what a server runs apart from any request, so that its stop can wait for that.
type background struct {
	stopping context.Context // ends when the grace begins
	life     context.Context
	cutOff   context.CancelFunc
	running  atomic.Int64
}

type backgroundKey struct{}

func withBackground(ctx, stopping context.Context) (context.Context, *background) {
	b := &background{stopping: stopping}
	b.life, b.cutOff = context.WithCancel(context.Background())
	return context.WithValue(ctx, backgroundKey{}, b), b
}

// backgroundOf returns one that never stops if the host runs the transport itself.
func backgroundOf(ctx context.Context) *background {
	if b, ok := ctx.Value(backgroundKey{}).(*background); ok {
		return b
	}
	return &background{stopping: context.Background(), life: context.Background()}
}

// stop gives what is running until the deadline, and then a moment to record that it was cut off.
func (b *background) stop(deadline time.Time) {
	wait := func(deadline time.Time) {
		for b.running.Load() > 0 && time.Now().Before(deadline) {
			time.Sleep(10 * time.Millisecond)
		}
	}
	wait(deadline)
	b.cutOff()
	wait(time.Now().Add(watchInterval))
}

// inBackground runs f with the values of ctx, until the server is cut off.
func (c *call) inBackground(ctx context.Context, f func(context.Context)) {
	b := backgroundOf(ctx)
	b.running.Add(1)
	go func() {
		defer b.running.Add(-1)
		ctx, release := until(context.WithoutCancel(ctx), b.life)
		defer release()
		defer func() {
			if cause := recover(); cause != nil {
				c.logPanic(ctx, c.tool.Name, cause)
			}
		}()
		f(ctx)
	}()
}

// A step takes a call on to its next pause or its end.
type step func(context.Context) (round, error)

// A run is a step in the background.
type run struct {
	cancel   context.CancelFunc
	progress atomic.Pointer[runtime.Progress]
	done     chan struct{} // closed once round and err are set
	round    round
	err      error
}

func (c *call) start(ctx context.Context, next step) *run {
	cancelled, cancel := context.WithCancel(context.Background())
	r := &run{cancel: cancel, done: make(chan struct{}), err: errors.New("the server failed")}
	c.inBackground(ctx, func(ctx context.Context) {
		defer close(r.done)
		ctx, release := until(ctx, cancelled)
		defer release()
		r.round, r.err = next(runtime.WithProgress(ctx, func(p runtime.Progress) {
			if sum := p.Done + p.Total; !math.IsNaN(sum) && !math.IsInf(sum, 0) { // which JSON cannot hold
				r.progress.Store(&p)
			}
			if c.report != nil {
				c.report(p)
			}
		}))
	})
	return r
}

// proceed takes a step and answers the request: with a task if the client asked for one, or takes them and the step is slow.
func (c *call) proceed(ctx context.Context, next step) (*mcp.CallToolResult, error) {
	switch {
	case c.asksForTask():
		t := c.newTask(time.Now().Add(taskLease))
		if err := c.tasks.create(ctx, t); err != nil {
			return nil, internalError(err)
		}
		c.attend(ctx, t.ID, c.start(ctx, next))
		return c.created(t), nil
	case !c.takesTasks():
		r, err := next(ctx)
		return c.conclude(ctx, r, err)
	}
	r := c.start(ctx, next)
	select {
	case <-r.done:
	case <-ctx.Done():
	case <-time.After(slowCall):
		t := c.newTask(time.Now().Add(taskLease))
		err := c.tasks.create(ctx, t)
		if err == nil {
			c.attend(ctx, t.ID, r)
			return c.created(t), nil
		}
		c.logger.WarnContext(ctx, "a slow call could not become a task, and holds its request", "tool", c.tool.Name, "error", masked(err))
	}
	defer context.AfterFunc(ctx, r.cancel)()
	<-r.done
	return c.conclude(ctx, r.round, r.err)
}

func (c *call) newTask(lease time.Time) *task {
	return &task{Tool: c.tool.Name, Work: c.work, Lease: lease}
}

// attend keeps up a task's lease while r runs, passes on a cancel, and records how r stops. The channel closes after that.
func (c *call) attend(ctx context.Context, id string, r *run) <-chan struct{} {
	recorded := make(chan struct{})
	c.inBackground(ctx, func(life context.Context) {
		defer close(recorded)
		var shown *runtime.Progress
		for ctx, ticks := context.WithoutCancel(life), time.Tick(watchInterval); ; {
			select {
			case <-r.done:
				if err := c.record(ctx, id, r, life.Err() != nil); err != nil && !errors.Is(err, errNoTask) {
					c.logger.ErrorContext(ctx, "a task's outcome could not be stored", "tool", c.tool.Name, "error", masked(err))
				}
				return
			case <-ticks:
			}
			t, err := c.tasks.get(ctx, id)
			if progress := r.progress.Load(); err == nil && (progress != shown || time.Until(t.Lease) < taskLease*2/3) {
				shown = progress
				t, err = c.tasks.update(ctx, id, func(t *task) { t.Lease, t.Progress = time.Now().Add(taskLease), progress })
			}
			if errors.Is(err, errNoTask) || err == nil && t.Cancelled {
				r.cancel()
			}
		}
	})
	return recorded
}

// record stores how a step has stopped. Where it leaves the task as it is, the store's work says how the call stands.
func (c *call) record(ctx context.Context, id string, r *run, cutOff bool) error {
	var change func(*task)
	switch batch := r.round.batch; {
	case r.err == nil && batch.Paused():
		change = func(t *task) {
			if t.Problem, t.Refusals = problemOf(r.round.requests), r.round.refusals; c.tasks.kept == nil {
				t.Batch = batch
			}
		}
	case r.err == nil:
		c.logOutcome(ctx, batch.Outcomes()[0])
		change = func(t *task) { t.Result = new(store.WholeResultOf(c.tool, batch.Outcomes()[0])) }
	case c.tasks.kept != nil && (cutOff || goesOnElsewhere(r.err) || !c.withdraw(ctx, c.work)):
		change = func(t *task) { t.NotAllowed = t.NotAllowed || errors.Is(r.err, store.ErrNotAllowed) }
	default:
		change = func(t *task) { t.fail(c.refusal(r.err)) }
	}
	_, err := c.tasks.update(ctx, id, func(t *task) {
		t.Lease, t.Progress = time.Time{}, nil
		change(t)
	})
	return err
}

// withdraw ends the work of a call that cannot go on, and reports whether it is sure not to run after all.
func (c *call) withdraw(ctx context.Context, id string) bool {
	work, err := c.tasks.kept.Work(ctx, id)
	if err != nil {
		return errors.Is(err, store.ErrNotFound)
	}
	return work.State == store.Paused && c.tasks.kept.Abort(ctx, id) == nil
}

// goesOnElsewhere reports whether err leaves a stored call to another person or process, or says that one has taken it.
func goesOnElsewhere(err error) bool {
	return errors.Is(err, store.ErrNotAllowed) || errors.Is(err, store.ErrInterrupted) || errors.Is(err, runtime.ErrBatchResumed)
}

func problemOf(requests []runtime.Request) string {
	for _, r := range requests {
		if r.Problem != "" {
			return runtime.MaskCredentials(r.Problem)
		}
	}
	return ""
}
