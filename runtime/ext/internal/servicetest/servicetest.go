// Package servicetest checks how a tool that calls an HTTP API meets the failures that all such services have.
package servicetest

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/tooltest"
)

// Token is the token that a tool under test is to be given.
const Token = "123456:test-token"

// Serve starts a server for the length of the test, and returns its address.
func Serve(t *testing.T, handler http.Handler) string {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

// Answer returns a handler that answers with JSON. The headers are pairs of name and value.
func Answer(status int, body string, headers ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		for i := 0; i < len(headers); i += 2 {
			w.Header().Set(headers[i], headers[i+1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

// Fail calls tool once, and checks that it fails with the mark and the words, and without Token.
func Fail(t *testing.T, tool *runtime.Tool, args string, mark runtime.Mark, words string) error {
	t.Helper()
	tool.Config.Retries = new(0)
	err := tooltest.Fail(t, runtime.Failed, tool, args)
	if runtime.MarkOf(err) != mark || !strings.Contains(err.Error(), words) || strings.Contains(err.Error(), Token) {
		t.Errorf("got %q, marked %q; want %q and no token, marked %q", err, runtime.MarkOf(err), words, mark)
	}
	return err
}

// Wait returns how long err asks a retry to wait.
func Wait(err error) time.Duration {
	var advice interface{ RetryAfter() time.Duration }
	if errors.As(err, &advice) {
		return advice.RetryAfter()
	}
	return 0
}

type failure struct {
	name        string
	handler     http.HandlerFunc
	words       string
	read, write int32 // how many requests two allowed attempts make
}

func failures(elsewhere string) []failure {
	const page = "<!DOCTYPE html><title>Sign in</title>"
	hangUp := func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }
	endless := func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		for blanks := bytes.Repeat([]byte(" "), 1<<20); ; {
			if _, err := w.Write(blanks); err != nil {
				return
			}
		}
	}
	return []failure{
		{"rate limit", Answer(http.StatusTooManyRequests, "Retry later"), "429", 2, 2},
		{"outage", Answer(http.StatusServiceUnavailable, "{}"), "503", 2, 1},
		{"gateway", Answer(http.StatusBadGateway, page, "Content-Type", "text/html"), "502", 2, 1},
		{"hang-up", hangUp, "EOF", 2, 1},
		{"cut-off answer", Answer(http.StatusOK, `{"ok": tr`, "Content-Length", "100"), "EOF", 2, 1},
		{"web page", Answer(http.StatusOK, page, "Content-Type", "text/html"), "API's address", 1, 1},
		{"bad token", Answer(http.StatusUnauthorized, `{"message": "`+Token+`", "description": "`+Token+`"}`), "token", 1, 1},
		{"redirect", Answer(http.StatusTemporaryRedirect, "{}", "Location", elsewhere), "307", 1, 1},
		{"endless answer", endless, "32 MiB", 1, 1},
	}
}

// Failures has the tool that connect returns meet each failure, under a policy that retries all it may. Unless the
// tool is read-only, it must not repeat a request that may have taken effect.
func Failures(t *testing.T, args string, connect func(t *testing.T, url string) *runtime.Tool) {
	elsewhere := Serve(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a redirect to another server was followed") }))
	for _, f := range failures(elsewhere) {
		t.Run(f.name, func(t *testing.T) {
			var requests atomic.Int32
			tool := connect(t, Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				requests.Add(1)
				f.handler(w, r)
			})))
			tool.Config.Retries, tool.Config.RetryInterval = new(1), new(time.Duration(0))
			want := f.write
			if tool.Config.ReadOnly {
				want = f.read
			}
			err := tooltest.Fail(t, runtime.Failed, tool, args)
			if text := err.Error(); requests.Load() != want || !strings.Contains(text, f.words) || strings.Contains(text, Token) {
				t.Errorf("got %q after %d requests; want %q and no token after %d", err, requests.Load(), f.words, want)
			}
		})
	}
	t.Run("down", func(t *testing.T) {
		server := httptest.NewServer(nil)
		server.Close()
		_ = Fail(t, connect(t, server.URL), args, runtime.MarkTransient, "cannot connect")
	})
	t.Run("canceled", func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		tool := connect(t, Serve(t, http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			_, _ = io.Copy(io.Discard, r.Body)
			cancel()
			<-r.Context().Done()
		})))
		if _, err := tool.Invoke(ctx, []byte(args)); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v; want the context's error", err)
		}
	})
}
