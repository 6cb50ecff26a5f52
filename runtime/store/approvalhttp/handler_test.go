package approvalhttp_test

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/store"
	"github.com/toolgen-dev/toolgen/runtime/store/approvalhttp"
)

type cookieKey struct{}

// authenticate takes "user@scope" on trust, as only a test may.
func authenticate(r *http.Request) (approvalhttp.Access, error) {
	user, scope, ok := strings.Cut(r.Header.Get("User"), "@")
	if !ok {
		return approvalhttp.Access{}, errors.New("the session store at redis://:pw@cache is down")
	}
	return approvalhttp.Access{Caller: runtime.Caller{Subject: user}, Scope: scope, AllScopes: scope == "*"}, nil
}

func TestHandler(t *testing.T) {
	st, ran := store.InMemory(store.Config{MayDecide: store.NotRequester}), 0
	refund := runtime.NewTool(runtime.Tool{
		Name: "refund", Config: runtime.Config{Approval: new(true)},
		InputSchema: json.RawMessage(`{"type":"object","properties":{"pin":{"type":"string","writeOnly":true}}}`),
	}, nil, func(ctx context.Context, _ json.RawMessage) (runtime.Result, error) {
		if ran++; ctx.Value(cookieKey{}) != nil {
			t.Error("the tool has the approver's context")
		}
		return runtime.TextResult("approved by " + runtime.ContextOf(ctx).ApprovedBy()), nil
	})
	set, err := runtime.NewToolset([]*runtime.Tool{refund}, st.Keep("shop"))
	if err != nil {
		t.Fatal(err)
	}
	ann := runtime.WithCaller(runtime.WithScope(t.Context(), "acme"), runtime.Caller{Subject: "ann"})
	batch, err := set.Run(ann, []runtime.Call{{ID: "c", Name: "refund", Args: []byte(`{"pin":"hunter2"}`)}})
	if err != nil {
		t.Fatal(err)
	}
	handler, request := approvalhttp.Handler(st, authenticate), "/requests/"+batch.Work()+"-1"
	const yes = `{"approve":true}`
	for _, c := range []struct {
		user, path, body, header string
		status                   int
		want                     string
	}{
		{"", "/requests", "", "", 401, `{"error":"sign in first"}`},
		{"@acme", "/log", "", "", 401, "sign in"},
		{"bob@acme", "/requests", "", "", 200, `"tool":"refund","args":{"pin":"***"}`},
		{"bob@*", "/requests?scope=acme&limit=1", "", "", 200, `"requester":"ann"`},
		{"bob@acme", "/requests?limit=0", "", "", 400, "limit"},
		{"eve@other", "/requests", "", "", 200, `"requests":[]`},
		{"eve@other", "/requests?scope=acme", "", "", 403, "not yours"},
		{"eve@other", "/log?work=" + batch.Work(), "", "", 200, `"entries":[]`},
		{"eve@other", "/work/" + batch.Work(), "", "", 404, `{"error":"not found"}`},
		{"eve@other", request, "", "", 404, `{"error":"not found"}`},
		{"eve@other", request + "0", "", "", 404, `{"error":"not found"}`},
		{"eve@other", request, yes, "", 404, "not found"},
		{"ann@acme", request, yes, "", 403, "other than the requester"},
		{"ann@acme", request, `{"approve":true,"by":"bob"}`, "", 400, "leave out id and by"},
		{"bob@acme", request, `{"aprove":true}`, "", 400, "aprove"},
		{"bob@acme", request, yes + yes, "", 400, "more after"},
		{"bob@acme", request, `{}`, "", 422, "says nothing"},
		{"bob@acme", request, yes, "Content-Type: text/plain", 400, "application/json"},
		{"bob@acme", request, yes, "Sec-Fetch-Site: cross-site", 403, "cross-origin"},
		{"bob@acme", request, yes, "", 200, `"state":"done","output":"approved by bob"`},
		{"bob@acme", request, yes, "", 409, "decided already"},
		{"bob@acme", "/requests?closed=true", "", "", 200, `"status":"approved","by":"bob"`},
		{"bob@acme", "/log", "", "", 200, `"event":"outcome"`},
	} {
		method := http.MethodGet
		if c.body != "" {
			method = http.MethodPost
		}
		r := httptest.NewRequestWithContext(context.WithValue(t.Context(), cookieKey{}, c.user), method, c.path, strings.NewReader(c.body))
		r.Header.Set("User", c.user)
		r.Header.Set("Content-Type", "application/json")
		if name, value, ok := strings.Cut(c.header, ": "); ok {
			r.Header.Set(name, value)
		}
		w := httptest.NewRecorder()
		handler.ServeHTTP(w, r)
		if got := w.Body.String(); w.Code != c.status || !strings.Contains(got, c.want) || strings.Contains(got, "hunter2") {
			t.Errorf("%s %s %s %s: %d %s\nwant %d and %s", c.user, c.path, c.body, c.header, w.Code, got, c.status, c.want)
		}
	}
	if ran != 1 {
		t.Errorf("the tool ran %d times", ran)
	}
}

func TestHandlerNeedsAuthentication(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("a handler was built with no authentication")
		}
	}()
	approvalhttp.Handler(store.InMemory(store.Config{}), nil)
}
