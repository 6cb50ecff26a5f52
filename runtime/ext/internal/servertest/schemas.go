package servertest

import (
	"database/sql"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
)

// PostgresSchemas starts a server, and returns a function that gives the address of an empty schema in it. The test must link the driver pgx.
func PostgresSchemas(t testing.TB) func(testing.TB) string {
	dsn, schemas, separator := Postgres(t), new(atomic.Int32), "?"
	if strings.Contains(dsn, "?") {
		separator = "&"
	}
	admin, err := sql.Open("pgx", dsn)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { admin.Close() })
	return func(t testing.TB) string {
		schema := fmt.Sprint("s", schemas.Add(1))
		if _, err := admin.ExecContext(t.Context(), "CREATE SCHEMA "+schema); err != nil {
			t.Fatal(err)
		}
		return dsn + separator + "search_path=" + schema
	}
}
