package table

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"

	"github.com/toolgen-dev/toolgen/runtime/store/migrate"
)

// Open returns the tables in db, and creates or upgrades them if need be. Several processes may do so at once.
func Open(ctx context.Context, db *sql.DB) (Tables, error) {
	d := &database{db: db}
	// PostgreSQL is tried first, as it would log a failed query.
	var product string
	if notPostgres := db.QueryRowContext(ctx, "SELECT version()").Scan(&product); !strings.Contains(product, "PostgreSQL") {
		d.writing = make(chan struct{}, 1)
		if err := d.whileBusy(ctx, func() error { return db.QueryRowContext(ctx, "SELECT sqlite_version()").Scan(&product) }); err != nil {
			if notPostgres == nil {
				return nil, fmt.Errorf("the database is %q, and must be SQLite or PostgreSQL", product)
			}
			return nil, errors.Join(notPostgres, err)
		}
	}
	return d, d.upgrade(ctx)
}

// migrationLock is the key of PostgreSQL's advisory lock: "toolgen" in ASCII.
const migrationLock = 0x746f6f6c67656e

func (d *database) upgrade(ctx context.Context) error {
	migrations, exists := []string{d.version1()}, "SELECT to_regclass('toolgen_version') IS NOT NULL"
	if d.isSQLite() {
		exists = "SELECT EXISTS (SELECT 1 FROM sqlite_master WHERE name = 'toolgen_version')"
	}
	// A store that is up to date opens with no lock, and no right to create tables.
	return d.transact(ctx, func(tx *sql.Tx) error {
		version, err := readVersion(ctx, tx, exists)
		if err != nil || version == len(migrations) {
			return err
		}
		if !d.isSQLite() {
			if _, err := tx.ExecContext(ctx, "SELECT pg_advisory_xact_lock($1)", int64(migrationLock)); err != nil {
				return err
			}
		}
		if _, err := tx.ExecContext(ctx, "CREATE TABLE IF NOT EXISTS toolgen_version (version INTEGER PRIMARY KEY)"); err != nil {
			return err
		}
		if version, err = readVersion(ctx, tx, "SELECT true"); err != nil {
			return err
		}
		return migrate.Apply(ctx, tx, "store", version, migrations, "INSERT INTO toolgen_version (version) VALUES ($1)")
	})
}

func readVersion(ctx context.Context, tx *sql.Tx, existsQuery string) (version int, err error) {
	var exists bool
	if err := tx.QueryRowContext(ctx, existsQuery).Scan(&exists); err != nil || !exists {
		return 0, err
	}
	return version, tx.QueryRowContext(ctx, "SELECT coalesce(max(version), 0) FROM toolgen_version").Scan(&version)
}

func (d *database) version1() string {
	key, binary := `TEXT COLLATE "C"`, "BYTEA"
	if d.isSQLite() {
		key, binary = "TEXT", "BLOB"
	}
	var ddl strings.Builder
	for _, table := range []Name{Work, Steps, Requests, Log, Notices, Claims, Cache, Facts, Messages, Values} {
		data := "TEXT"
		if table.isBinary() {
			data = binary
		}
		fmt.Fprintf(&ddl, "CREATE TABLE %s (key %s PRIMARY KEY, scope TEXT NOT NULL, state TEXT NOT NULL, at BIGINT NOT NULL, tag TEXT NOT NULL, data %s NOT NULL);\n",
			table.sql(), key, data)
		if table != Steps { // which are only read by their work's id
			fmt.Fprintf(&ddl, "CREATE INDEX %[1]s_by_time ON %[1]s (state, at, key);\nCREATE INDEX %[1]s_by_scope ON %[1]s (scope, state, at, key);\n", table.sql())
		}
	}
	return ddl.String()
}
