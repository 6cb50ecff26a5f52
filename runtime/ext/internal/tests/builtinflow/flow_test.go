package builtinflow

import (
	stdsql "database/sql"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime"
	_ "github.com/toolgen-dev/toolgen/runtime/ext/builtin"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/calltest"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/servicetest"
	"github.com/toolgen-dev/toolgen/runtime/ext/registry"
)

// runFlow returns the value of an expression after the nodes, or the run's error.
func runFlow(t *testing.T, expression string, nodes ...flow.Node) string {
	t.Helper()
	f, err := flow.New(t.Context(), flow.Definition{Name: "f", Nodes: nodes, OutputMap: []flow.Assignment{{Target: "x", Expression: expression}}})
	if err != nil {
		t.Fatal(err)
	}
	engine, err := flow.Open(t.Context(), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer engine.Close()
	run, err := engine.Run(t.Context(), f, "", nil)
	if err != nil {
		return err.Error()
	}
	return strings.TrimSuffix(strings.TrimPrefix(string(run.Output), `{"x":`), "}")
}

func toolNode(name string, tool *runtime.Tool, args calltest.Object) flow.ToolNode {
	node := flow.ToolNode{Name: name, Tool: tool}
	for key, value := range args {
		node.InputMap = append(node.InputMap, flow.Assignment{Target: key, Value: value})
	}
	return node
}

// longAnswers stands in for a web site, a bucket, GitHub and GitLab.
func longAnswers(t *testing.T) *httptest.Server {
	text := func(content string) http.HandlerFunc {
		return servicetest.Answer(http.StatusOK, content, "Content-Type", "text/plain", "Last-Modified", "Mon, 02 Jan 2006 15:04:05 GMT")
	}
	list := func(item string) http.HandlerFunc { return text("[" + strings.Repeat(item+",", 249) + item + "]") }
	diff := strings.Repeat("+", 1000)
	mux := http.NewServeMux()
	mux.Handle("/notes/long", text(strings.Repeat("x", 300_000)))
	mux.Handle("/notes/huge", text(strings.Repeat("x", 16<<20+1)))
	mux.Handle("/notes/{$}", text("<ListBucketResult>"+strings.Repeat("<Contents><Key>k</Key></Contents>", 250)+"</ListBucketResult>"))
	mux.Handle("/notes/stray", text("caf\xe9"))
	mux.Handle("/binary", text("\x00\x01"))
	mux.Handle("/broken", servicetest.Answer(http.StatusInternalServerError, "disk full"))
	mux.Handle("/api/v3/repos/a/b/pulls", list(`{"number":1}`))
	mux.Handle("/api/v3/repos/a/b/pulls/{n}", text(`{"body":"`+strings.Repeat("x", 9000)+`"}`))
	mux.Handle("/api/v3/repos/a/b/pulls/1/files", list(`{"filename":"f","patch":"`+diff+`"}`))
	mux.Handle("/api/v3/repos/a/b/pulls/2/files", list(`{"filename":"big.json","changes":90000}`))
	mux.Handle("/api/v4/projects/1/merge_requests", list(`{"iid":1}`))
	mux.Handle("/api/v4/projects/1/merge_requests/1", text(`{"iid":1}`))
	mux.Handle("/api/v4/projects/1/merge_requests/1/diffs", list(`{"new_path":"f","diff":"`+diff+`"}`))
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return server
}

func TestAFlowGetsAllOrFails(t *testing.T) {
	type args = calltest.Object
	server, env := longAnswers(t), registry.Env{Dir: t.TempDir()}
	db, err := stdsql.Open("sqlite", filepath.Join(env.Dir, "data.db"))
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	if _, err := db.Exec(`CREATE TABLE t (n)`); err != nil {
		t.Fatal(err)
	}
	rows := func(n int, value string) string {
		return fmt.Sprintf(`WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT %d) SELECT %s FROM n`, n, value)
	}
	configs := map[string]args{
		"http": {"allow_hosts": []string{server.Listener.Addr().String()}}, "fetch": {"allow_hosts": []string{server.Listener.Addr().String()}},
		"github": {"token": servicetest.Token, "url": server.URL + "/api/v3"}, "gitlab": {"token": servicetest.Token, "url": server.URL},
		"s3": {"bucket": "notes", "region": "us-east-1", "endpoint_url": server.URL},
	}
	for _, c := range []struct {
		tool         string
		args         args
		length, want string // the part of the output to measure; its length, or a part of the error
	}{
		{"sql_query", args{"query": rows(2500, "i")}, ".rows", "2500"},
		{"sql_query", args{"query": rows(2500, "i"), "limit": 100}, ".rows", "100"},
		{"sql_query", args{"query": rows(1, "hex(zeroblob(50000))")}, ".rows[0][0]", "100000"},
		{"sql_query", args{"query": rows(100_001, "i")}, ".rows", "more rows than the limit of 100000"},
		{"sql_query", args{"query": rows(20, "hex(zeroblob(500000))"), "limit": 20}, ".rows", "limit of 16 MiB"},
		{"http_request", args{"url": server.URL + "/notes/long"}, ".body", "300000"},
		{"http_request", args{"url": server.URL + "/notes/long", "max_chars": 5}, ".body", "5"},
		{"http_request", args{"url": server.URL + "/notes/huge"}, ".body", "limit of 16 MiB"},
		{"http_request", args{"url": server.URL + "/binary"}, ".body", "the body is binary"},
		{"http_request", args{"url": server.URL + "/broken"}, ".body", `answered 500 Internal Server Error: "disk full"`},
		{"fetch_url", args{"url": server.URL + "/notes/long"}, ".content", "300000"},
		{"fetch_url", args{"url": server.URL + "/notes/huge"}, ".content", "limit of 5 MiB"},
		{"s3_get", args{"key": "long"}, ".content", "300000"},
		{"s3_get", args{"key": "huge"}, ".content", "limit of 16 MiB"},
		{"s3_get", args{"key": "stray"}, ".content", "not valid UTF-8"},
		{"http_request", args{"url": server.URL + "/notes/stray"}, ".body", "not valid UTF-8"},
		{"s3_list", nil, ".objects", "250"},
		{"s3_list", args{"limit": 5}, ".objects", "5"},
		{"github_list_open_prs", args{"repo": "a/b"}, ".pull_requests", "250"},
		{"github_get_pr_changes", args{"repo": "a/b", "number": 1}, ".files", "250"},
		{"github_get_pr_changes", args{"repo": "a/b", "number": 1, "limit": 5}, ".description", "9000"},
		{"github_get_pr_changes", args{"repo": "a/b", "number": 2}, ".files", "the diff of big.json is too large"},
		{"gitlab_list_open_mrs", args{"project": "1"}, ".merge_requests", "250"},
		{"gitlab_get_mr_changes", args{"project": "1", "iid": 1}, ".files", "250"},
		{"python_eval", args{"expression": `"x" * 95000`}, "", "95002"},
	} {
		family, _, _ := strings.Cut(c.tool, "_")
		got := runFlow(t, "len(flow.a.output"+c.length+")", toolNode("a", calltest.Create(t, env, c.tool, configs[family]), c.args))
		if isLength := json.Valid([]byte(c.want)); got != c.want && (isLength || !strings.Contains(got, c.want)) {
			t.Errorf("%s %v: got %.300s, want %s", c.tool, c.args, got, c.want)
		}
	}
}

func TestARequestIsNotFilledFromTheResponseBefore(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); len(body) > 0 || r.Header.Get("Set-Cookie") != "" {
			t.Errorf("%s got %q with %v", r.URL, body, r.Header)
		}
		http.SetCookie(w, &http.Cookie{Name: "session", Value: "private"})
		http.Error(w, "private", http.StatusNotFound)
	}))
	defer server.Close()
	tool := calltest.Create(t, registry.Env{}, "http_request", calltest.Object{"allow_hosts": []string{server.Listener.Addr().String()}})
	first, second := toolNode("a", tool, calltest.Object{"url": server.URL + "/a"}), toolNode("b", tool, calltest.Object{"url": server.URL + "/b"})
	first.AnyStatus, second.AnyStatus = true, true
	if got := runFlow(t, "flow.b.output.status", first, second); got != "404" {
		t.Errorf("got %s", got)
	}
	if got := runFlow(t, "flow.a.output.headers", first); !strings.Contains(got, "session=private") {
		t.Errorf("a node did not get the cookie: %s", got)
	}
}

