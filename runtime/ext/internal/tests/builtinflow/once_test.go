package builtinflow

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"sync/atomic"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/calltest"
	"github.com/toolgen-dev/toolgen/runtime/ext/registry"
)

// asksBeforeRepeating runs a node with two retries, retries the run if it fails, and reports whether that ends in the question.
func asksBeforeRepeating(t *testing.T, node flow.ToolNode) bool {
	t.Helper()
	node.ErrorHandler.MaxRetries = new(2)
	f, err := flow.New(t.Context(), flow.Definition{Name: "f", Nodes: []flow.Node{node}})
	if err != nil {
		t.Fatal(err)
	}
	engine, err := flow.Open(t.Context(), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer engine.Close()
	run, err := engine.Run(t.Context(), f, "one", nil)
	if err != nil {
		run, err = engine.Retry(t.Context(), f, "one")
	}
	return err == nil && len(run.Requests) == 1 && run.Requests[0].IsInquiry()
}

func TestAWriteThatWasSentIsNotRepeated(t *testing.T) {
	var posts atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			posts.Add(1)
		}
		switch r.URL.Path {
		case "/drop":
			panic(http.ErrAbortHandler)
		case "/half":
			w.Header().Set("Content-Length", "100")
			_, _ = io.WriteString(w, "paid")
		case "/500":
			w.WriteHeader(http.StatusInternalServerError)
		case "/moved":
			http.Redirect(w, r, "/429", http.StatusSeeOther)
		default:
			w.WriteHeader(http.StatusTooManyRequests)
		}
	}))
	defer server.Close()
	tool := calltest.Create(t, registry.Env{}, "http_request", calltest.Object{"allow_hosts": []string{server.Listener.Addr().String()}})
	for _, path := range []string{"/drop", "/half", "/500", "/moved", "/429"} {
		asks := asksBeforeRepeating(t, toolNode("a", tool, calltest.Object{"url": server.URL + path, "method": "POST"}))
		if n, refused := posts.Swap(0), path == "/429"; asks == refused || (n > 1) != refused {
			t.Errorf("%s: sent %d times; the run asks: %v", path, n, asks)
		}
	}

	own := runtime.Bind(runtime.Tool{Name: "pay", InputSchema: []byte(`{"type":"object"}`)}, runtime.Binding[struct{}]{
		Decode: func([]byte, bool) (struct{}, error) { return struct{}{}, nil },
		Run: func(context.Context, struct{}) (runtime.Result, error) {
			resp, err := server.Client().Post(server.URL+"/drop", "", nil)
			if err != nil {
				return runtime.Result{}, err
			}
			return runtime.Result{}, resp.Body.Close()
		},
	})
	if asks := asksBeforeRepeating(t, toolNode("a", own, nil)); !asks || posts.Load() != 1 {
		t.Errorf("a Go tool: sent %d times; the run asks: %v", posts.Load(), asks)
	}
}

func TestAKilledProgramIsNotRepeated(t *testing.T) {
	if _, err := exec.LookPath("/bin/sh"); err != nil {
		t.Skip(err)
	}
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "pay"), []byte("#!/bin/sh\necho paid >>log\nkill -9 $$\n"), 0o777); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir)
	tool := calltest.Create(t, registry.Env{Dir: dir}, "shell", calltest.Object{"allowed_commands": []string{"pay"}})
	asks := asksBeforeRepeating(t, toolNode("a", tool, calltest.Object{"command": "pay"}))
	if log, err := os.ReadFile(filepath.Join(dir, "log")); !asks || string(log) != "paid\n" {
		t.Errorf("the log is %q, %v; the run asks: %v", log, err, asks)
	}
}
