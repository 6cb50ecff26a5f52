package mcptool_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/mcptool"
)

func eachGeneration(t *testing.T, test func(t *testing.T, handlerOf func(*mcp.Server) http.Handler)) {
	for name, opts := range map[string]*mcp.StreamableHTTPOptions{
		older: {}, older + "/json": {JSONResponse: true}, newer: {Stateless: true, PropagateRequestCancellation: true},
	} {
		t.Run(name, func(t *testing.T) {
			var servers []*mcp.Server
			t.Cleanup(func() {
				for _, server := range servers {
					for session := range server.Sessions() {
						session.Close()
					}
				}
			})
			test(t, func(server *mcp.Server) http.Handler {
				servers = append(servers, server)
				return mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, opts)
			})
		})
	}
}

func at(t *testing.T, handler http.Handler) mcptool.Group {
	web := httptest.NewServer(handler)
	t.Cleanup(web.Close)
	return mcptool.Group{ID: "s", URL: web.URL}
}

func TestImportOverHTTP(t *testing.T) {
	eachGeneration(t, func(t *testing.T, handlerOf func(*mcp.Server) http.Handler) {
		heard := make(chan runtime.Progress, 1)
		slow := tool("slow", func(ctx context.Context, _ json.RawMessage) (runtime.Result, error) {
			runtime.ContextOf(ctx).Progress(1, 2, "half")
			return runtime.TextResult((<-heard).Message, runtime.Media{MIMEType: "image/png", Data: []byte("i")}), nil
		})
		server := serverOf(t, toolset(tool("echo", echo), slow))
		handler := handlerOf(server)
		g := at(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("X-Key") != "k" {
				t.Errorf("a %s has no key", r.Method)
			}
			handler.ServeHTTP(w, r)
		}))
		g.Headers, g.ClientInfo = map[string]string{"X-Key": "k\n"}, mcptool.ClientInfo{Name: "mine", Version: "2"}
		set := open(t, g)
		wantIn(t, run(t.Context(), set, "s__echo", `{"id":9007199254740993}`), `{"id":9007199254740993}`)
		ctx := runtime.WithProgress(t.Context(), func(p runtime.Progress) { heard <- p })
		wantJSON(t, must(must(set.Lookup(ctx, "s__slow")).Invoke(ctx, nil)), `{"json":"half","media":[{"mime_type":"image/png","data":"aQ=="}]}`)

		before := must(set.Lookup(ctx, "s__echo"))
		mcp.AddTool(server, &mcp.Tool{Name: "client"}, func(_ context.Context, req *mcp.CallToolRequest, _ any) (*mcp.CallToolResult, any, error) {
			return nil, req.ClientInfo(), nil
		})
		for tries := 0; tries < 1000 && !strings.Contains(toolNames(ctx, set), "s__client"); tries++ {
			time.Sleep(10 * time.Millisecond)
		}
		wantIn(t, run(ctx, set, "s__client", `{}`), `"name":"mine"`, `"version":"2"`)
		if must(set.Lookup(ctx, "s__echo")) != before {
			t.Error("an unchanged tool is another pointer")
		}
	})
}

func TestImportSeesAChangeFromBeforeItListened(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server, conns := serverOf(t, toolset(tool("echo", echo))), &pipes{conns: make(chan net.Conn), closed: make(chan struct{})}
		handler, changed := mcptool.Handler(server, mcptool.HTTPConfig{AuthenticatedElsewhere: true}), make(chan struct{})
		web := &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("Mcp-Method") == "subscriptions/listen" {
				<-changed
			}
			handler.ServeHTTP(w, r)
		})}
		go web.Serve(conns) //nolint:errcheck // it ends when it is closed
		t.Cleanup(func() { web.Close() })
		set := open(t, mcptool.Group{ID: "s", URL: "http://localhost", HTTPClient: &http.Client{Transport: &http.Transport{DialContext: conns.dial}}})
		wantIn(t, toolNames(t.Context(), set), "[s__echo]")
		server.AddTool(&mcp.Tool{Name: "late", InputSchema: json.RawMessage(`{"type":"object"}`)}, nil)
		time.Sleep(time.Second) // the server has told those who listen
		close(changed)
		synctest.Wait()
		wantIn(t, toolNames(t.Context(), set), "s__late")
	})
}

