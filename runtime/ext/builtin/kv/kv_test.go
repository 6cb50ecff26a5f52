package kv_test

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime"
	_ "github.com/toolgen-dev/toolgen/runtime/ext/builtin/kv"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/calltest"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/sqlite"
	"github.com/toolgen-dev/toolgen/runtime/ext/registry"
	"github.com/toolgen-dev/toolgen/runtime/tooltest"
)

func open(t *testing.T, dir string, config map[string]any) *runtime.Tool {
	t.Helper()
	return calltest.Create(t, registry.Env{Dir: dir}, "kv_store", config)
}

func want(t *testing.T, tool *runtime.Tool, args, want string) {
	t.Helper()
	wantFor(t, runtime.Local, tool, args, want)
}

func wantFor(t *testing.T, scope string, tool *runtime.Tool, args, want string) {
	t.Helper()
	if got := tooltest.Call[runtime.Result](t, tool, args, tooltest.Scope(scope)).Text(); got != want {
		t.Errorf("%s gave %.200s, want %.200s", args, got, want)
	}
}

func TestActions(t *testing.T) {
	dir := t.TempDir()
	tool := open(t, dir, nil)
	if entries, _ := os.ReadDir(dir); len(entries) > 0 {
		t.Error("the file was made before its first use")
	}
	for _, step := range [][2]string{
		{`{"action":"list"}`, `{"keys":[]}`},
		{`{"action":"get","key":"a"}`, `{"found":false}`},
		{`{"action":"set","key":"a","value":1}`, `{"ok":true}`},
		{`{"action":"set","key":"a","value":{"z":9007199254740993,"a":"<é>"}}`, `{"ok":true}`},
		{`{"action":"get","key":"a"}`, `{"found":true,"value":{"z":9007199254740993,"a":"<é>"}}`},
		{`{"action":"set","key":"a%'😀","value":"007"}`, `{"ok":true}`},
		{`{"action":"get","key":"a%'😀"}`, `{"found":true,"value":"007"}`},
		{`{"action":"set","key":"A","value":false}`, `{"ok":true}`},
		{`{"action":"list"}`, `{"keys":["A","a","a%'😀"]}`},
		{`{"action":"list","key":"a%"}`, `{"keys":["a%'😀"]}`},
		{`{"action":"delete","key":"a"}`, `{"found":true}`},
		{`{"action":"delete","key":"a"}`, `{"found":false}`},
	} {
		want(t, tool, step[0], step[1])
	}
	want(t, open(t, dir, map[string]any{"path": ".toolrun/kv.db"}), `{"action":"get","key":"A"}`, `{"found":true,"value":false}`)
}

func TestMistakes(t *testing.T) {
	tool := open(t, t.TempDir(), nil)
	for args, want := range map[string]string{
		`{"action":"get"}`:                        "needs a key",
		`{"action":"set","key":"a"}`:              "needs a value",
		`{"action":"set","key":"a","value":null}`: "other than null",
		`{"action":"set","key":"a","value":"` + strings.Repeat("x", 1<<20) + `"}`: "the limit is",
	} {
		if err := tooltest.Fail(t, runtime.Failed, tool, args); !strings.Contains(err.Error(), want) || runtime.MarkOf(err) != runtime.MarkHint {
			t.Errorf("got %v, want a hint with %q", err, want)
		}
	}
}

func TestLongListSaysThatItIsCut(t *testing.T) {
	dir := t.TempDir()
	tool := open(t, dir, map[string]any{"path": "kv.db"})
	want(t, tool, `{"action":"list"}`, `{"keys":[]}`)
	db, err := sqlite.Open(t.Context(), filepath.Join(dir, "kv.db"), "filler",
		`WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 1001) INSERT INTO kv_values SELECT '', i, i FROM n`)
	if err != nil {
		t.Fatal(err)
	}
	db.Close()
	got := tooltest.Call[struct {
		Keys      []string
		Truncated bool
	}](t, tool, `{"action":"list"}`, tooltest.Scope(runtime.Local))
	if len(got.Keys) != 1000 || !got.Truncated {
		t.Errorf("%d keys, truncated: %v", len(got.Keys), got.Truncated)
	}
}

func TestForeignFileIsLeftAlone(t *testing.T) {
	path, content := filepath.Join(t.TempDir(), "kv.json"), `{"cart": ["tea", "milk"]}`
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	err := tooltest.Fail(t, runtime.Failed, open(t, "", map[string]any{"path": path}), `{"action":"set","key":"a","value":1}`, tooltest.Scope("ada"))
	if after, _ := os.ReadFile(path); string(after) != content || !strings.Contains(err.Error(), "no SQLite database") {
		t.Errorf("got %v, and the file holds %q", err, after)
	}
}

