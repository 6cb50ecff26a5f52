//go:build integration

package storetest

import (
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	_ "github.com/jackc/pgx/v5/stdlib"

	"github.com/toolgen-dev/toolgen/runtime/ext/internal/servertest"
	"github.com/toolgen-dev/toolgen/runtime/store"
)

// postgres starts a server, and returns a function that gives the address of an empty schema in it.
func postgres(t testing.TB) func(testing.TB) string {
	dsn, schemas := servertest.Postgres(t), new(atomic.Int32)
	admin, separator := openDB(t, "pgx", dsn), "?"
	if strings.Contains(dsn, "?") {
		separator = "&"
	}
	return func(t testing.TB) string {
		schema := fmt.Sprint("s", schemas.Add(1))
		must(admin.ExecContext(t.Context(), "CREATE SCHEMA "+schema))
		return dsn + separator + "search_path=" + schema
	}
}

func TestIntegrationPostgres(t *testing.T) {
	empty := postgres(t)
	runSuite(t, func(t *testing.T) *store.Store { return openStore(t, "pgx", empty(t)) })
}

func TestIntegrationKills(t *testing.T) { runTrials(t, "pgx", postgres(t)) }
