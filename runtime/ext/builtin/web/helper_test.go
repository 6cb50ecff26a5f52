package web_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/calltest"
	"github.com/toolgen-dev/toolgen/runtime/ext/registry"
)

type object = calltest.Object

func serve(t testing.TB, handler http.HandlerFunc) *httptest.Server {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server
}

// site serves handler, and returns its URL and a tool that may reach nothing else on this machine.
func site(t testing.TB, name string, handler http.HandlerFunc) (string, *runtime.Tool) {
	server := serve(t, handler)
	return server.URL, calltest.Create(t, registry.Env{}, name, object{"allow_hosts": []string{server.Listener.Addr().String()}})
}

func respond(status int, contentType, content string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header()["Content-Type"] = []string{contentType}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, content)
	}
}

// endless sends text until the client hangs up.
func endless(text string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/plain")
		for {
			if _, err := io.WriteString(w, text); err != nil {
				return
			}
		}
	}
}
