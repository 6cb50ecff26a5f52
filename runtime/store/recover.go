package store

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/store/internal/table"
)

var errEnded = errors.New("it has ended")

func free(_ *workRecord, row *table.Row, held bool) error {
	switch {
	case row.State == ended:
		return errEnded
	case held:
		return ErrHeld
	}
	return nil
}

// Continue goes on with one piece of work that was cut off, or was decided in a process that could not go on with it.
// Work that waits for a decision or has ended is returned as it is. If it is being worked on, the error is [ErrHeld].
func (s *Store) Continue(ctx context.Context, id string) (*Work, error) {
	j, err := s.hold(ctx, id, func(record *workRecord, row *table.Row, held bool) error {
		if row.State == string(Running) && !held && s.worker(record.Name) == nil {
			return fmt.Errorf("this process does not have %s", record.Name)
		}
		return free(record, row, held)
	})
	if errors.Is(err, errEnded) {
		return s.Work(ctx, id)
	} else if err != nil {
		return nil, aboutWork(id, err)
	}
	j.expire()
	return s.goOn(ctx, j, s.worker(j.record.Name))
}

// Abort ends a piece of work for good, and withdraws its requests. If it is being worked on, the error is [ErrHeld].
func (s *Store) Abort(ctx context.Context, id string) error {
	j, err := s.hold(ctx, id, free)
	if errors.Is(err, errEnded) {
		return nil
	} else if err != nil {
		return aboutWork(id, err)
	}
	j.end(Withdrawn, errors.New("it was aborted"))
	_, err = j.rest()
	return err
}

// Recover does once all that is due. It goes on with the work of this process's toolsets, agents and flows that
// was cut off or decided elsewhere, ends the work whose requests have expired, and tells OnRequest what it has missed.
func (s *Store) Recover(ctx context.Context) error {
	var (
		r    = newRecovery(s)
		mu   sync.Mutex
		errs []error
	)
	err := r.sweep(ctx, func(err error) {
		mu.Lock()
		defer mu.Unlock()
		errs = append(errs, err)
	})
	r.running.Wait()
	return errors.Join(append(errs, err)...)
}

// Serve is [Store.Recover] every second, until ctx ends. Run it in each replica. Failures go to log/slog, and are tried again.
func (s *Store) Serve(ctx context.Context) {
	warn := func(err error) {
		if err != nil && ctx.Err() == nil {
			slog.WarnContext(ctx, "stored work could not go on", "error", runtime.MaskCredentials(err.Error()))
		}
	}
	r := newRecovery(s)
	defer r.running.Wait()
	expiries := time.Tick(time.Minute)
	for ticks := time.Tick(min(time.Second, s.config.Lease)); ctx.Err() == nil; {
		warn(r.sweep(ctx, warn))
		select {
		case <-ticks:
		case <-expiries:
			warn(expiredValues(new(int)).run(ctx, s))
		case <-ctx.Done():
		}
	}
}

// maxRecoveries is how many pieces of work one process recovers at once.
const maxRecoveries = 16

type recovery struct {
	*Store
	slots   chan struct{}
	running sync.WaitGroup
}

func newRecovery(s *Store) *recovery {
	return &recovery{Store: s, slots: make(chan struct{}, maxRecoveries)}
}

// dueOrRunning selects the work that may need a process. Running work is read before it is due, as its holder may be known to have died.
func dueOrRunning() []table.Query {
	return []table.Query{{State: string(Paused), Before: now().UnixMicro() + 1}, {State: string(Running)}}
}

// sweep starts what is due, and does not wait for its end.
func (r *recovery) sweep(ctx context.Context, failed func(error)) error {
	for _, q := range dueOrRunning() {
		for row, err := range r.scan(ctx, table.Work, q) {
			if err != nil {
				return err
			}
			if due, err := r.isDue(&row); err != nil {
				failed(aboutWork(row.Key, err))
			} else if due {
				r.start(ctx, row.Key, failed)
			}
		}
	}
	return r.announceOverdue(ctx)
}

func (r *recovery) isDue(row *table.Row) (bool, error) {
	var record workRecord
	switch err := decode(row.Data, &record); {
	case err == nil && record.hasLapsed():
		return true, nil
	case record.isRun() && (record.Run.Within != "" || r.worker(record.Name) == nil):
		return false, err
	case err != nil || row.State == string(Paused):
		return true, err
	case r.worker(record.Name) == nil:
		return false, nil
	case record.Holder == "":
		return row.At <= now().UnixMicro(), nil
	}
	return !isHeld(&record, row), nil
}

func (r *recovery) start(ctx context.Context, id string, failed func(error)) {
	select {
	case r.slots <- struct{}{}:
	case <-ctx.Done():
		return
	}
	r.running.Go(func() {
		defer func() {
			<-r.slots
			if cause := recover(); cause != nil { // or the same work would end every replica in turn
				failed(aboutWork(id, fmt.Errorf("it panicked: %v", cause)))
			}
		}()
		if _, err := r.Continue(ctx, id); err != nil && !errors.Is(err, ErrHeld) {
			failed(err)
		}
	})
}
