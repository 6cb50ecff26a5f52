// Package embedded runs flows in this process, and keeps their runs in SQLite.
package embedded

import (
	"context"
	"sync"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow/internal/callback"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow/internal/driver"
)

// A Backend implements [driver.Backend].
type Backend struct {
	*store
	callbacks callback.Queue
	held      sync.Map // the *session of each id that this process is working on
}

// Open opens the runs in dir, or creates it.
func Open(ctx context.Context, dir string) (*Backend, error) {
	s, err := openStore(ctx, dir)
	if err != nil {
		return nil, err
	}
	return &Backend{store: s}, nil
}

// Close delivers the callbacks first, as they may be flows themselves.
func (b *Backend) Close() error {
	b.callbacks.Close()
	return b.db.Close()
}

// Advance implements [driver.Backend].
func (b *Backend) Advance(ctx context.Context, program driver.Program, run driver.Header, decisions []runtime.Decision, progress func(driver.Step)) (driver.Report, error) {
	return b.work(ctx, program, run, progress, func(m driver.Machine) error {
		m.Start()
		if err := m.Check(decisions); err != nil {
			return err
		}
		m.Decide(decisions)
		return nil
	}, len(decisions) > 0)
}

// Abort implements [driver.Backend].
func (b *Backend) Abort(ctx context.Context, program driver.Program, run driver.Header) error {
	if held, ok := b.held.Load(run.ID); ok {
		s := held.(*session)
		s.post(func() error { s.machine.Abort(); return nil })
		select {
		case <-s.released:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	_, err := b.work(ctx, program, run, func(driver.Step) {}, func(m driver.Machine) error { m.Abort(); return nil }, false)
	return err
}

// work holds a run, and drives it from begin until it rests. Nothing is stored or done if begin fails.
func (b *Backend) work(ctx context.Context, program driver.Program, run driver.Header, progress func(driver.Step), begin func(driver.Machine) error, deciding bool) (report driver.Report, err error) {
	release, err := b.hold(run.ID)
	if err != nil {
		return report, err
	}
	s := newSession(b, program, run, progress)
	b.held.Store(run.ID, s)
	defer func() {
		b.held.Delete(run.ID)
		release(report.End != nil)
		close(s.released)
	}()
	if report, err = b.Report(ctx, run); err != nil || report.End != nil {
		if err == nil && deciding {
			err = driver.ErrEnded
		}
		return report, err
	}
	s.restore(report.Steps)
	if err := begin(s.machine); err != nil {
		return report, err
	}
	if err := s.drive(ctx); err != nil {
		return report, err
	}
	return driver.Report{Steps: s.log.Steps, End: s.machine.End()}, nil
}
