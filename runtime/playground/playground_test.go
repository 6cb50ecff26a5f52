package playground_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/spf13/cobra"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/playground"
)

func TestOnlyItsOwnPageWithTheTokenGetsIn(t *testing.T) {
	f := serve(t, playground.Screen{
		Name: "more", Files: fstest.MapFS{"screen.js": {}, "notes.txt": {}},
		API: func(s *playground.Server) http.Handler {
			return http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { s.Notify(r.URL.Path) })
		},
	})
	f.saveTools([]*runtime.Tool{echo(runtime.Tool{Name: "echo"})})
	for _, route := range []string{"GET /api/state", "GET /api/tools", "POST /api/calls", "POST /api/more/x", "POST /mcp"} {
		method, path, _ := strings.Cut(route, " ")
		for header, want := range map[[2]string]int{
			{"Authorization", ""}:             http.StatusUnauthorized,
			{"Authorization", "Bearer wrong"}: http.StatusUnauthorized,
			{"Host", "example.com"}:           http.StatusForbidden,
			{"Origin", "http://example.com"}:  http.StatusForbidden,
			{"Origin", "http://127.0.0.1"}:    http.StatusForbidden,
			{"Origin", "null"}:                http.StatusForbidden,
		} {
			if got, _, _ := f.send(method, path, `{"tool": "echo", "args": "{}"}`, header[:]...); got != want {
				t.Errorf("%s with %q: got %d, want %d", route, header, got, want)
			}
		}
	}
	f.send(http.MethodPost, "/api/more/x", "", "Origin", f.url)
	if s := request[state](f, "state", nil); len(s.Calls) != 0 || s.Topics["/x"] != 1 {
		t.Errorf("the state is %+v; want no call, and one request to the screen", s)
	}
	for path, want := range map[string]int{"/": 200, "/ui/form.js": 200, "/more/screen.js": 200, "/more/notes.txt": 404, "/ui/ui.go": 404} {
		got, _, header := f.send(http.MethodGet, path, "", "Authorization", "")
		if policy := header.Get("Content-Security-Policy"); got != want || !strings.HasPrefix(policy, "default-src 'none'") {
			t.Errorf("%s: got %d under %q, want %d", path, got, policy, want)
		}
	}
}

func TestCommandRefusesBeforeItBuilds(t *testing.T) {
	run := func(args ...string) error {
		cmd := playground.Command(func(*cobra.Command) (playground.Config, error) { return playground.Config{}, errors.New("configured") })
		cmd.SetArgs(append(args, "--no-open"))
		cmd.SilenceErrors, cmd.SilenceUsage = true, true
		return cmd.ExecuteContext(t.Context())
	}
	if err := run("--http", "0.0.0.0:0"); !strings.Contains(err.Error(), "give a loopback address") {
		t.Errorf("on every interface: %v", err)
	}
	t.Setenv("TOOLGEN_DEV_TOKEN", "short")
	if err := run(); !strings.Contains(err.Error(), "at least 26") {
		t.Errorf("with a short token: %v", err)
	}
}

type closer chan struct{}

func (closer) Tools(context.Context) ([]*runtime.Tool, error) { return nil, nil }

func (c closer) Close() error {
	close(c)
	return nil
}

func TestBuildStaysUntilReplacedAndUnused(t *testing.T) {
	f, closed := serve(t), make(closer)
	f.saveTools([]*runtime.Tool{echo(runtime.Tool{Name: "echo", Config: runtime.Config{Approval: new(true)}})}, runtime.Sources(closed))
	f.save(func(io.Writer) playground.Build {
		return playground.Build{Problems: []playground.Problem{{Position: playground.Position{File: f.file, Line: 2, Column: 5}, Message: "wrong"}}}
	})
	if lines := f.state.Problems[0].Lines; !f.state.Failed || len(lines) != 2 || lines[1].Text != "one " || lines[1].Marked != "two" {
		t.Errorf("after a bad build, the state is %+v", f.state)
	}
	f.start("echo", `{"n":9007199254740993}`)
	f.await(func(s state) bool { return len(s.Pauses) == 1 })
	f.saveTools(nil)
	select {
	case <-closed:
		t.Fatal("the build was closed while a call of its was paused")
	default:
	}
	f.answer(map[string]any{"approve": true})
	if got := f.ended(); got.JSON != `{"n":9007199254740993}` || f.state.Failed || len(f.state.Problems) > 0 {
		t.Errorf("the call is %+v, and the state %+v", got, f.state)
	}
	<-closed
}

