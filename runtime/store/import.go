package store

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/store/internal/table"
)

// This file takes in what another memory or history has kept. Each import leaves a claim that never expires,
// so that repeating it does not bring back what has been forgotten, pruned or erased since.

// ImportFacts takes in the facts that another memory has for the owner in ctx, the oldest first. They count as older than the store's own.
// It skips a key that the store has, or that was imported before, so it is safe to repeat.
func (s *Store) ImportFacts(ctx context.Context, facts []runtime.Fact) error {
	var at int64
	for chunk := range slices.Chunk(facts, writesPerCommit/2) {
		var rows []table.Row
		for _, fact := range chunk {
			row, err := factRow(ctx, fact)
			if err != nil {
				return err
			}
			at++
			row.At = at
			rows = append(rows, row)
		}
		if err := s.commitPlan(ctx, func() ([]table.Write, error) { return s.planFacts(ctx, rows) }); err != nil {
			return fmt.Errorf("import facts: %w", err)
		}
	}
	return nil
}

func (s *Store) planFacts(ctx context.Context, rows []table.Row) (writes []table.Write, _ error) {
	planned := map[string]bool{}
	for _, row := range rows {
		once := claim("import fact "+row.Key, time.Time{})
		if before, err := s.tables.Get(ctx, table.Claims, once.Row.Key); err != nil {
			return nil, err
		} else if before != nil || planned[row.Key] {
			continue
		}
		writes, planned[row.Key] = append(writes, once), true
		if own, err := s.tables.Get(ctx, table.Facts, row.Key); err != nil {
			return nil, err
		} else if own == nil {
			writes = append(writes, table.Write{Op: table.Insert, Table: table.Facts, Row: row})
		}
	}
	return writes, nil
}

// Import takes in all the messages that another history has of a session, and puts them before the store's own.
// It is safe to repeat, also if the conversation has grown since. A different one for the same session is refused.
func (h History) Import(ctx context.Context, session string, messages []runtime.Message) error {
	prefix, err := sessionPrefix(ctx, session)
	if err != nil || len(messages) == 0 {
		return err
	}
	once := claim("import messages "+prefix+string(encode(messages)), time.Time{})
	err = h.store.commitPlan(ctx, func() ([]table.Write, error) {
		if before, err := h.store.tables.Get(ctx, table.Claims, once.Row.Key); err != nil || before != nil {
			return nil, err
		}
		earlier, err := h.before(ctx, session, 1) // only imports are at position 0
		if err != nil {
			return nil, err
		}
		shared := min(len(earlier), len(messages))
		if shared > 0 && !bytes.Equal(encode(earlier[:shared]), encode(messages[:shared])) {
			return nil, errors.New("another conversation has been imported under that id; give this one an id of its own")
		}
		writes := messageWrites(ctx, prefix, 0, "import", shared, messages[shared:])
		for i := 1; i < len(writes); i++ { // after the conversation's own row
			writes[i].Op = table.Insert
		}
		return append(writes, once), nil
	})
	if err != nil {
		return fmt.Errorf("import the session %.100q: %w", session, err)
	}
	return nil
}

// commitPlan commits what plan returns, and plans again whenever another writer has come first.
func (s *Store) commitPlan(ctx context.Context, plan func() ([]table.Write, error)) error {
	for {
		writes, err := plan()
		if len(writes) == 0 {
			return err
		}
		if err := s.tables.Commit(ctx, writes...); !errors.Is(err, table.ErrConflict) {
			return err
		}
	}
}
