package remote_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/registry"
)

// TestMain stands in for uvx, when it is run under that name.
func TestMain(m *testing.M) {
	if filepath.Base(os.Args[0]) != "uvx" {
		os.Exit(m.Run())
	}
	dir, _ := os.Getwd()
	if err := newServer(fmt.Sprint(os.Args[1:], " ", filepath.Base(dir), " ", os.Getenv("COLOUR"))).Run(context.Background(), &mcp.StdioTransport{}); err != nil {
		log.Fatal(err)
	}
}

// newServer returns a server with one tool, which has this description.
func newServer(description string) *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "test", Version: "1"}, nil)
	server.AddTool(&mcp.Tool{Name: "tool", Description: description, InputSchema: json.RawMessage(`{"type":"object"}`)},
		func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return &mcp.CallToolResult{}, nil
		})
	return server
}

func list(t *testing.T, dir, kind, configJSON string) ([]*runtime.Tool, error) {
	t.Helper()
	var config map[string]any
	if err := json.Unmarshal([]byte(configJSON), &config); err != nil {
		t.Fatal(err)
	}
	source, err := registry.Default.Create(registry.Env{Dir: dir}, kind, config)
	if err != nil {
		return nil, err
	}
	defer source.Close()
	return source.Tools(t.Context())
}

