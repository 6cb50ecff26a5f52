package approvalhttp

import (
	"net/http"
	"path"
	"strings"

	"github.com/toolgen-dev/toolgen/runtime/playground/inbox"
	"github.com/toolgen-dev/toolgen/runtime/playground/ui"
	"github.com/toolgen-dev/toolgen/runtime/store"
)

// Inbox is [Handler] with a page at its root, on which people decide requests and read the log.
// Mount it under any path with [http.StripPrefix]. It panics if authenticate is nil.
//
// The page sends what a browser sends by itself, so authenticate should go by a cookie, basic authentication or a proxy's header.
// Anyone whom it refuses gets the status 401, and a page that asks them to sign in. Only the scripts and styles need no sign-in.
//
// The page shows each request's arguments as fields, who asked, and when it expires. A person can approve, edit,
// deny with a reason, give input or an external result, and settle a call that may have taken effect. A request
// that someone else decides says so within seconds. The page works on a phone.
//
// A request does not hold its tool's schema, so the form for an edit has only the arguments that the call has.
// Others can be added as JSON.
//
// Requests from other sites cannot decide, and the page cannot be framed.
func Inbox(st *store.Store, authenticate func(*http.Request) (Access, error)) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("/", Handler(st, authenticate))
	mux.Handle("GET /ui/{file}", ui.Serve(ui.Files))
	mux.Handle("GET /inbox/{file}", ui.Serve(inbox.Files))
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, r *http.Request) {
		if asked, _, _ := strings.Cut(r.RequestURI, "?"); asked != "" && !strings.HasSuffix(asked, "/") { // the page's links are relative
			w.Header().Set("Location", "./"+path.Base(asked)+"/")
			w.WriteHeader(http.StatusFound)
			return
		}
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		if _, ok := admit(r, authenticate); !ok {
			w.WriteHeader(http.StatusUnauthorized)
		}
		ui.Serve(inbox.Files).ServeHTTP(w, r)
	})
	return ui.Protect(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !strings.HasPrefix(r.URL.Path, "/") { // the slash went with the prefix
			r = r.Clone(r.Context())
			r.URL.Path, r.URL.RawPath = "/"+r.URL.Path, ""
		}
		mux.ServeHTTP(w, r)
	}))
}
