package store

import (
	"context"
	"crypto/rand"
	"errors"
	"time"

	"github.com/toolgen-dev/toolgen/runtime/store/internal/table"
)

// Values are bytes of one kind that every process sees, each under a scope and a key, until it expires.
// [Store.Serve] and [Store.Prune] remove those that have expired, and [Store.Erase] those of a scope.
type Values struct {
	store *Store
	kind  string
}

// A Value is what [Values] hold under one key.
type Value struct {
	Data    []byte
	Expires time.Time
}

// Values returns the values of a kind, which is any name that keeps them apart from others.
func (s *Store) Values(kind string) Values { return Values{s, kind} }

func (v Values) key(scope, key string) string {
	return keyPart(v.kind) + "/" + keyPart(scope) + "/" + keyPart(key)
}

func (v Values) write(scope, key string, value Value) table.Write {
	return table.Write{Table: table.Values, Row: table.Row{
		Key: v.key(scope, key), Scope: keyPart(scope), State: expiring, At: value.Expires.UnixMicro(), Tag: rand.Text(),
		Data: append([]byte{}, value.Data...), // a driver stores nil as NULL
	}}
}

func valueIn(row *table.Row) *Value {
	if row == nil || row.At <= now().UnixMicro() {
		return nil
	}
	return &Value{row.Data, time.UnixMicro(row.At).UTC()}
}

// Get returns nil if there is no such value, or it has expired.
func (v Values) Get(ctx context.Context, scope, key string) (*Value, error) {
	row, err := v.store.tables.Get(ctx, table.Values, v.key(scope, key))
	return valueIn(row), err
}

// Put stores a value, in place of any before it.
func (v Values) Put(ctx context.Context, scope, key string, value Value) error {
	return v.store.tables.Commit(ctx, v.write(scope, key, value))
}

// Delete removes a value, if there is one.
func (v Values) Delete(ctx context.Context, scope, key string) error {
	return v.store.tables.Commit(ctx, remove(table.Values, v.key(scope, key)))
}

// Update stores what change makes of the value that [Values.Get] would return. If change returns nil or an error, nothing is stored.
// When another writer comes between the two, change is called again.
func (v Values) Update(ctx context.Context, scope, key string, change func(old *Value) (*Value, error)) error {
	for {
		row, err := v.store.tables.Get(ctx, table.Values, v.key(scope, key))
		if err != nil {
			return err
		}
		next, err := change(valueIn(row))
		if next == nil || err != nil {
			return err
		}
		write := v.write(scope, key, *next)
		if write.Op = table.Insert; row != nil {
			write.Op, write.IfTag = table.Replace, row.Tag
		}
		if err := v.store.tables.Commit(ctx, write); !errors.Is(err, table.ErrConflict) {
			return err
		}
	}
}

func expiredValues(gone *int) sweep {
	return sweep{table: table.Values, rows: table.Query{State: expiring, Before: now().UnixMicro() + 1}, gone: gone}
}
