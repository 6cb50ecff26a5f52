package mcptool_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/mcptool"
)

// shop has a tool for anyone, and one in a nested toolset that needs two permissions.
func shop(t *testing.T) *mcp.Server {
	t.Helper()
	describe := func(ctx context.Context, _ json.RawMessage) (runtime.Result, error) {
		c := runtime.CallerOf(ctx)
		return runtime.TextResult(fmt.Sprint(runtime.ScopeOf(ctx), " ", c.Subject, " ", c.Permissions, " ", c.Claims["org"])), nil
	}
	refund := tool("refund", describe)
	refund.Config.Requires = []string{"orders:write", "orders:read"}
	return serverOf(t, must(runtime.NewToolset([]*runtime.Tool{tool("me", describe)}, runtime.Sources(toolset(refund)))))
}

func TestCallersSeeAndRunOnlyTheirOwnTools(t *testing.T) {
	f := newFakeIssuer()
	url := listen(t, shop(t), f.config(""))
	for _, version := range []string{older, newer} {
		ann := connect(t, bearer(f.token(claims{"scope": "orders:read orders:write", "org": "acme"})).to(url), version, nil)
		bob := connect(t, bearer(f.token(claims{"sub": "bob", "scope": "orders:read *", "operator": true})).to(url), version, nil)
		wantJSON(t, []string{names(t, ann), names(t, bob)}, `["me refund", "me"]`)
		wantJSON(t, said(call(t, ann, "refund", "{}")), `"https://id.test#ann ann [orders:read orders:write] acme"`)
	}
}

func TestALackingCallerIsChallenged(t *testing.T) {
	const (
		challenge = `Bearer error="insufficient_scope", scope="orders:read orders:write", ` +
			`resource_metadata="https://shop.test/.well-known/oauth-protected-resource/mcp"`
		refund = `{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"refund"}}`
	)
	f := newFakeIssuer()
	weak := f.token(claims{"scope": "orders:read"})
	if got := callAs(mcptool.Handler(shop(t), f.config("")), weak, "refund"); got.Code != 403 || got.Header().Get("WWW-Authenticate") != challenge {
		t.Errorf("got %d with %v", got.Code, got.Header())
	}

	url := listen(t, shop(t), f.config(""))
	_, opened := post(t, url, initialize, "Authorization: Bearer "+weak)
	for _, c := range []struct {
		token, challenge string
		status           int
	}{
		{weak, challenge, 403},
		{f.token(claims{"scope": "orders:read orders:write"}), "", 200},
		{weak, challenge, 403}, // each request has its own token's permissions
		{f.token(claims{"sub": "bob", "scope": "orders:read orders:write"}), "", 403}, // the session is Ann's
	} {
		status, answer := post(t, url, refund, "Authorization: Bearer "+c.token, "Mcp-Protocol-Version: "+older, "Mcp-Session-Id: "+opened.Get("Mcp-Session-Id"))
		if status != c.status || answer.Get("WWW-Authenticate") != c.challenge {
			t.Errorf("got %d with %v, want %d with %q", status, answer, c.status, c.challenge)
		}
	}
}

func TestPermissionsComeFromTheNamedClaim(t *testing.T) {
	f, both := newFakeIssuer(), []string{"orders:read", "orders:write"}
	for claim, given := range map[string]claims{"realm.roles": {"realm": claims{"roles": both}}, "https://shop.test/roles": {"https://shop.test/roles": both}} {
		handler := mcptool.Handler(shop(t), f.config(claim))
		wantJSON(t, []int{callAs(handler, f.token(given), "refund").Code, callAs(handler, f.token(claims{"scope": both}), "refund").Code}, "[200, 403]")
	}
}

func TestMetadataNamesTheIssuerAndTheScopes(t *testing.T) {
	w := httptest.NewRecorder()
	mcptool.Handler(shop(t), newFakeIssuer().config("")).ServeHTTP(w, httptest.NewRequest(http.MethodGet, "/.well-known/oauth-protected-resource/mcp", nil))
	wantJSON(t, json.RawMessage(w.Body.Bytes()), `{"resource": "https://shop.test/mcp", "authorization_servers": ["https://id.test"],
		"scopes_supported": ["orders:read", "orders:write"], "bearer_methods_supported": ["header"]}`)
}

func TestAHostGivesPermissionsButNeverTheOperators(t *testing.T) {
	both := []string{"orders:read", "orders:write"}
	behind := func(caller runtime.Caller) string {
		url := listenBehind(t, shop(t), mcptool.HTTPConfig{}, func(r *http.Request) context.Context { return runtime.WithCaller(r.Context(), caller) })
		return names(t, connect(t, bearer("unchecked").to(url), older, nil))
	}
	wantJSON(t, []string{behind(runtime.Caller{Subject: "ann", Permissions: both}), behind(runtime.Caller{Operator: true})}, `["me refund", "me"]`)

	verify := func(_ context.Context, token string, _ *http.Request) (*auth.TokenInfo, error) {
		return &auth.TokenInfo{UserID: "ann", Scopes: both, Extra: claims{"org": token}}, nil
	}
	wantIn(t, callAs(mcptool.Handler(shop(t), mcptool.HTTPConfig{Verify: verify}), "secret", "refund").Body.String(), "ann ann [orders:read orders:write] \\u003cnil")
}

