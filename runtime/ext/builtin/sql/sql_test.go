package sql_test

import (
	stdsql "database/sql"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/sql"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/servertest"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/sqlite"
	"github.com/toolgen-dev/toolgen/runtime/ext/registry"
	"github.com/toolgen-dev/toolgen/runtime/tooltest"
)

// shop is written so that both databases take it.
const shop = `
CREATE TABLE users (id INTEGER PRIMARY KEY, name TEXT NOT NULL, joined TIMESTAMP);
CREATE TABLE "odd ""name""; --" (id INTEGER REFERENCES users (id), n INTEGER DEFAULT 7);
CREATE INDEX by_name ON users (name);
CREATE VIEW names AS SELECT name FROM users;
INSERT INTO users VALUES (1, 'Zoë <z>', '2024-01-05 10:00:00'), (2, 'O''Neil; --', NULL);`

const endless = `WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) `

func open(t *testing.T, config sql.Config) *sql.Client {
	t.Helper()
	db, err := sql.New(config)
	if err != nil {
		t.Fatal(err)
	}
	return db
}

func query(statement string, params ...any) string {
	args, _ := json.Marshal(map[string]any{"query": statement, "params": params})
	return string(args)
}

func want(t *testing.T, tool *runtime.Tool, args string, parts ...string) {
	t.Helper()
	got := tooltest.Call[runtime.Result](t, tool, args).Text()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("%s gave %.600s, want %s in it", args, got, part)
		}
	}
}

func wantError(t *testing.T, tool *runtime.Tool, args string, mark runtime.Mark, part string) {
	t.Helper()
	tool.Config.Retries = new(0)
	err := tooltest.Fail(t, runtime.Failed, tool, args)
	if runtime.MarkOf(err) != mark || !strings.Contains(err.Error(), part) || strings.Contains(err.Error(), "hunter") {
		t.Errorf("%s gave %q (%s), want %q (%s)", args, err, runtime.MarkOf(err), part, mark)
	}
}

// testShop checks what both databases must do.
func testShop(t *testing.T, config sql.Config) {
	db := open(t, config)
	tool := db.QueryTool()

	t.Run("rows", func(t *testing.T) {
		want(t, tool, query("SELECT * FROM users ORDER BY id DESC; -- all;"),
			`{"columns":["id","name","joined"],"rows":[[2,"O'Neil; --",null],[1,"Zoë <z>","2024-01-05 10:00:00"]]}`)
		want(t, tool, query("SELECT id, id FROM users WHERE name = $2 AND id > $1", 0, "O'Neil; --"), `"rows":[[2,2]]`)
		want(t, tool, query("SELECT id FROM users WHERE name = $1", "' OR 1=1 --"), `{"columns":["id"],"rows":[]}`)
		want(t, tool, query("SELECT CAST($1 AS BIGINT), CAST($2 AS TEXT), CAST($3 AS TEXT), 0.5", 9007199254740993, "", nil), `[[9007199254740993,"",null,0.5]]`)
		want(t, tool, query(`/* ; */ SELECT ';' FROM "odd ""name""; --"`), `"rows":[]`)
	})
	t.Run("limits", func(t *testing.T) {
		want(t, tool, `{"query": "`+endless+`SELECT i FROM n", "limit": 2}`, `"rows":[[1],[2]],"truncated":true`)
		want(t, tool, `{"query": "SELECT id FROM users ORDER BY id", "limit": 2}`, `"rows":[[1],[2]]}`)
		long := query(endless+"SELECT CAST($1 AS TEXT) FROM n", strings.Repeat("é", 20_000))
		want(t, tool, long, `é… [cut: 40000 bytes in all]`, `"truncated":true`)
		if size := len(tooltest.Call[runtime.Result](t, tool, long).JSON); size > 81_000 {
			t.Errorf("the result has %d bytes", size)
		}
		hasty := config
		hasty.Timeout = 500 * time.Millisecond
		for _, statement := range []string{"SELECT count(*) FROM n", "SELECT i FROM n WHERE i < 3"} {
			wantError(t, open(t, hasty).QueryTool(), query(endless+statement), runtime.MarkHint, "stopped after 500ms")
		}
	})
	t.Run("mistakes", func(t *testing.T) {
		wantError(t, tool, query("SELECT nme FROM users"), runtime.MarkHint, "nme")
		wantError(t, tool, query("SELEC 1"), runtime.MarkHint, "syntax")
		wantError(t, tool, query("SELECT id FROM users WHERE id = $1"), runtime.MarkHint, "params")
		wantError(t, db.DescribeTool(), `{"table": "users; DROP TABLE users"}`, runtime.MarkHint, "no table")
	})
	t.Run("writes", func(t *testing.T) {
		for _, statement := range []string{
			"DELETE FROM users", "/* SELECT */ DELETE FROM users RETURNING id", "WITH x AS (SELECT 1) UPDATE users SET name = '' RETURNING id",
			"DROP VIEW names", "CREATE TEMP TABLE t (a INTEGER)", "COMMIT", "VACUUM", "-- nothing",
		} {
			wantError(t, tool, query(statement), runtime.MarkHint, "read-only")
		}
		for _, statement := range []string{
			"SELECT 1; DELETE FROM users", "COMMIT; DELETE FROM users", "SELECT 1; SELECT 2", "WITH x AS (DELETE FROM users RETURNING id) SELECT * FROM x",
		} {
			wantError(t, tool, query(statement), runtime.MarkHint, "")
		}
		want(t, tool, query("SELECT count(*) FROM names WHERE name != ''"), `[[2]]`)
	})
	t.Run("catalog", func(t *testing.T) {
		want(t, db.DescribeTool(), `{"table": "USERS"}`, `"nullable":false,"primary_key":true}`, `"name":"joined"`, "INDEX by_name ON")
		want(t, db.ListTablesTool(), `{}`, `{"name":"names","type":"view"}`, `{"name":"users","type":"table"}`)
		want(t, db.DescribeTool(), `{"table": "odd \"name\"; --"}`, `"references":"users(id)"`, `"nullable":true,"default":"7"`)
		for _, table := range tooltest.Call[struct{ Tables []struct{ Name string } }](t, db.ListTablesTool(), `{}`).Tables {
			args, _ := json.Marshal(map[string]string{"table": table.Name})
			want(t, db.DescribeTool(), string(args), `{"columns":[{"name":`)
		}
	})
}