func TestALockThatIsTakenFailsTheNode(t *testing.T) {
	tool, args := calltest.Create(t, registry.Env{Dir: t.TempDir()}, "lock", nil), calltest.Object{"action": "acquire", "key": "k"}
	if got := runFlow(t, "flow.b.output.acquired", toolNode("a", tool, args), toolNode("b", tool, args)); !strings.Contains(got, `node b: `) || !strings.Contains(got, `someone else holds "k"`) {
		t.Errorf("got %s", got)
	}
}

func TestAFlowGetsNoGuessedText(t *testing.T) {
	env := registry.Env{Dir: t.TempDir()}
	for name, args := range map[string]calltest.Object{"read_file": {"path": "t"}, "csv_query": {"path": "t", "action": "read"}} {
		tool := calltest.Create(t, env, name, nil)
		for _, c := range []struct {
			content, want string
			assumed       bool
		}{
			{"é\n\xe9", "a byte is stray", false},
			{"\xe9\né", "UTF-8 with a stray byte", false},
			{"a\n\x93\xfa\x96\x7b", "another encoding", false},
			{"a\nM\xfcller", "Müller", true},
		} {
			if err := os.WriteFile(filepath.Join(env.Dir, "t"), []byte(c.content), 0o666); err != nil {
				t.Fatal(err)
			}
			args["windows_1252"] = c.assumed
			if got := runFlow(t, "flow.a.output", toolNode("a", tool, args)); !strings.Contains(got, c.want) || json.Valid([]byte(got)) != c.assumed {
				t.Errorf("%s of %q: got %s, want %q", name, c.content, got, c.want)
			}
		}
	}
}
