package approvalhttp_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime/store"
	"github.com/toolgen-dev/toolgen/runtime/store/approvalhttp"
)

func TestInbox(t *testing.T) {
	inbox := approvalhttp.Inbox(store.InMemory(store.Config{}), authenticate)
	for _, c := range []struct {
		prefix, path, user string
		status             int
		want               string // in the body, or as the redirect
	}{
		{"/a/b", "/a/b/", "bob@acme", 200, "<title>Approvals</title>"},
		{"/a/b/", "/a/b/?from=mail", "bob@acme", 200, "<title>Approvals</title>"},
		{"", "/", "bob@acme", 200, "<title>Approvals</title>"},
		{"/a/b", "/a/b", "bob@acme", 302, "./b/"},
		{"/a/b/", "/a/b/me", "bob@acme", 200, `{"subject":"bob"}`},
		{"/a/b", "/a/b/log?newest=perhaps", "bob@acme", 400, "newest is true or false"},
		{"/a/b", "/a/b/", "", 401, "<title>Approvals</title>"},
		{"/a/b", "/a/b/requests", "", 401, "sign in first"},
		{"/a/b", "/a/b/inbox/main.js", "", 200, "import"},
		{"/a/b", "/a/b/ui/style.css", "", 200, "@import"},
	} {
		r, w := httptest.NewRequestWithContext(t.Context(), http.MethodGet, c.path, nil), httptest.NewRecorder()
		r.Header.Set("User", c.user)
		http.StripPrefix(c.prefix, inbox).ServeHTTP(w, r)
		if got := w.Header().Get("Location") + w.Body.String(); w.Code != c.status || !strings.Contains(got, c.want) {
			t.Errorf("%+v: got %d %.200s", c, w.Code, got)
		}
		if policy := w.Header().Get("Content-Security-Policy"); !strings.HasPrefix(policy, "default-src 'none'") {
			t.Errorf("%s has the policy %q", c.path, policy)
		}
	}
}

func TestInboxNeedsAuthentication(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("an inbox was built without authentication")
		}
	}()
	approvalhttp.Inbox(store.InMemory(store.Config{}), nil)
}
