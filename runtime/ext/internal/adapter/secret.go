package adapter

import (
	"net/http"
	"net/url"
	"strings"

	"github.com/toolgen-dev/toolgen/runtime/ext/internal/httpcall"
)

// Secrets are the credentials of one request. A server or a proxy may quote them in its error.
type Secrets struct{ values []string }

// Add notes a credential. One as short as "ollama" is a placeholder, and hiding it would garble the text.
func (s *Secrets) Add(secret string) {
	const minLength = 8
	if secret = strings.TrimSpace(secret); len(secret) >= minLength {
		s.values = append(s.values, secret, url.QueryEscape(secret))
	}
}

// Note adds the credentials among a request's headers and in its address.
func (s *Secrets) Note(header http.Header, address *url.URL) {
	fields := []map[string][]string{header}
	if address != nil {
		fields = append(fields, address.Query())
	}
	for _, field := range fields {
		for name, values := range field {
			if name = strings.ToLower(name); !strings.Contains(name, "key") && !strings.Contains(name, "auth") && !strings.Contains(name, "token") {
				continue
			}
			for _, value := range values {
				s.Add(strings.TrimPrefix(value, "Bearer "))
			}
		}
	}
}

// Watch is a middleware for the SDKs that keep their key to themselves.
func (s *Secrets) Watch(request *http.Request, next func(*http.Request) (*http.Response, error)) (*http.Response, error) {
	s.Note(request.Header, request.URL)
	return next(request)
}

// Hide returns err with no secret, and no credential of a URL, in its text. The SDK's own error stays in the chain, for its status code.
func (s *Secrets) Hide(err error) error {
	if err == nil {
		return nil
	}
	text := httpcall.Mask(err.Error(), s.values...)
	if text == err.Error() {
		return err
	}
	return WithText(err, text)
}

// WithText returns an error that prints only text, and has err in its chain.
func WithText(err error, text string) error { return &hiddenError{text, func() error { return err }} }

type hiddenError struct {
	text  string
	cause func() error // a function, so that no verb of fmt prints it
}

func (e *hiddenError) Error() string { return e.text }

func (e *hiddenError) Unwrap() error { return e.cause() }
