package sqlite_test

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime/ext/internal/sqlite"
)

func TestOpenStore(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "state")
	db, err := sqlite.OpenStore(dir)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	db.SetMaxIdleConns(0) // so that the settings are those of a later connection
	var settings string
	if err := db.QueryRow(`SELECT journal_mode || ' ' || secure_delete FROM pragma_journal_mode, pragma_secure_delete`).Scan(&settings); settings != "wal 1" {
		t.Errorf("got %q, %v", settings, err)
	}
	if info, err := os.Stat(filepath.Join(dir, "toolgen.db")); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("got %v, %v", info, err)
	}
}