func TestSecretsAreMaskedAndSurviveAnEdit(t *testing.T) {
	f, ran := serve(t), make(chan string, 1)
	f.save(func(output io.Writer) playground.Build {
		set, _ := runtime.NewToolset([]*runtime.Tool{runtime.NewTool(runtime.Tool{
			Name: "pay", Config: runtime.Config{Approval: new(true)},
			InputSchema:  []byte(`{"type":"object","properties":{"key":{"type":"string","writeOnly":true},"n":{"type":"integer"}}}`),
			OutputSchema: []byte(`{"type":"object","properties":{"pin":{"type":"string","writeOnly":true}}}`),
		}, nil, func(_ context.Context, args json.RawMessage) (runtime.Result, error) {
			ran <- string(args)
			fmt.Fprint(output, "using hunt")
			fmt.Fprint(output, "er22 at postgres://app:swordfish@db/shop")
			return runtime.Result{JSON: []byte(`{"pin":"open-sesame","said":"hunter22"}`)}, nil
		})})
		return playground.Build{Tools: set}
	})
	f.start("pay", `{"key":"hunter22","n":1}`)
	shown := f.answer(map[string]any{"approve": true, "args": `{"key":"***","n":2}`})
	if got := <-ran; got != `{"key":"hunter22","n":2}` {
		t.Errorf("the tool ran with %s", got)
	}
	ended := f.ended()
	_, whole, _ := f.send(http.MethodGet, "/api/calls/"+ended.ID, "")
	for _, secret := range []string{"hunter22", "swordfish", "open-sesame"} {
		if strings.Contains(shown+whole, secret) || !strings.HasPrefix(ended.Output, "using *** at postgres") {
			t.Errorf("%s is not masked in %s %s", secret, shown, whole)
		}
	}
}

func TestAttemptsAndCacheHits(t *testing.T) {
	f := serve(t)
	config := runtime.Config{Cache: new(true), RetryInterval: new(time.Nanosecond)}
	f.saveTools([]*runtime.Tool{runtime.NewTool(runtime.Tool{Name: "busy", Config: config}, nil,
		func(ctx context.Context, _ json.RawMessage) (runtime.Result, error) {
			if runtime.ContextOf(ctx).Attempt < 3 {
				return runtime.Result{}, runtime.Transient(errors.New("busy"))
			}
			return runtime.TextResult("done"), nil
		})})
	first := f.start("busy", "{}")
	f.await(func(s state) bool { return s.Calls[0].Attempts == 3 && !s.Calls[0].Cached })
	request[call](f, "calls/"+first.ID+"/again", map[string]any{})
	f.await(func(s state) bool { return len(s.Calls) == 2 && s.Calls[0].Attempts == 0 && s.Calls[0].Cached })
}

func TestOldCallsMakeRoomButNotAPausedOne(t *testing.T) {
	f := serve(t)
	f.saveTools([]*runtime.Tool{echo(runtime.Tool{Name: "gated", Config: runtime.Config{Approval: new(true)}})})
	paused := f.start("gated", "{}")
	for range 210 {
		f.start("gone", "{}")
	}
	if got := f.ended(); got.State != "unknown_tool" || len(f.state.Calls) != 200 || f.state.Calls[199].ID != paused.ID {
		t.Fatalf("the last call is %+v, of %d", got, len(f.state.Calls))
	}
	request[call](f, "calls/"+paused.ID+"/cancel", map[string]any{})
	f.await(func(s state) bool { return len(s.Pauses) == 0 && s.Calls[199].State == "cancelled" })
}
