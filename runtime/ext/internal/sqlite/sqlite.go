// Package sqlite opens the files that toolgen's own stores keep.
//
// A package that uses it also imports modernc.org/sqlite, which registers the driver. Were it imported here,
// every user of this module would require it.
package sqlite

import (
	"context"
	"database/sql"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/toolgen-dev/toolgen/runtime/store/migrate"
)

// Open opens the database at path, or creates it for this user alone, and brings one store's tables up to date.
// Several stores and processes may share a file, and what has been committed survives a kill or a power cut.
// [migrate.Apply] has the rule for migrations.
func Open(ctx context.Context, path, store string, migrations ...string) (*sql.DB, error) {
	db, err := open(path, "")
	if err != nil {
		return nil, fmt.Errorf("open %s: %w", path, err)
	}
	if err := upgrade(ctx, db, store, migrations); err != nil {
		db.Close()
		return nil, fmt.Errorf("open %s: %w", path, err)
	}
	return db, nil
}

func open(path, options string) (*sql.DB, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	// Only a new file is touched here: closing one that SQLite has open would drop the process's locks on it.
	if file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600); err == nil {
		file.Close()
	}
	registered, err := sql.Open("sqlite", "") // only for its driver: it makes no connection
	if err != nil {
		return nil, err
	}
	defer registered.Close()
	return sql.OpenDB(&queue{
		sqlite: registered.Driver(),
		// The rollback journal stays, as switching to WAL does not wait for other processes.
		uri:      URI(path, "_pragma=busy_timeout(30000)&_pragma=foreign_keys(1)&_txlock=immediate"+options),
		writing:  make(chan struct{}, 1),
		nextPath: path + "-queue",
	}), nil
}

// URI names the file at an absolute path to the driver, whatever characters the path has.
func URI(path, query string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: query}).String()
}

const readVersion = `SELECT coalesce(max(version), 0) FROM toolgen_versions WHERE store = ? AND version > 0`

func upgrade(ctx context.Context, db *sql.DB, store string, migrations []string) error {
	// A store that is up to date opens without the write lock, which another process may hold for long.
	var version int
	if db.QueryRowContext(ctx, readVersion, store).Scan(&version) == nil && version == len(migrations) {
		return nil
	}
	return Transact(ctx, db, func(tx *sql.Tx) error {
		if _, err := tx.ExecContext(ctx, `CREATE TABLE IF NOT EXISTS toolgen_versions (store TEXT PRIMARY KEY, version INTEGER NOT NULL)`); err != nil {
			return err
		}
		if err := tx.QueryRowContext(ctx, readVersion, store).Scan(&version); err != nil {
			return err
		}
		return migrate.Apply(ctx, tx, store, version, migrations, `REPLACE INTO toolgen_versions (version, store) VALUES (?, ?)`, store)
	})
}

// Transact runs work as the file's only writer, and commits unless it fails. On a database from [Open] it waits
// its turn, so every write should go through it, or through [Exec].
func Transact(ctx context.Context, db *sql.DB, work func(*sql.Tx) error) error {
	giveWay := func() {}
	if q, ok := db.Driver().(*queue); ok {
		select {
		case q.writing <- struct{}{}:
			defer func() { <-q.writing }()
		case <-ctx.Done():
			return ctx.Err()
		}
		giveWay = q.awaitNext(ctx)
	}
	tx, err := db.BeginTx(ctx, nil)
	giveWay()
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // after a commit there is nothing to roll back
	if err := work(tx); err != nil {
		return err
	}
	return tx.Commit()
}

// Exec is [Transact] for one statement.
func Exec(ctx context.Context, db *sql.DB, statement string, args ...any) (result sql.Result, err error) {
	err = Transact(ctx, db, func(tx *sql.Tx) error {
		result, err = tx.ExecContext(ctx, statement, args...)
		return err
	})
	return result, err
}