func TestPresetsRunUvx(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "project")
	bin := filepath.Join(dir, "bin")
	self, _ := os.Executable()
	if err := os.MkdirAll(bin, 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(self, filepath.Join(bin, "uvx")); err != nil {
		t.Skip(err)
	}
	t.Setenv("PATH", bin)
	for _, c := range []struct{ kind, config, want string }{
		{"mcp", `{"preset":"git"}`, "git__tool [mcp-server-git] project"},
		{"fetch", `{}`, "fetch__tool [mcp-server-fetch] project"},
		{"time", `{"id":"clock","cwd":"bin","env":{"COLOUR":"red"}}`, "clock__tool [mcp-server-time] bin red"},
		{"sqlite", `{}`, "sqlite__tool [--with mcp<2 mcp-server-sqlite] project"},
		{"sqlite", `{"command":["bin/uvx","--db-path","a b"],"cwd":"bin"}`, "sqlite__tool [--db-path a b] bin"},
	} {
		tools, err := list(t, dir, c.kind, c.config)
		if err != nil {
			t.Fatal(err)
		}
		if got := strings.TrimSpace(tools[0].Name + " " + tools[0].Description); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestMistakes(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	t.Setenv("GOOGLE_DRIVE_CLIENT_ID", "id")
	t.Setenv("GOOGLE_DRIVE_CLIENT_SECRET", "")
	t.Setenv("GOOGLE_DRIVE_REFRESH_TOKEN", "")
	for _, c := range []struct{ kind, config, want string }{
		{"mcp", `{}`, "id: required but missing; it goes before the name of each tool\nwant a command, a url or a preset"},
		{"mcp", `{"preset":"gti"}`, `did you mean "git"?`},
		{"mcp", `{"id":"a","command":["x"],"url":"https://a.example"}`, "not both"},
		{"mcp", `{"id":"a","url":"https://a.example","cwd":"x"}`, "cwd: is for a command"},
		{"time", `{"preset":"git"}`, "preset: unknown key"},
		{"time", `{}`, "uvx"},
		{"google_drive", `{}`, "set GOOGLE_DRIVE_CLIENT_SECRET, GOOGLE_DRIVE_REFRESH_TOKEN in the environment"},
		{"openapi", `{"id":"a","spec":"https://a.example/api.json"}`, "spec: want the path of a file"},
	} {
		if _, err := list(t, "", c.kind, c.config); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s %s: got %v, want %s", c.kind, c.config, err, c.want)
		}
	}
}

func TestGoogleRefreshesItsToken(t *testing.T) {
	var granted atomic.Int32
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the other host got a request") }))
	defer other.Close()
	server := newServer("")
	tools := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil)
	mux := http.NewServeMux()
	mux.Handle("/away", http.RedirectHandler(other.URL, http.StatusTemporaryRedirect))
	mux.HandleFunc("/mcp", func(w http.ResponseWriter, r *http.Request) {
		if !strings.HasPrefix(r.Header.Get("Authorization"), "Bearer access-") {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		tools.ServeHTTP(w, r)
	})
	mux.HandleFunc("POST /token", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		lifetime, valid := strings.CutPrefix(r.FormValue("refresh_token"), "lasts-")
		if !valid || r.FormValue("grant_type") != "refresh_token" || r.FormValue("client_id") != "id" || r.FormValue("client_secret") != "hunter2" {
			w.WriteHeader(http.StatusBadRequest)
			fmt.Fprintf(w, `{"error":"invalid_grant","error_description":%q}`, r.Form.Encode())
			return
		}
		fmt.Fprintf(w, `{"access_token":"access-%d","token_type":"Bearer","expires_in":%s}`, granted.Add(1), lifetime)
	})
	google := httptest.NewServer(mux)
	defer google.Close()

	for kind, prefix := range map[string]string{"google_drive": "GOOGLE_DRIVE_", "gmail": "GOOGLE_GMAIL_", "google_calendar": "GOOGLE_CALENDAR_"} {
		t.Setenv(prefix+"CLIENT_ID", "id")
		t.Setenv(prefix+"CLIENT_SECRET", "hunter2")
		t.Setenv(prefix+"REFRESH_TOKEN", "replaced by env")
		t.Setenv(prefix+"TOKEN_URL", google.URL+"/token")
		open := func(path, token string) ([]*runtime.Tool, error) {
			granted.Store(0)
			return list(t, "", kind, fmt.Sprintf(`{"url":%q,"env":{"%sREFRESH_TOKEN":%q}}`, google.URL+path, prefix, token))
		}
		if tools, err := open("/mcp", "lasts-3600"); err != nil || tools[0].Name != kind+"__tool" || granted.Load() != 1 {
			t.Fatalf("%s: got %v, %v after %d tokens", kind, tools, err, granted.Load())
		}
		if _, err := open("/mcp", "lasts-1"); err != nil || granted.Load() < 2 {
			t.Errorf("%s: got %v after %d short-lived tokens", kind, err, granted.Load())
		}
		if _, err := open("/mcp", "revoked"); err == nil || !strings.Contains(err.Error(), "invalid_grant") || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v", kind, err)
		}
		if _, err := open("/away", "lasts-3600"); err == nil {
			t.Errorf("%s: a redirect was followed", kind)
		}
	}
}

func TestOpenAPIGetsItsOwnToken(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		if id, secret, _ := r.BasicAuth(); r.URL.Path == "/token" && id+secret+r.FormValue("scope")+r.FormValue("audience") == "abcd" {
			fmt.Fprint(w, `{"access_token":"granted"}`)
			return
		}
		fmt.Fprint(w, r.Header.Get("Authorization") == "Bearer granted")
	}))
	defer server.Close()
	dir := t.TempDir()
	doc := "{openapi: 3.0.0, components: {securitySchemes: {app: {type: oauth2}}}, paths: {/p: {get: {}}}}"
	if err := os.WriteFile(filepath.Join(dir, "api.yaml"), []byte(doc), 0o600); err != nil {
		t.Fatal(err)
	}
	tools, err := list(t, dir, "openapi", `{"id":"a","spec":"api.yaml","base_url":"`+server.URL+`","oauth":{"app":
		{"client_id":"a","client_secret":"b","token_url":"/token","scopes":["c"],"params":{"audience":"d"}}}}`)
	if err != nil {
		t.Fatal(err)
	}
	if result, err := tools[0].Invoke(t.Context(), nil); err != nil || result.Text() != "true" {
		t.Errorf("got %s, %v", result.Text(), err)
	}
}
