package store

import (
	"context"
	"strings"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/internal/rank"
	"github.com/toolgen-dev/toolgen/runtime/store/internal/table"
)

// Memory returns the facts in the store. The tools of an agent with a store use it unless the agent names another.
// It keeps each owner's apart, and refuses a caller who is none: see [runtime.OwnerOf].
//
// A recall ranks by BM25, and ignores case, accents and English endings. Neither its cost nor its order depends on other owners.
func (s *Store) Memory() runtime.Memory { return memory{s} }

type memory struct{ *Store }

// factRow returns a fact's row, whose key is OWNER/KEY. Its time, which orders an owner's facts, is left to the caller.
func factRow(ctx context.Context, fact runtime.Fact) (table.Row, error) {
	owner, err := runtime.OwnerOf(ctx)
	fact.Key = strings.ToValidUTF8(fact.Key, "\ufffd") // so that the key which Recall gives is one that Forget knows
	return table.Row{Key: keyPart(owner) + "/" + keyPart(fact.Key), Scope: keyPart(runtime.ScopeOf(ctx)), Data: encode(fact)}, err
}

// newest returns the rows of the owner's facts, or all of them if limit is zero.
func (m memory) newest(ctx context.Context, limit int) ([]table.Row, error) {
	if _, err := runtime.OwnerOf(ctx); err != nil {
		return nil, err
	}
	return m.tables.Scan(ctx, table.Facts, table.Query{Scope: new(keyPart(runtime.ScopeOf(ctx))), Reverse: true, Limit: limit})
}

func (m memory) Remember(ctx context.Context, key, text string) error {
	row, err := factRow(ctx, runtime.Fact{Key: key, Text: text})
	if err != nil {
		return err
	}
	last, err := m.newest(ctx, 1)
	if err != nil {
		return err
	}
	if row.At = now().UnixMicro(); len(last) > 0 { // it is the newest even if this machine's clock lags
		row.At = max(row.At, last[0].At+1)
	}
	return m.tables.Commit(ctx, table.Write{Table: table.Facts, Row: row})
}

func (m memory) Recall(ctx context.Context, query string, limit int) ([]runtime.Fact, error) {
	needed := 0
	if rank.IsBlank(query) {
		needed = max(limit, 1)
	}
	rows, err := m.newest(ctx, needed)
	if err != nil {
		return nil, err
	}
	newest := make([]runtime.Fact, len(rows))
	for i, row := range rows {
		var fact runtime.Fact
		if err := decode(row.Data, &fact); err != nil {
			return nil, err
		}
		newest[i] = fact
	}
	return rank.Facts(newest, query, limit), nil
}

func (m memory) Forget(ctx context.Context, key string) error {
	row, err := factRow(ctx, runtime.Fact{Key: key})
	if err != nil {
		return err
	}
	return m.tables.Commit(ctx, remove(table.Facts, row.Key))
}
