package mcptool_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/mcptool"
)

// A hearer collects a client's notifications.
type hearer struct {
	mu    sync.Mutex
	heard []string
}

func (h *hearer) add(what string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.heard = append(h.heard, what)
}

func (h *hearer) options() *mcp.ClientOptions {
	return &mcp.ClientOptions{
		ResourceUpdatedHandler:     func(_ context.Context, r *mcp.ResourceUpdatedNotificationRequest) { h.add(r.Params.URI) },
		ToolListChangedHandler:     func(context.Context, *mcp.ToolListChangedRequest) { h.add("tools") },
		ResourceListChangedHandler: func(context.Context, *mcp.ResourceListChangedRequest) { h.add("resources") },
		PromptListChangedHandler:   func(context.Context, *mcp.PromptListChangedRequest) { h.add("prompts") },
	}
}

// want checks what has come since the last check, once all is still.
func (h *hearer) want(t *testing.T, want ...string) {
	t.Helper()
	synctest.Wait()
	h.mu.Lock()
	defer h.mu.Unlock()
	if slices.Sort(h.heard); !slices.Equal(h.heard, want) {
		t.Errorf("heard %q, want %q", h.heard, want)
	}
	h.heard = nil
}

// subscribeIn connects a client in a scope, and subscribes it to n://note/1.
func subscribeIn(t *testing.T, scope string, server *mcp.Server, version string) (*hearer, *mcp.ClientSession) {
	in, requests := io.Pipe()
	responses, out := io.Pipe()
	go mcptool.ServeStdio(runtime.WithScope(context.Background(), scope), server, in, out) //nolint:errcheck // the test judges by what the client hears
	h := new(hearer)
	session := connect(t, &mcp.IOTransport{Reader: responses, Writer: requests}, version, h.options())
	if err := session.Subscribe(t.Context(), &mcp.SubscribeParams{URI: "n://note/1"}); err != nil {
		t.Fatal(err)
	}
	h.want(t)
	return h, session
}

func TestTenantsWhoShareAURIHearOnlyOfTheirOwnChanges(t *testing.T) {
	const uri = "n://note/1"
	for _, version := range []string{older, newer} {
		synctest.Test(t, func(t *testing.T) {
			var texts sync.Map // by tenant
			server := serverOf(t, toolset(resource("note", "n://note/{id}", func(ctx context.Context, _ json.RawMessage) (runtime.Result, error) {
				text, _ := texts.Load(runtime.ScopeOf(ctx))
				return runtime.TextResult(fmt.Sprint(text)), nil
			})))
			acme, _ := subscribeIn(t, "acme", server, version)
			beta, _ := subscribeIn(t, "beta", server, version)

			runtime.ResourceChanged(runtime.WithScope(t.Context(), "acme"), uri)
			acme.want(t, uri)
			beta.want(t)

			texts.Store("beta", "new")
			runtime.ResourceChanged(t.Context(), uri)
			beta.want(t)
			runtime.SharedResourceChanged(uri)
			acme.want(t)
			beta.want(t, uri)

			texts.Store("acme", "newer")
			texts.Store("beta", "newer")
			runtime.SharedResourceChanged(uri)
			acme.want(t, uri)
			beta.want(t, uri)
		})
	}
}

func TestChangesReachOnlyThoseWhoMayRead(t *testing.T) {
	for _, version := range []string{older, newer} {
		synctest.Test(t, func(t *testing.T) {
			var deleted, locked atomic.Bool
			note := resource("note", "n://note/{id}", func(ctx context.Context, _ json.RawMessage) (runtime.Result, error) {
				if deleted.Load() || runtime.ScopeOf(ctx) != "owner" {
					return runtime.Result{}, runtime.ErrNotFound
				}
				return runtime.TextResult("text"), nil
			})
			note.Config.Guard = func(context.Context, runtime.Call) error {
				if locked.Load() {
					return errors.New("locked")
				}
				return nil
			}
			server := serverOf(t, toolset(note, prompt("review", echo)))
			owner, session := subscribeIn(t, "owner", server, version)
			stranger, _ := subscribeIn(t, "stranger", server, version)
			change := func(want ...string) {
				t.Helper()
				runtime.ResourceChanged(runtime.WithScope(t.Context(), "owner"), "n://note/1")
				runtime.ResourceChanged(runtime.WithScope(t.Context(), "owner"), "n://note/2")
				runtime.ResourceChanged(runtime.WithScope(t.Context(), "stranger"), "n://note/1")
				owner.want(t, want...)
				stranger.want(t)
			}
			change("n://note/1")
			deleted.Store(true)
			change("n://note/1")
			change()
			deleted.Store(false)
			change("n://note/1")
			locked.Store(true)
			change()
			locked.Store(false)
			if err := session.Unsubscribe(t.Context(), &mcp.UnsubscribeParams{URI: "n://note/1"}); err != nil {
				t.Fatal(err)
			}
			synctest.Wait()
			change()
			runtime.ListsChanged()
			owner.want(t, "prompts", "resources", "tools")
		})
	}
}