func TestImportReconnectsAfterARestart(t *testing.T) {
	eachGeneration(t, func(t *testing.T, handlerOf func(*mcp.Server) http.Handler) {
		var current atomic.Value
		restart := func() { current.Store(handlerOf(serverOf(t, toolset(tool("echo", echo))))) }
		set := open(t, at(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { current.Load().(http.Handler).ServeHTTP(w, r) })))
		for i := range 3 {
			restart()
			wantIn(t, run(t.Context(), set, "s__echo", fmt.Sprintf(`{"i":%d}`, i)), fmt.Sprintf(`{"i":%d}`, i))
		}
	})
}

func TestBadHTTPAnswerFailsItsCallAloneAndIsNotResent(t *testing.T) {
	elsewhere := at(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a redirect was followed") }))
	answer := func(mediaType, body string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", mediaType)
			fmt.Fprint(w, body)
		}
	}
	faults := map[string]http.HandlerFunc{
		"json":     answer("application/json", `{"jsonrpc":`),
		"page":     answer("text/html", "<h1>Log in</h1>"),
		"event":    answer("text/event-stream", "data: {oops\n\n"),
		"cut":      func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
		"gateway":  func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) },
		"denied":   func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusForbidden) },
		"redirect": http.RedirectHandler(elsewhere.URL, http.StatusTemporaryRedirect).ServeHTTP,
	}
	eachGeneration(t, func(t *testing.T, handlerOf func(*mcp.Server) http.Handler) {
		started, proceed := make(chan struct{}), make(chan struct{})
		handler := handlerOf(serverOf(t, toolset(tool("echo", echo), tool("wait", func(context.Context, json.RawMessage) (runtime.Result, error) {
			close(started)
			<-proceed
			return runtime.TextResult("unharmed"), nil
		}))))
		var sent atomic.Int32
		g := at(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			body := must(io.ReadAll(r.Body))
			for name, fault := range faults {
				if bytes.Contains(body, []byte(`"fault":"`+name)) {
					sent.Add(1)
					fault(w, r)
					return
				}
			}
			r.Body = io.NopCloser(bytes.NewReader(body))
			handler.ServeHTTP(w, r)
		}))
		g.URL += "?key=s3cret"
		g.HTTPClient = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return nil }}
		set := open(t, g)
		var waiting sync.WaitGroup
		waiting.Go(func() { wantIn(t, run(t.Context(), set, "s__wait", `{}`), "unharmed") })
		<-started
		for name := range faults {
			got := run(t.Context(), set, "s__echo", `{"fault":"`+name+`"}`)
			if n := sent.Swap(0); n != 1 || !strings.HasPrefix(got, "[failed]") || strings.Contains(got, "s3cret") {
				t.Errorf("%s: after %d requests, got %s", name, n, got)
			}
		}
		close(proceed)
		waiting.Wait()
	})
}

func TestServerThatIsDownOrRefuses(t *testing.T) {
	var up atomic.Bool
	handler := mcptool.Handler(serverOf(t, toolset(tool("echo", echo))), mcptool.HTTPConfig{})
	set := open(t, at(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if up.Load() {
			handler.ServeHTTP(w, r)
		} else {
			w.WriteHeader(http.StatusUnauthorized)
		}
	})))
	wantIn(t, run(t.Context(), set, "s__echo", `{}`), "MCP server s: it answered 401 Unauthorized; check the credentials")
	up.Store(true)
	wantIn(t, run(t.Context(), set, "s__echo", `{"a":1}`), `{"a":1}`)
}

type silence struct{}

func (silence) RoundTrip(req *http.Request) (*http.Response, error) {
	<-req.Context().Done()
	return nil, req.Context().Err()
}

func TestServerThatNeverAnswersHoldsUpTheOthersOnlyAtFirst(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := mcptool.Group{ID: "s", URL: "http://localhost", HTTPClient: &http.Client{Transport: silence{}}}
		set := open(t, g, runtime.Sources(toolset(tool("echo", echo))))
		for _, want := range []time.Duration{30 * time.Second, 3 * time.Second, 0} {
			began := time.Now()
			wantIn(t, toolNames(t.Context(), set), "[echo]", "did not answer within 30s")
			if got := time.Since(began); got != want {
				t.Errorf("it took %v, want %v", got, want)
			}
		}
	})
}
