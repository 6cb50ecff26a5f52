package store

import (
	"context"
	"errors"
	"time"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/internal/journal"
	"github.com/toolgen-dev/toolgen/runtime/store/internal/table"
)

// The states of rows that hold a cached result or a claim. The time of one that expires is its expiry, and of another when it was written.
const (
	expiring = "expiring"
	lasting  = "lasting"
)

func lifetime(row table.Row, expires time.Time) table.Row {
	row.State, row.At = lasting, now().UnixMicro()
	if !expires.IsZero() {
		row.State, row.At = expiring, expires.UnixMicro()
	}
	return row
}

// Cache returns the store as a cache. The tools of a kept toolset or agent use it unless they name another.
func (s *Store) Cache() runtime.CacheStore { return cache{s} }

type cache struct{ *Store }

func (c cache) Get(ctx context.Context, key string) ([]byte, error) {
	row, err := c.tables.Get(ctx, table.Cache, keyPart(key))
	if row == nil || row.State == expiring && row.At <= now().UnixMicro() {
		return nil, err
	}
	return row.Data, nil
}

func (c cache) Set(ctx context.Context, key string, entry []byte, ttl time.Duration) error {
	var expires time.Time
	if ttl > 0 {
		expires = now().Add(ttl)
	}
	row := table.Row{Key: keyPart(key), Scope: keyPart(runtime.ScopeOf(ctx)), Data: entry}
	return c.tables.Commit(ctx, table.Write{Table: table.Cache, Row: lifetime(row, expires)})
}

// Claims returns the store as a place for claims alone, for a host that keeps its paused batches itself.
func (s *Store) Claims() runtime.ClaimStore { return claims{s} }

type claims struct{ *Store }

func (c claims) Claim(ctx context.Context, id string, expires time.Time) (bool, error) {
	if j := c.jobAt(journal.PlaceOf(ctx)); j != nil && (recorder{j}).Adopts(id) {
		return true, nil // the work's first commit makes this very claim, or fails
	}
	err := c.tables.Commit(ctx, claim(id, expires))
	if errors.Is(err, table.ErrConflict) {
		return false, nil
	}
	return err == nil, err
}

func claim(batch string, expires time.Time) table.Write {
	return table.Write{Op: table.Insert, Table: table.Claims, Row: lifetime(table.Row{Key: digest(batch), Data: []byte("{}")}, expires)}
}
