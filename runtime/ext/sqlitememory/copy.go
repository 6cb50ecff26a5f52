package sqlitememory

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/store"
)

// CopyTo copies every owner's facts and conversations into a store, and leaves the file as it is.
//
// It is safe to repeat, as at each start of a program or after a crash: nothing comes twice, what the store
// has of its own stays, and what has been removed from it does not come back.
func (s *Store) CopyTo(ctx context.Context, st *store.Store) error {
	owners, err := s.column(ctx, `SELECT scope FROM facts UNION SELECT scope FROM messages`)
	if err != nil {
		return fmt.Errorf("copy the memory: %w", err)
	}
	for _, owner := range owners {
		if err := s.copyOwner(runtime.WithScope(ctx, cmp.Or(owner, runtime.Local)), st, owner); err != nil {
			return fmt.Errorf("copy the memory of %.100q: %w", owner, err)
		}
	}
	return nil
}

func (s *Store) copyOwner(ctx context.Context, st *store.Store, owner string) error {
	facts, err := s.facts(ctx, newest, owner, -1)
	if err != nil {
		return err
	}
	slices.Reverse(facts)
	if err := st.ImportFacts(ctx, facts); err != nil {
		return err
	}
	sessions, err := s.column(ctx, `SELECT DISTINCT session FROM messages WHERE scope = ?`, owner)
	if err != nil {
		return err
	}
	for _, session := range sessions {
		messages, err := s.Messages(ctx, session)
		if err != nil {
			return err
		}
		if err := st.History().Import(ctx, session, messages); err != nil {
			return err
		}
	}
	return nil
}

func (s *Store) column(ctx context.Context, statement string, args ...any) (values []string, _ error) {
	rows, err := s.db.QueryContext(ctx, statement, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var value string
		if err := rows.Scan(&value); err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	return values, rows.Err()
}