func makeSQLite(t *testing.T, statements string) (path string, owner *stdsql.DB) {
	path = filepath.Join(t.TempDir(), "shop #1 100%.db")
	owner, err := stdsql.Open("sqlite", sqlite.URI(path, ""))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { owner.Close() })
	if _, err := owner.Exec(statements); err != nil {
		t.Fatal(err)
	}
	return path, owner
}

func TestSQLite(t *testing.T) {
	path, _ := makeSQLite(t, shop)
	testShop(t, sql.Config{Path: path})
}

func TestSQLiteFeatures(t *testing.T) {
	path, _ := makeSQLite(t, `PRAGMA journal_mode = WAL; CREATE TABLE t (a UNIQUE);
		CREATE VIRTUAL TABLE notes USING fts5(body); INSERT INTO notes VALUES ('green tea')`)
	db := open(t, sql.Config{Path: path})
	want(t, db.QueryTool(), query("SELECT body FROM notes WHERE notes MATCH ?", "tea"), `[["green tea"]]`)
	want(t, db.QueryTool(), query("SELECT x'00ff', 1e999, 1e6, typeof(?), typeof(?), ?, ? ->> 1", "1", 1.5, true, []int{4, 5}), `[["\\x00ff","+Inf",1000000,"text","real",1,5]]`)
	want(t, db.QueryTool(), query("PRAGMA TABLE_INFO(t)"), `[[0,"a"`)
	want(t, db.ListTablesTool(), `{}`, `{"dialect":"sqlite","tables":[{"name":"notes","type":"table"},{"name":"t","type":"table"}]}`)
	want(t, db.DescribeTool(), `{"table": "t"}`, `"indexes":["UNIQUE (a)"]`)
	wantError(t, db.QueryTool(), query("SELECT zeroblob(900000000) || 'x'"), runtime.MarkHint, "too big")
}

func TestSQLiteTouchesNoOtherFile(t *testing.T) {
	path, _ := makeSQLite(t, shop)
	other, _ := makeSQLite(t, shop)
	tool, copied := open(t, sql.Config{Path: path}).QueryTool(), filepath.Join(t.TempDir(), "copy.db")
	for _, args := range []string{
		query("ATTACH $1 AS other", other), query("VACUUM INTO $1", copied), query("PRAGMA query_only = 0"),
		query("PRAGMA journal_mode = WAL"), query("PRAGMA hard_heap_limit = 1"), query("SELECT * FROM pragma_database_list"),
	} {
		wantError(t, tool, args, runtime.MarkHint, "")
	}
	if _, err := os.Stat(copied); err == nil {
		t.Error("a copy was written")
	}
}

func TestSQLiteBadFiles(t *testing.T) {
	dir := t.TempDir()
	wantError(t, open(t, sql.Config{Path: filepath.Join(dir, "typo.db")}).ListTablesTool(), `{}`, runtime.MarkPermanent, "no database file typo.db")
	if entries, _ := os.ReadDir(dir); len(entries) > 0 {
		t.Error("a file was made")
	}
	wantError(t, open(t, sql.Config{Path: "sql.go"}).ListTablesTool(), `{}`, runtime.MarkPermanent, "no SQLite database")

	path, _ := makeSQLite(t, shop+"BEGIN EXCLUSIVE")
	wantError(t, open(t, sql.Config{Path: path}).ListTablesTool(), `{}`, runtime.MarkTransient, "another program")
}

func TestPostgresDown(t *testing.T) {
	dsn := "postgres://reader:hunter2@" + servertest.Addr(servertest.Ports(t, 1)[0]) + "/shop"
	wantError(t, open(t, sql.Config{DSN: dsn}).ListTablesTool(), `{}`, runtime.MarkTransient, "cannot be reached")
}

func TestConfig(t *testing.T) {
	for _, config := range []sql.Config{
		{DBType: sql.Postgres}, {DBType: "mysql"}, {Timeout: -1}, {Path: "a.db", DSN: "host=a"},
		{DBType: sql.SQLite, DSN: "host=a"}, {DSN: "postgres://reader:hunter2/#@localhost"},
	} {
		if _, err := sql.New(config); err == nil || strings.Contains(err.Error(), "hunter") {
			t.Errorf("%+v gave %v", config, err)
		}
	}
	for name, args := range map[string]string{"sql_query": query("SELECT * FROM planets"), "sql_list_tables": `{}`, "sql_describe": `{"table": "planets"}`} {
		source, err := registry.Default.Create(registry.Env{Dir: "testdata"}, name, map[string]any{"path": "planets.db"})
		if err != nil {
			t.Fatal(err)
		}
		tools, _ := source.Tools(t.Context())
		if want(t, tools[0], args, `"name"`); tools[0].Name != name {
			t.Errorf("%s made %s", name, tools[0].Name)
		}
	}
}
