// Package embedded runs flows in this process, and keeps their runs in a store.
package embedded

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow/internal/callback"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow/internal/driver"
	"github.com/toolgen-dev/toolgen/runtime/store"
)

// A holder looks for the mark that asks it to abort every abortPoll, and is given abortPatience to let go of the run.
const (
	abortMark     = "abort"
	abortPoll     = time.Second
	abortPatience = 10 * time.Second
)

// A Backend implements [driver.Backend].
type Backend struct {
	store     *store.Store
	runs      store.Runs
	lifetime  time.Duration // of the requests of the runs that it creates
	release   func() error
	callbacks callback.Queue
	held      sync.Map // the *session of each run that this backend is working on
}

// New returns the backend that keeps its runs in st. Close ends with a call of release.
func New(st *store.Store, lifetime time.Duration, release func() error) *Backend {
	return &Backend{store: st, runs: st.Runs(), lifetime: lifetime, release: release}
}

// Close delivers the callbacks first, as they may be flows themselves.
func (b *Backend) Close() error {
	b.callbacks.Close()
	return b.release()
}

// A Host has what a run needs in order to go on away from whoever began it.
type Host interface {
	Prepare(context.Context, driver.Header) (driver.Program, driver.Caller, error)
	// Value is for the store's Work.
	Value(driver.Header, driver.Report) any
}

// Register has the store go on with the runs of the named flow, when they are decided, cut off or due.
func (b *Backend) Register(flow string, host Host) {
	b.store.Register(workPrefix+flow, func(ctx context.Context, job *store.Job) (*store.Stop, error) {
		run, err := b.header(ctx, job.ID())
		if err != nil {
			return nil, err
		}
		program, caller, err := host.Prepare(ctx, run)
		if err != nil {
			return nil, err
		}
		s := newSession(b, program, run, caller)
		s.unattended = true
		stop, err := s.work(ctx, job, func() error { return s.begin(ctx, nil) })
		if stop != nil {
			stop.Value = host.Value(run, s.report())
		}
		return stop, err
	})
	b.runs.RegisterSurveyor(workPrefix+flow, func(ctx context.Context, job *store.Job) (*store.Stop, error) { return b.survey(ctx, job, host) })
}

// Advance implements [driver.Backend].
func (b *Backend) Advance(ctx context.Context, program driver.Program, run driver.Header, decisions []runtime.Decision, caller driver.Caller) (driver.Report, error) {
	s := newSession(b, program, run, caller)
	switch err := b.hold(ctx, s, func() error { return s.begin(ctx, decisions) }); {
	case err != nil:
		return driver.Report{}, err
	case s.machine != nil:
		return s.report(), nil
	case len(decisions) > 0:
		return driver.Report{}, driver.ErrEnded
	}
	return b.Report(ctx, run)
}

// Reopen implements [driver.Backend].
func (b *Backend) Reopen(ctx context.Context, run driver.Header) error {
	reopened, err := b.runs.Reopen(ctx, workID(run.Key()))
	if err == nil && !reopened {
		err = driver.ErrNotFailed
	}
	return err
}

// Abort implements [driver.Backend].
func (b *Backend) Abort(ctx context.Context, program driver.Program, run driver.Header) error {
	unmark, err := b.runs.Mark(ctx, workID(run.Key()), abortMark)
	if err != nil {
		return err
	}
	defer unmark()
	if held, ok := b.held.Load(run.Key()); ok { // it need not wait for the poll
		s := held.(*session)
		s.post(func() error { s.machine.Abort(); return nil })
	}
	for deadline := time.Now().Add(abortPatience); ; {
		s := newSession(b, program, run, driver.Caller{})
		err := b.hold(ctx, s, func() error { s.machine.Abort(); return nil })
		if !errors.Is(err, driver.ErrHeld) || time.Now().After(deadline) {
			return err
		}
		select {
		case <-time.After(abortPoll / 50):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// hold has the session work on its run, unless that has ended.
func (b *Backend) hold(ctx context.Context, s *session, begin func() error) error {
	_, err := b.runs.Hold(ctx, workID(s.run.Key()), within(ctx), func(ctx context.Context, job *store.Job) (*store.Stop, error) {
		return s.work(ctx, job, begin)
	})
	if errors.Is(err, store.ErrHeld) {
		return driver.ErrHeld
	}
	return err
}

// within returns the stored work that is calling a flow as a tool, and so gets its pauses, or "".
func within(ctx context.Context) string {
	if !driver.IsToolCall(ctx) {
		return ""
	}
	return store.Enclosing(ctx)
}
