package sqlite_test

import (
	"context"
	"database/sql"
	"errors"
	"path/filepath"
	"testing"

	"github.com/gofrs/flock"

	"github.com/toolgen-dev/toolgen/runtime/ext/internal/sqlite"
)

// Two databases on one file lock it as two processes would.
func TestAWriterThatWaitsIsNotOvertaken(t *testing.T) {
	path := filepath.Join(t.TempDir(), "notes.db")
	busy, patient := open(t, path, version1), open(t, path, version1)
	waited := make(chan error, 1)
	err := sqlite.Transact(t.Context(), busy, func(*sql.Tx) error {
		go func() {
			_, err := sqlite.Exec(t.Context(), patient, `INSERT INTO notes VALUES ('waited')`)
			waited <- err
		}()
		for next := flock.New(path + "-queue"); ; _ = next.Unlock() {
			if free, err := next.TryLock(); !free {
				return err
			}
		}
	})
	_, again := sqlite.Exec(t.Context(), busy, `INSERT INTO notes VALUES ('again')`)
	if err := errors.Join(err, again, <-waited); err != nil {
		t.Fatal(err)
	}
	var order string
	if err := busy.QueryRow(`SELECT group_concat(text, ' ' ORDER BY rowid) FROM notes`).Scan(&order); order != "kept waited again" {
		t.Errorf("got %q, %v", order, err)
	}
}

func TestAWriterThatGivesUpLeavesTheQueue(t *testing.T) {
	path := filepath.Join(t.TempDir(), "notes.db")
	db, other := open(t, path, version1), flock.New(path+"-queue")
	if err := other.Lock(); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	go cancel()
	if _, err := sqlite.Exec(ctx, db, `DELETE FROM notes`); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	_, err := sqlite.Exec(ctx, db, `DELETE FROM notes`)
	if !errors.Is(err, context.Canceled) || other.Close() != nil {
		t.Fatalf("got %v", err)
	}
	result, err := sqlite.Exec(t.Context(), db, `DELETE FROM notes`)
	if err != nil {
		t.Fatal(err)
	}
	if n, _ := result.RowsAffected(); n != 1 {
		t.Errorf("%d rows were left to delete, want 1", n)
	}
}