func TestChangesArriveOverEachTransport(t *testing.T) {
	eachWay(t, func(t *testing.T, w way) {
		ctx, heard := context.WithCancel(t.Context())
		defer heard()
		var ticks atomic.Int64
		clock := resource("clock", "n://clock", func(context.Context, json.RawMessage) (runtime.Result, error) {
			return runtime.TextResult(fmt.Sprint(ticks.Add(1))), nil
		})
		session := w.connect(t, serverOf(t, toolset(clock)), &mcp.ClientOptions{
			ResourceUpdatedHandler: func(context.Context, *mcp.ResourceUpdatedNotificationRequest) { heard() },
		})
		if err := session.Subscribe(t.Context(), &mcp.SubscribeParams{URI: "n://clock"}); err != nil {
			t.Fatal(err)
		}
		for tries := 0; ctx.Err() == nil; tries++ { // the client opens its stream when it pleases
			if tries == 10_000 {
				t.Fatal("no notification came")
			}
			runtime.SharedResourceChanged("n://clock")
			read(t, session, "n://clock")
		}
	})
}

func TestSubscriptionsGoByTheToken(t *testing.T) {
	for _, version := range []string{older, newer} {
		synctest.Test(t, func(t *testing.T) {
			payroll := resource("payroll", "n://payroll", saying("sums"))
			payroll.Config.Requires = []string{"pay:read"}
			server, conns := serverOf(t, toolset(payroll)), &pipes{conns: make(chan net.Conn), closed: make(chan struct{})}
			var scopes atomic.Value
			web := &http.Server{Handler: mcptool.Handler(server, mcptool.HTTPConfig{
				Verify: func(context.Context, string, *http.Request) (*auth.TokenInfo, error) {
					return &auth.TokenInfo{UserID: "u", Scopes: []string{scopes.Load().(string)}, Expiration: time.Now().Add(time.Minute)}, nil
				},
			})}
			go web.Serve(conns) //nolint:errcheck // it ends when it is closed
			t.Cleanup(func() {
				web.Close()
				closeSessions(server)
			})
			subscribe := func(scope string) (*hearer, *mcp.ClientSession) {
				scopes.Store(scope)
				h, client := new(hearer), &http.Client{Transport: tokenOver{&http.Transport{DialContext: conns.dial}}}
				session := connect(t, &mcp.StreamableClientTransport{Endpoint: "http://localhost", HTTPClient: client}, version, h.options())
				err := session.Subscribe(t.Context(), &mcp.SubscribeParams{URI: "n://payroll"})
				if version == older && (err == nil) != (scope == "pay:read") { // a stateless client learns it from the acknowledgement
					t.Errorf("subscribing with %s gave %v", scope, err)
				}
				h.want(t)
				return h, session
			}
			outsider, _ := subscribe("other")
			clerk, session := subscribe("pay:read")
			runtime.ResourceChanged(runtime.WithScope(t.Context(), "u"), "n://payroll")
			clerk.want(t, "n://payroll")
			outsider.want(t)

			time.Sleep(time.Minute + time.Millisecond) // the token expires, and the stream ends
			runtime.ResourceChanged(runtime.WithScope(t.Context(), "u"), "n://payroll")
			if clerk.want(t); version == newer {
				return
			}
			time.Sleep(10 * time.Second) // the client opens another, with a fresh token
			names(t, session)
			clerk.want(t, "n://payroll")
			time.Sleep(70 * time.Second) // and once more, but sends no message
			runtime.ResourceChanged(runtime.WithScope(t.Context(), "u"), "n://payroll")
			clerk.want(t, "n://payroll")
			scopes.Store("other")
			names(t, session)
			runtime.ResourceChanged(runtime.WithScope(t.Context(), "u"), "n://payroll")
			clerk.want(t)
		})
	}
}

type tokenOver struct{ http.RoundTripper }

func (o tokenOver) RoundTrip(req *http.Request) (*http.Response, error) {
	req = req.Clone(req.Context())
	req.Header.Set("Authorization", "Bearer token")
	return o.RoundTripper.RoundTrip(req)
}
