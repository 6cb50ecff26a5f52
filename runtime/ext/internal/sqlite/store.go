package sqlite

import (
	"database/sql"
	"errors"
	"fmt"
	"path/filepath"
)

// OpenStore opens toolgen.db in dir, the database for store.Open that toolrun and flow.Open share.
// It creates the folder and the file if need be, for this user alone. What is deleted from it is overwritten.
func OpenStore(dir string) (*sql.DB, error) {
	path := filepath.Join(dir, "toolgen.db")
	db, err := open(path, "&_pragma=secure_delete(1)")
	if err != nil {
		return nil, fmt.Errorf("open %s: %w", path, err)
	}
	if err := db.Ping(); err != nil {
		return nil, fmt.Errorf("open %s: %w", path, errors.Join(err, db.Close()))
	}
	// With WAL a commit is one flush and as durable. The switch is kept in the file, and does not wait
	// for other processes: if it fails, commits are only slower until one succeeds.
	_, _ = db.Exec(`PRAGMA journal_mode = WAL`)
	return db, nil
}
