//go:build integration

package sql_test

import (
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/sql"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/servertest"
)

func TestIntegrationPostgres(t *testing.T) {
	dsn := servertest.Postgres(t)
	owner, err := pgx.Connect(t.Context(), dsn)
	if err != nil {
		t.Fatal(err)
	}
	defer owner.Close(t.Context())
	_, err = owner.Exec(t.Context(), shop+`
		CREATE SCHEMA sales; CREATE TABLE sales."Orders" (id serial); COMMENT ON COLUMN sales."Orders".id IS 'The number.';
		CREATE FUNCTION wipe() RETURNS int LANGUAGE sql AS 'DELETE FROM users RETURNING id';
		CREATE ROLE reader LOGIN PASSWORD 'hunter2'; GRANT SELECT ON users TO reader`)
	if err != nil {
		t.Fatal(err)
	}
	db := open(t, sql.Config{DSN: dsn})
	tool := db.QueryTool()

	t.Run("hidden writes", func(t *testing.T) {
		for _, statement := range []string{
			"SELECT wipe()", `SELECT nextval('sales."Orders_id_seq"')`, "EXPLAIN ANALYZE DELETE FROM users", "SELECT * INTO copy FROM users",
			"COPY users TO STDOUT", "DO 'BEGIN COMMIT; DELETE FROM users; END'", "SET TRANSACTION READ WRITE",
		} {
			wantError(t, tool, query(statement), runtime.MarkHint, "read-only")
		}
		wantError(t, tool, query("SELECT set_config('transaction_read_only', 'off', true), wipe()"), "", "read-write")
	})
	testShop(t, sql.Config{DSN: dsn})

	t.Run("types", func(t *testing.T) {
		want(t, tool, query(`SELECT true, 12345678901234567890.10, 'NaN'::float, '{"a": [1]}'::jsonb, '\x00ff'::bytea, ARRAY[1, 2], $1::date`, "2024-02-29"),
			`[[true,12345678901234567890.10,"NaN",{"a":[1]},"\\x00ff","{1,2}","2024-02-29"]]`)
		wantError(t, tool, query("SELECT repeat('x', 17000000)"), runtime.MarkHint, "16 MiB")
	})
	t.Run("schemas", func(t *testing.T) {
		want(t, db.ListTablesTool(), `{}`, `"dialect":"postgres"`, `"sales.\"Orders\""`)
		want(t, db.DescribeTool(), `{"table": "sales.Orders"}`, `"comment":"The number."`)
	})
	t.Run("nothing outlives a call", func(t *testing.T) {
		want(t, tool, query("SELECT set_config('search_path', 'sales', false), pg_advisory_lock(1)"), "sales")
		want(t, tool, query("SELECT pg_advisory_lock(1), count(*) FROM users"), `,2]]`)
	})
	t.Run("roles", func(t *testing.T) {
		reader := open(t, sql.Config{DSN: strings.Replace(dsn, "//postgres:", "//reader:", 1)})
		want(t, reader.ListTablesTool(), `{}`, `"tables":[{"name":"users","type":"table"}]`)
		wantError(t, reader.QueryTool(), query("SELECT * FROM names"), runtime.MarkHint, "permission denied")
		stranger := open(t, sql.Config{DSN: strings.Replace(dsn, "hunter2", "hunter3", 1)})
		wantError(t, stranger.ListTablesTool(), `{}`, runtime.MarkPermanent, "refused the login")
	})
}
