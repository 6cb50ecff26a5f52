package openapitool_test

import (
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/toolgen-dev/toolgen/runtime"
)

const writes = `{/p: {parameters: [{name: via, in: query}], post: {}, put: {}, patch: {}, delete: {}, get: {}}}`

// redirects answers with each of the statuses in the parameter via, and then as last does.
func redirects(last http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		first, rest, _ := strings.Cut(r.URL.Query().Get("via"), "-")
		if status, err := strconv.Atoi(first); err == nil {
			http.Redirect(w, r, "/new?via="+rest, status)
		} else {
			last(w, r)
		}
	}
}

func TestARedirectedWriteIsNoSuccess(t *testing.T) {
	tools := toolsOf(t, inline(serve(t, redirects(func(http.ResponseWriter, *http.Request) { t.Error("it was followed") })), writes))
	for _, name := range []string{"post_p", "put_p", "patch_p", "delete_p"} {
		for _, via := range []string{"301", "302", "307-302"} {
			_, err := tools[name].Invoke(t.Context(), fmt.Appendf(nil, `{"via":%q}`, via))
			if wantError(t, err, "was not followed", "Location: /new"); err != nil && !runtime.OutcomeUnknown(err) {
				t.Errorf("%s via %s is not in doubt", name, via)
			}
		}
	}
}

func TestRedirectsThatKeepAWrite(t *testing.T) {
	wantCalls(t, inline(serve(t, redirects(echoRequest)), writes), map[string]string{
		`post_p {"via":"307-308"}`: "POST /new",
		`post_p {"via":"303-301"}`: "GET /new?via=\n[attachment: response headers]\nLocation: /new?via=301",
		`get_p {"via":"301-302"}`:  "GET /new",
	})
	login := redirects(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html>Sign in</html>") })
	wantCalls(t, inline(serve(t, login), writes), map[string]string{`post_p {"via":"303"}`: "as it might to a login"})
}

func TestAWriteWhoseReplyIsLostIsInDoubt(t *testing.T) {
	for name, lose := range map[string]http.HandlerFunc{
		"no reply": func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
		"half a reply": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", "100")
			fmt.Fprint(w, "{")
		},
	} {
		for _, args := range []string{`{}`, `{"via":"303"}`, `{"via":"307"}`} {
			for _, operation := range []string{"post_p", "patch_p"} {
				var received atomic.Int32
				tool := toolsOf(t, inline(serve(t, func(w http.ResponseWriter, r *http.Request) {
					if _, _ = io.Copy(io.Discard, r.Body); r.URL.Path == "/p" {
						received.Add(1)
					}
					redirects(lose)(w, r)
				}), writes))[operation]
				tool.Config.Retries, tool.Config.RetryOn, tool.Config.RetryInterval = new(3), runtime.RetryAny, new(time.Nanosecond)
				if _, err := tool.Invoke(t.Context(), []byte(args)); err == nil || !runtime.OutcomeUnknown(err) || received.Load() != 1 {
					t.Errorf("%s %s with %s: got %v after %d requests", operation, args, name, err, received.Load())
				}
			}
		}
	}
}
