package mcptool

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"

	"github.com/toolgen-dev/toolgen/runtime"
)

const (
	headerChallenge = "WWW-Authenticate"
	// firstUnbatched is the first version in which an HTTP request holds one message, so that its status is that message's.
	firstUnbatched = "2025-06-18"
)

// bearerChallenge returns the value of WWW-Authenticate for pairs of names and values. It leaves out those with no value.
func bearerChallenge(pairs ...string) string {
	var params []string
	for i := 0; i < len(pairs); i += 2 {
		if pairs[i+1] != "" {
			params = append(params, fmt.Sprintf("%s=%q", pairs[i], pairs[i+1]))
		}
	}
	return strings.TrimSpace("Bearer " + strings.Join(params, ", "))
}

// challenge has the HTTP request in ctx answered with 403 and insufficient_scope, if err is for the lack of a permission.
// It is only for a request of which nothing has run, as the client will repeat it with a better token.
func challenge(ctx context.Context, err error) {
	lack, ok := errors.AsType[*runtime.PermissionError](err)
	if w, overHTTP := ctx.Value(challengeKey{}).(*challengeWriter); ok && overHTTP {
		w.lack.Store(lack)
	}
}

type challengeKey struct{}

// allowChallenge lets the handler of a message call challenge. The SDK gives it no say in the status.
func allowChallenge(metadataURL string, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost && r.Header.Get(headerVersion) >= firstUnbatched {
			w = &challengeWriter{ResponseWriter: w, metadataURL: metadataURL}
			r = r.WithContext(context.WithValue(r.Context(), challengeKey{}, w))
		}
		next.ServeHTTP(w, r)
	})
}

type challengeWriter struct {
	http.ResponseWriter
	metadataURL string
	lack        atomic.Pointer[runtime.PermissionError]
	begun       atomic.Bool
}

func (w *challengeWriter) WriteHeader(status int) {
	if w.begun.Swap(true) {
		return
	}
	if lack := w.lack.Load(); lack != nil {
		status = http.StatusForbidden
		w.Header().Set(headerChallenge, bearerChallenge("error", "insufficient_scope", "scope", strings.Join(lack.Required, " "), "resource_metadata", w.metadataURL))
	}
	w.ResponseWriter.WriteHeader(status)
}

func (w *challengeWriter) Write(data []byte) (int, error) {
	w.WriteHeader(http.StatusOK)
	return w.ResponseWriter.Write(data)
}

// Unwrap lets the SDK flush.
func (w *challengeWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }
