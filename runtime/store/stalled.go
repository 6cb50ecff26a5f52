package store

import (
	"context"
	"errors"

	"github.com/toolgen-dev/toolgen/runtime/store/internal/table"
)

var errNotStalled = errors.New("it is not stalled")

// Stalled returns the work that could go on and that nobody is working on, of the query's scope or of all: it was cut off,
// or decided in a process that could not go on with it. Work with a call in doubt gets its inquiry, and is paused instead.
//
// It runs no tool and asks no model. It is for a host that does not run [Store.Serve], and leaves [Store.Continue] to a person.
func (s *Store) Stalled(ctx context.Context, q Query) (stalled []*Work, _ error) {
	rows := table.Query{State: string(Running)}
	if !q.AllScopes {
		rows.Scope = new(keyPart(q.Scope))
	}
	var ids []string // all are read first, as holding a row moves it to the end of the scan
	for row, err := range s.scan(ctx, table.Work, rows) {
		if err != nil {
			return nil, err
		}
		ids = append(ids, row.Key)
	}
	for _, id := range ids {
		j, err := s.hold(ctx, id, isStalled)
		if errors.Is(err, errNotStalled) || errors.Is(err, ErrNotFound) {
			continue
		} else if err != nil {
			return nil, aboutWork(id, err)
		}
		if work, err := j.drive(ctx, nil); err != nil {
			return nil, err
		} else if work.State == Running {
			stalled = append(stalled, work)
		}
	}
	return stalled, nil
}

func isStalled(_ *workRecord, row *table.Row, held bool) error {
	if row.State != string(Running) || held {
		return errNotStalled
	}
	return nil
}
