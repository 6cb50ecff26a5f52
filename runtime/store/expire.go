package store

import (
	"context"
	"errors"
	"slices"

	"github.com/toolgen-dev/toolgen/runtime/store/internal/table"
)

// firstExpiry returns the time at which the first pending request expires, or never.
func (r *workRecord) firstExpiry() int64 {
	first := int64(never)
	for _, w := range r.Waits {
		if expires := w.Request.Expires; w.isPending() && !expires.IsZero() {
			first = min(first, expires.UnixMicro())
		}
	}
	return first
}

// hasLapsed reports whether the work waits for a request that has expired, and has no decision to go on with.
func (r *workRecord) hasLapsed() bool {
	return (r.Run.Resting || !r.isRun() && !r.Active) && !r.hasDecisions() &&
		slices.ContainsFunc(r.Waits, func(w wait) bool { return w.Request.hasExpired() })
}

// expire ends work that has lapsed, and reports whether it had.
func (j *Job) expire() bool {
	lapsed := j.record.hasLapsed()
	if lapsed {
		j.end(Expired, errors.New("its request expired before anyone decided it"))
	}
	return lapsed
}

// endLapsed ends the work of the query's scope, or of all, that has lapsed. Without it, that would take [Store.Serve].
func (s *Store) endLapsed(ctx context.Context, q Query) error {
	for row, err := range s.scan(ctx, table.Work, q.rows(table.Query{State: string(Paused), Before: now().UnixMicro() + 1})) {
		if err != nil {
			return err
		}
		j, err := s.hold(ctx, row.Key, func(record *workRecord, row *table.Row, held bool) error {
			if row.State != string(Paused) || held || !record.hasLapsed() {
				return errPassedOver
			}
			return nil
		})
		if err == nil {
			j.expire()
			_, err = s.goOn(ctx, j, nil)
		}
		if err != nil && !errors.Is(err, errPassedOver) && !errors.Is(err, ErrNotFound) {
			return aboutWork(row.Key, err)
		}
	}
	return nil
}