func TestEachCallerHasARateLimit(t *testing.T) {
	withIssuer(t, func(t *testing.T, f *fakeIssuer, want func(int, string, string) http.Header) {
		ann := f.token(nil)
		for range 600 {
			want(200, "within the default", ann)
		}
		wantJSON(t, want(429, "with a new token", f.token(nil)).Get("Retry-After"), `"1"`)
		want(200, "another caller", f.token(claims{"sub": "bob"}))
		time.Sleep(time.Second)
		want(200, "later", ann)
	})
}

func TestABatchDoesNotEscapeTheRateLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server := shop(t)
		defer closeSessions(server)
		handler := mcptool.Handler(server, mcptool.HTTPConfig{AuthenticatedElsewhere: true, RateLimit: 3})
		send := func(session, body string) *httptest.ResponseRecorder {
			r := httptest.NewRequest(http.MethodPost, audience, strings.NewReader(body))
			r.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"*/*"}, "Mcp-Session-Id": {session}}
			return answerOf(handler, r)
		}
		var batch []string
		for id := range 5 {
			batch = append(batch, fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":"me"}}`, id+2))
		}
		session := send("", strings.Replace(initialize, older, "2025-03-26", 1)).Header().Get("Mcp-Session-Id")
		if got := send(session, "["+strings.Join(batch, ",")+"]").Body.String(); strings.Count(got, "3 requests a minute") != 3 {
			t.Errorf("want two calls run and three refused, got %s", got)
		}
	})
}

func TestLogCallsWritesALineForEachCall(t *testing.T) {
	var log strings.Builder
	f, server := newFakeIssuer(), shop(t)
	server.AddReceivingMiddleware(mcptool.LogCalls(slog.New(slog.NewTextHandler(&log, nil))))
	handler, token := mcptool.Handler(server, f.config("")), f.token(nil)
	callAs(handler, token, "me")
	callAs(handler, token, "refund")
	wantIn(t, log.String(), "tool=me caller=ann outcome=ok duration=", "tool=refund caller=ann outcome=error", "lacks the permission")
	if strings.Count(log.String(), "\n") != 2 || strings.Contains(log.String(), token) {
		t.Errorf("the log is %s", &log)
	}
}

func TestATaskIsChallengedAsItsCallIs(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		slow := tool("slow", sleep)
		slow.Config.Requires = []string{"reports"}
		f := newFakeIssuer()
		handler := mcptool.Handler(serverOf(t, toolset(slow)), f.config(""))
		send := func(scope, method, key, name string) *httptest.ResponseRecorder {
			r := httptest.NewRequest(http.MethodPost, audience, strings.NewReader(taskMessage(newer, method, `"`+key+`":"`+name+`"`)))
			r.Header.Set("Authorization", "Bearer "+f.token(claims{"scope": scope}))
			r.Header.Set("Content-Type", "application/json")
			r.Header.Set("Accept", "application/json, text/event-stream")
			r.Header.Set("Mcp-Protocol-Version", newer)
			r.Header.Set("Mcp-Method", method)
			r.Header.Set("Mcp-Name", name)
			return answerOf(handler, r)
		}
		id := stringAt("taskId", send("reports", "tools/call", "name", "slow").Body.String())
		time.Sleep(time.Minute)
		wantIn(t, send("", "tasks/get", "taskId", id).Header().Get("WWW-Authenticate"), "insufficient_scope", `scope="reports"`)
		wantIn(t, send("reports", "tasks/get", "taskId", id).Body, "slept")
	})
}

func TestResourcesAndPromptsAreChallengedAsToolsAre(t *testing.T) {
	f := newFakeIssuer()
	set := must(runtime.NewToolset([]*runtime.Tool{resource("plan", "notes://plan", saying("a")), prompt("review", saying("b"))},
		runtime.Defaults(runtime.Config{Requires: []string{"notes"}})))
	url := listen(t, serverOf(t, set), f.config(""))
	for scope, want := range map[string]int{"notes": 200, "other": 403} {
		token := "Authorization: Bearer " + f.token(claims{"scope": scope})
		_, opened := post(t, url, initialize, token)
		for _, request := range []string{`"resources/read","params":{"uri":"notes://plan"}`, `"prompts/get","params":{"name":"review"}`} {
			status, _ := post(t, url, `{"jsonrpc":"2.0","id":2,"method":`+request+`}`, token, "Mcp-Protocol-Version: "+older, "Mcp-Session-Id: "+opened.Get("Mcp-Session-Id"))
			if status != want {
				t.Errorf("%s with the scope %s: got %d, want %d", request, scope, status, want)
			}
		}
	}
}

func TestAStreamEndsWhenItsTokenExpires(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f, server := newFakeIssuer(), shop(t)
		defer closeSessions(server)
		handler, start := mcptool.Handler(server, f.config("")), time.Now()
		token := f.token(claims{"exp": start.Add(time.Minute).Unix()})
		send := func(method, session, body string) *httptest.ResponseRecorder {
			r := httptest.NewRequest(method, audience, strings.NewReader(body))
			r.Header = http.Header{"Authorization": {"Bearer " + token}, "Content-Type": {"application/json"}, "Accept": {"*/*"}, "Mcp-Session-Id": {session}}
			return answerOf(handler, r)
		}
		send(http.MethodGet, send(http.MethodPost, "", initialize).Header().Get("Mcp-Session-Id"), "")
		if took := time.Since(start); took != time.Minute {
			t.Errorf("the stream ended after %s", took)
		}
	})
}
