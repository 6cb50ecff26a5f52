package sqlite_test

import (
	"database/sql"
	"path/filepath"
	"strings"
	"testing"

	_ "modernc.org/sqlite" // the driver that package sqlite opens

	"github.com/toolgen-dev/toolgen/runtime/ext/internal/sqlite"
)

const (
	version1 = `CREATE TABLE notes (text TEXT); INSERT INTO notes VALUES ('kept')`
	version2 = `ALTER TABLE notes ADD COLUMN color TEXT DEFAULT 'red'`
)

func open(t *testing.T, path string, migrations ...string) *sql.DB {
	t.Helper()
	db, err := sqlite.Open(t.Context(), path, "notes", migrations...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	return db
}

func TestVersions(t *testing.T) {
	path := filepath.Join(t.TempDir(), "notes.db")
	open(t, path, version1)
	if _, err := sqlite.Open(t.Context(), path, "notes", version1, version2, "broken"); err == nil {
		t.Fatal("a broken migration ran")
	}
	var row string
	if err := open(t, path, version1, version2).QueryRow(`SELECT text || ' ' || color FROM notes`).Scan(&row); row != "kept red" {
		t.Errorf("got %q, %v", row, err)
	}
	if _, err := sqlite.Open(t.Context(), path, "notes", version1); err == nil || !strings.Contains(err.Error(), "a later release wrote its notes, in version 2") {
		t.Errorf("an earlier release got %v", err)
	}
}

func TestOpensBesideAWriter(t *testing.T) {
	path := filepath.Join(t.TempDir(), "notes.db")
	err := sqlite.Transact(t.Context(), open(t, path, version1), func(*sql.Tx) error {
		return open(t, path, version1).QueryRow(`SELECT text FROM notes`).Scan(new(string))
	})
	if err != nil {
		t.Error(err)
	}
}
