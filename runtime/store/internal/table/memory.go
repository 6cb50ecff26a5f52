package table

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
)

// Memory returns tables that last as long as the process.
func Memory() Tables { return &memory{tables: map[Name][]*Row{}} }

type memory struct {
	mu     sync.Mutex
	tables map[Name][]*Row // in the order of keys
}

func (m *memory) find(table Name, key string) (index int, found bool) {
	return slices.BinarySearchFunc(m.tables[table], key, func(r *Row, key string) int { return strings.Compare(r.Key, key) })
}

func (m *memory) span(table Name, prefix string) (from, to int) {
	from, _ = m.find(table, prefix)
	to, _ = m.find(table, prefixEnd(prefix))
	return from, to
}

func (r Row) clone() *Row {
	r.Data = bytes.Clone(r.Data)
	return &r
}

func (m *memory) Get(ctx context.Context, table Name, key string) (*Row, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if i, found := m.find(table, key); found && ctx.Err() == nil {
		return m.tables[table][i].clone(), nil
	}
	return nil, ctx.Err()
}

func (m *memory) Scan(ctx context.Context, table Name, q Query) ([]Row, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	from, to := m.span(table, q.Prefix)
	if q.Prefix != "" {
		from, to = m.page(table, q, from, to)
	}
	matches := slices.DeleteFunc(slices.Clone(m.tables[table][from:to]), func(r *Row) bool { return !q.takes(r) })
	slices.SortFunc(matches, q.compare)
	if q.Limit > 0 {
		matches = matches[:min(q.Limit, len(matches))]
	}
	var rows []Row
	for _, row := range matches {
		rows = append(rows, *row.clone())
	}
	return rows, ctx.Err()
}

// page narrows the span of a query's prefix to about the rows that it gives, as an index would.
func (m *memory) page(table Name, q Query, from, to int) (int, int) {
	if q.After != nil {
		after, _ := m.find(table, q.After.Key)
		if after = min(max(after, from), to); q.Reverse {
			to = after
		} else {
			from = after
		}
	}
	switch {
	case q.Limit == 0 || q.Limit >= to-from:
		return from, to
	case q.Reverse:
		return to - q.Limit, to
	}
	return from, from + q.Limit + 1 // as the first may be After itself
}

func (q Query) takes(r *Row) bool {
	if q.After != nil && q.compare(r, q.After) <= 0 {
		return false
	}
	return q.Prefix != "" || r.State == q.State && (q.Scope == nil || r.Scope == *q.Scope) && (q.Before == 0 || r.At < q.Before)
}

func (q Query) compare(a, b *Row) int {
	if q.Reverse {
		a, b = b, a
	}
	if q.Prefix != "" {
		return strings.Compare(a.Key, b.Key)
	}
	return cmp.Or(cmp.Compare(a.At, b.At), strings.Compare(a.Key, b.Key))
}

func (m *memory) Commit(ctx context.Context, writes ...Write) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	var undo []func()
	for _, w := range writes {
		from, to, now, ok := m.effect(w)
		if !ok {
			for _, step := range slices.Backward(undo) {
				step()
			}
			return ErrConflict
		}
		old := slices.Clone(m.tables[w.Table][from:to])
		m.tables[w.Table] = slices.Replace(m.tables[w.Table], from, to, now...)
		undo = append(undo, func() { m.tables[w.Table] = slices.Replace(m.tables[w.Table], from, from+len(now), old...) })
	}
	return nil
}

// effect returns which rows a write takes away, what it leaves in their place, and whether its condition holds.
func (m *memory) effect(w Write) (from, to int, now []*Row, ok bool) {
	from, found := m.find(w.Table, w.Row.Key)
	if to = from; found {
		to++
	}
	tagged := found && m.tables[w.Table][from].Tag == w.IfTag
	switch {
	case w.Op == DeletePrefix:
		from, to = m.span(w.Table, w.Row.Key)
		return from, to, nil, true
	case w.Op == Delete:
		return from, to, nil, true
	case w.Op == DeleteIf:
		return from, to, nil, tagged
	case w.Op == Touch && tagged:
		touched := *m.tables[w.Table][from]
		touched.At = w.Row.At
		return from, to, []*Row{&touched}, true
	}
	return from, to, []*Row{w.Row.clone()}, w.Op == Put || w.Op == Insert && !found || w.Op == Replace && tagged
}