func TestOpensVersion1(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata")); err != nil {
		t.Fatal(err)
	}
	config := map[string]any{"path": "v1.db"}
	tool := open(t, dir, config)
	want(t, tool, `{"action":"list"}`, `{"keys":["cart","größe/😀"]}`)
	want(t, tool, `{"action":"get","key":"cart"}`, `{"found":true,"value":["tea","milk"]}`)
	want(t, tool, `{"action":"get","key":"größe/😀"}`, `{"found":true,"value":{"z":9007199254740993,"a":"é"}}`)
	want(t, tool, `{"action":"set","key":"cart","value":[]}`, `{"ok":true}`)
	wantFor(t, "ada", tool, `{"action":"list"}`, `{"keys":[]}`)
	wantFor(t, "ada", open(t, dir, map[string]any{"path": "v1.db", "shared": true}), `{"action":"list"}`, `{"keys":["cart","größe/😀"]}`)

	calltest.RaiseVersion(t, filepath.Join(dir, "v1.db"))
	_ = calltest.Fail(t, open(t, dir, config), calltest.Object{"action": "list"}, "", "a later release wrote its key-value store")
}

func TestOpensVersion2(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata")); err != nil {
		t.Fatal(err)
	}
	tool := open(t, dir, map[string]any{"path": "v2.db"})
	want(t, tool, `{"action":"get","key":"cart"}`, `{"found":true,"value":["tea","milk"]}`)
	wantFor(t, "user-é", tool, `{"action":"get","key":"cart"}`, `{"found":true,"value":["rice"]}`)
}

func TestEachUserHasTheirOwnKeys(t *testing.T) {
	dir := t.TempDir()
	tool := open(t, dir, nil)
	wantFor(t, "ada", tool, `{"action":"set","key":"a","value":1}`, `{"ok":true}`)
	wantFor(t, "bob", tool, `{"action":"list"}`, `{"keys":[]}`)
	wantFor(t, "bob", tool, `{"action":"get","key":"a"}`, `{"found":false}`)
	wantFor(t, "bob", tool, `{"action":"delete","key":"a"}`, `{"found":false}`)
	wantFor(t, "bob", tool, `{"action":"set","key":"a","value":2}`, `{"ok":true}`)
	wantFor(t, "ada", tool, `{"action":"get","key":"a"}`, `{"found":true,"value":1}`)

	shared := open(t, dir, map[string]any{"shared": true})
	wantFor(t, "bob", shared, `{"action":"set","key":"b","value":3}`, `{"ok":true}`)
	for _, stranger := range []string{"", runtime.Anonymous + "mcp-session:1"} {
		if _, err := tool.Invoke(runtime.WithScope(t.Context(), stranger), []byte(`{"action":"list"}`)); !errors.Is(err, runtime.ErrNoOwner) {
			t.Errorf("in the scope %q: %v", stranger, err)
		}
		wantFor(t, stranger, shared, `{"action":"list"}`, `{"keys":["b"]}`)
	}
}

// Two processes write to one file until they are killed. Each prints a key once it is stored.
func TestKilledWritersLoseNothing(t *testing.T) {
	value := `"` + strings.Repeat("x", 50_000) + `"`
	if dir := os.Getenv("KV_WRITER_DIR"); dir != "" {
		for tool, i := open(t, dir, nil), 0; ; i++ {
			key := fmt.Sprint(os.Getpid(), "-", i)
			want(t, tool, `{"action":"set","key":"`+key+`","value":`+value+`}`, `{"ok":true}`)
			fmt.Println(key)
		}
	}
	dir, stored := t.TempDir(), make(chan []string)
	for range 2 {
		writer := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		writer.Env = append(os.Environ(), "KV_WRITER_DIR="+dir)
		output, _ := writer.StdoutPipe()
		if err := writer.Start(); err != nil {
			t.Fatal(err)
		}
		go func() {
			var keys []string
			for lines := bufio.NewScanner(output); lines.Scan(); {
				if keys = append(keys, lines.Text()); len(keys) == 10 {
					_ = writer.Process.Kill()
				}
			}
			_ = writer.Wait()
			stored <- keys
		}()
	}
	keys, tool := append(<-stored, <-stored...), open(t, dir, nil)
	if len(keys) < 20 {
		t.Fatalf("the writers ended early: %q", keys)
	}
	for _, key := range keys {
		want(t, tool, `{"action":"get","key":"`+key+`"}`, `{"found":true,"value":`+value+`}`)
	}
}
