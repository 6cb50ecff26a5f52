// Package kv has the tool kv_store, which keeps JSON values from one run to the next.
//
// The store is one SQLite file. Several processes may use it at once, and a value that has been set survives a kill or
// a power cut. A key has at most 500 characters, a value 1 MiB, and a listing 1,000 keys.
//
// Each user has keys of their own, and a caller who is not known is refused, as by the memory tool. With shared, every
// caller has the same keys: those of a program that serves one person, as toolrun's own commands do.
package kv

//go:generate toolgen

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/internal/lazydb"
	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/internal/sqlitefail"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/sqlite"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/whole"
	"github.com/toolgen-dev/toolgen/runtime/ext/registry"
)

const (
	defaultFile = "kv.db"
	version1    = `CREATE TABLE kv (key TEXT NOT NULL PRIMARY KEY, value TEXT NOT NULL)`
	version2    = `CREATE TABLE kv_values (owner TEXT NOT NULL, key TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (owner, key));
		INSERT INTO kv_values SELECT '', key, value FROM kv;
		DROP TABLE kv`

	maxValueBytes = 1 << 20
	maxKeys       = 1000 // in one listing
)

// Config says where the values are kept.
type Config struct {
	// The SQLite file, which is created if need be. The default is kv.db in the state folder.
	Path string `json:"path,omitempty"`
	// Whether all callers have the same keys. By default each user has their own.
	Shared bool `json:"shared,omitempty"`
}

// A Store has the tool kv_store, for one file.
type Store struct {
	db     *lazydb.DB
	shared bool
}

// New returns a store that opens its file on first use.
func New(config Config) (*Store, error) {
	path, err := filepath.Abs(cmp.Or(config.Path, registry.Env{}.State(defaultFile)))
	if err != nil {
		return nil, err
	}
	open := func(ctx context.Context) (*sql.DB, error) {
		return sqlite.Open(ctx, path, "key-value store", version1, version2)
	}
	return &Store{lazydb.New(open), config.Shared}, nil
}

func (s *Store) owner(ctx context.Context) (string, error) {
	if s.shared {
		return "", nil
	}
	return runtime.OwnerOf(ctx)
}

// Close closes the file.
func (s *Store) Close() error { return s.db.Close() }

type action string

const (
	actionGet    action = "get"
	actionSet    action = "set"
	actionDelete action = "delete"
	actionList   action = "list"
)

type result struct {
	// Whether the key had a value. For get and delete.
	Found *bool `json:"found,omitempty"`
	// The value that get found.
	Value json.RawMessage `json:"value,omitempty"`
	// True after set.
	OK bool `json:"ok,omitempty"`
	// The keys that list found, in order.
	Keys []string `json:"keys,omitzero"`
	// True if there are more keys; list again with a longer prefix.
	Truncated bool `json:"truncated,omitempty"`
}

// kvStore keeps JSON values under keys, from one conversation to the next. Setting a key replaces its value.
//
// Args:
//   - action: What to do.
//   - key: The key. For list, an optional prefix of the keys.
//   - value: For set, any JSON value.
//
//toolgen:tool idempotent destructive constructor=StoreTool
//toolgen:param key optional maxlen=500
//toolgen:param value optional
func (s *Store) kvStore(ctx context.Context, action action, key string, value json.RawMessage) (result, error) {
	if err := check(action, key, value); err != nil {
		return result{}, runtime.Hint(err)
	}
	owner, err := s.owner(ctx)
	if err != nil {
		return result{}, err
	}
	db, err := s.db.Get(ctx)
	if err != nil {
		return result{}, sqlitefail.Explain(err)
	}
	var r result
	switch action {
	case actionGet:
		r, err = find(db.QueryRowContext(ctx, `SELECT value FROM kv_values WHERE owner = ? AND key = ?`, owner, key))
	case actionSet:
		r.OK = true
		_, err = sqlite.Exec(ctx, db, `REPLACE INTO kv_values VALUES (?, ?, ?)`, owner, key, string(value))
	case actionDelete:
		r, err = remove(ctx, db, owner, key)
	case actionList:
		r, err = list(ctx, db, owner, key)
	}
	return r, sqlitefail.Explain(err)
}

func check(action action, key string, value json.RawMessage) error {
	switch {
	case key == "" && action != actionList:
		return fmt.Errorf("%s needs a key", action)
	case value == nil && action == actionSet:
		return errors.New("set needs a value other than null; to remove a key, use delete")
	case len(value) > maxValueBytes:
		return fmt.Errorf("the value has %d bytes and the limit is %d; spread it over several keys", len(value), maxValueBytes)
	}
	return nil
}

func find(row *sql.Row) (result, error) {
	var value []byte
	err := row.Scan(&value)
	if errors.Is(err, sql.ErrNoRows) {
		return result{Found: new(false)}, nil
	}
	return result{Found: new(true), Value: value}, err
}

func remove(ctx context.Context, db *sql.DB, owner, key string) (result, error) {
	outcome, err := sqlite.Exec(ctx, db, `DELETE FROM kv_values WHERE owner = ? AND key = ?`, owner, key)
	if err != nil {
		return result{}, err
	}
	n, err := outcome.RowsAffected()
	return result{Found: new(n > 0)}, err
}

func list(ctx context.Context, db *sql.DB, owner, prefix string) (result, error) {
	limit := whole.Items(ctx, maxKeys)
	// No UTF-8 has the byte 0xff, so every key with the prefix sorts before this end.
	rows, err := db.QueryContext(ctx, `SELECT key FROM kv_values WHERE owner = ? AND key >= ? AND key < ? ORDER BY key LIMIT ?`,
		owner, prefix, prefix+"\xff", limit+1)
	if err != nil {
		return result{}, err
	}
	defer rows.Close()
	keys := []string{}
	for rows.Next() {
		var key string
		if err := rows.Scan(&key); err != nil {
			return result{}, err
		}
		keys = append(keys, key)
	}
	if len(keys) > limit {
		whole.TooMany(ctx, "keys")
	}
	return result{Keys: keys[:min(len(keys), limit)], Truncated: len(keys) > limit}, rows.Err()
}
