//go:build integration

package storetest

import (
	"database/sql"
	"strings"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime/ext/internal/servertest"
	"github.com/toolgen-dev/toolgen/runtime/store"
)

func postgresAt(dsn string) database {
	return database{"pgx", dsn, []string{
		"SELECT relname FROM pg_class WHERE relnamespace = current_schema()::regnamespace ORDER BY 1",
		"SELECT name || ' ' || setting FROM pg_settings ORDER BY 1",
		"SELECT extname FROM pg_extension UNION ALL SELECT locktype FROM pg_locks WHERE locktype = 'advisory' ORDER BY 1",
	}}
}

func TestIntegrationPostgresDatabase(t *testing.T) {
	empty := servertest.PostgresSchemas(t)
	runDatabaseSuite(t, func(t *testing.T) database { return postgresAt(empty(t)) })

	t.Run("replicas start at once, serializable", func(t *testing.T) {
		replicasStart(t, postgresAt(empty(t)+"&default_transaction_isolation=serializable"))
	})
	t.Run("role that cannot create tables", func(t *testing.T) {
		d := postgresAt(empty(t))
		admin := d.open(t)
		schema := column(t, admin, "SELECT current_schema()")[0]
		must(admin.ExecContext(t.Context(), "CREATE ROLE app LOGIN PASSWORD 'hunter2'; GRANT USAGE ON SCHEMA "+schema+" TO app"))
		db := openDB(t, "pgx", strings.Replace(d.dsn, "//postgres:", "//app:", 1))
		if _, err := store.Open(t.Context(), db, store.Config{}); err == nil || !strings.Contains(err.Error(), "permission denied") {
			t.Fatalf("before the migration, got %v", err)
		}
		d.store(t)
		must(admin.ExecContext(t.Context(), "GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA "+schema+" TO app"))
		useEverything(t, must(store.Open(t.Context(), db, store.Config{})), db)
	})
}

func TestIntegrationPostgresRestarts(t *testing.T) {
	dsn, start := servertest.PostgresCluster(t)
	stop := start("-c", "fsync=off")
	outage(t, postgresAt(dsn), func(*sql.DB) { stop() }, func(same *store.Store) *store.Store {
		stop = start("-c", "fsync=off")
		return same
	})
}

func BenchmarkPostgres(b *testing.B) {
	dsn, start := servertest.PostgresCluster(b)
	start()
	admin := openDB(b, "pgx", dsn)
	benchmark(b, func(name string) database {
		must(admin.ExecContext(b.Context(), "CREATE SCHEMA "+name))
		return postgresAt(dsn + "&search_path=" + name)
	})
}
