package web

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/http/httpguts"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/internal/netguard"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/cut"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/httpcall"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/plaintext"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/whole"
)

type response struct {
	Status    int               `json:"status"`
	URL       string            `json:"url"`                 // What answered, after any redirects.
	Headers   map[string]string `json:"headers"`             // A repeated header's values are joined with commas.
	Binary    bool              `json:"binary,omitempty"`    // The body is not text, and is left out.
	Truncated bool              `json:"truncated,omitempty"` // The body goes on past max_chars.
	Body      string            `json:"body"`
}

// httpRequest sends an HTTP request and returns the status, headers and body, whatever the status.
// It follows redirects, but a write that gets 301 or 302 fails. Use it for APIs; the body comes back raw, HTML included.
//
// Args:
//   - url: An http or https URL.
//   - method: The request's method.
//   - headers: The request's headers, by name.
//   - body: The request's body, as text. Without a Content-Type header, JSON is sent as application/json.
//   - maxChars: The most characters of the response's body to return. By default 20000.
//
//toolgen:tool destructive constructor=HTTPRequestTool
//toolgen:param method enum=GET,HEAD,POST,PUT,PATCH,DELETE,OPTIONS default=GET
//toolgen:param headers optional
//toolgen:param body optional
//toolgen:param maxChars optional min=1 max=1000000
func (c *Client) httpRequest(ctx context.Context, url, method string, headers map[string]string, body string, maxChars int) (response, error) {
	req, err := netguard.NewRequest(ctx, method, url, strings.NewReader(body))
	if err != nil {
		return response{}, err
	}
	req.Header.Set("User-Agent", c.userAgent)
	if json.Valid([]byte(body)) {
		req.Header.Set("Content-Type", "application/json")
	}
	if err := setHeaders(req, headers); err != nil {
		return response{}, runtime.Hint(err)
	}

	repeatable := method == http.MethodGet || method == http.MethodHead || method == http.MethodOptions
	resp, err := c.send(req, repeatable)
	if err != nil {
		return response{}, err
	}
	defer resp.Body.Close()
	chars, size := charLimit(ctx, maxChars), whole.MaxBytes
	if chars < size/utf8.UTFMax {
		size = (chars + 1) * utf8.UTFMax // One character more than is wanted leaves room for a byte order mark.
	}
	content, err := readBody(resp, size)
	if err != nil {
		return response{}, httpcall.Failed(resp.Request.URL.Host, err, repeatable)
	}
	if !c.showCookies && !whole.IsNode(ctx) {
		maskCookies(resp.Header)
	}
	result := describe(resp, content, chars)
	if resp.StatusCode/100 != 2 {
		if err := whole.Failure(ctx, "%s answered %s: %.500q", resp.Request.URL.Host, resp.Status, result.Body); err != nil {
			if refused := resp.StatusCode/100 == 4 && resp.Request.Response == nil; !refused && !repeatable {
				err = runtime.InDoubt(err) // After a redirect, even a refusal is not that of the write.
			}
			return response{}, err
		}
	}
	switch {
	case maxChars != 0:
	case result.Binary:
		whole.Missing(ctx, "the request was answered, but the body is binary (%s); if the flow does not need it, set max_chars: 1", content.mediaType())
	case result.Truncated:
		whole.TooLong(ctx, "the request was answered, but the body")
	case !plaintext.Exact(content.data, content.contentType):
		whole.Missing(ctx, "the request was answered, but the body is not valid UTF-8 and names no other charset; if the flow does not need it, set max_chars: 1")
	}
	return result, nil
}

// send sees to it that a request which has had its effect is not retried because the redirect after it failed.
func (c *Client) send(req *http.Request, repeatable bool) (*http.Response, error) {
	client, redirected := *c.http, false
	client.CheckRedirect = func(next *http.Request, via []*http.Request) error {
		redirected = true
		return c.http.CheckRedirect(next, via)
	}
	resp, err := client.Do(req)
	switch {
	case err == nil && !repeatable && httpcall.DropsWrite(resp.Request.Method, resp) && !whole.IsNode(req.Context()):
		defer resp.Body.Close() // A flow's node has its own rule for a status.
		return nil, httpcall.InDoubt(fmt.Errorf("%s answered the %s with %d and the address %.500q, which was not followed",
			resp.Request.URL.Host, req.Method, resp.StatusCode, resp.Header.Get("Location")))
	case err == nil:
		return resp, nil
	case redirected && !repeatable:
		return nil, runtime.InDoubt(fmt.Errorf("the request was received, so do not repeat it, but its redirect failed: %w",
			httpcall.Failed(req.URL.Host, err, true)))
	}
	return nil, httpcall.Failed(req.URL.Host, err, repeatable)
}

func setHeaders(req *http.Request, headers map[string]string) error {
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		switch {
		case !httpguts.ValidHeaderFieldName(name):
			return fmt.Errorf("%q is not a header name; use letters, digits and hyphens", name)
		case !httpguts.ValidHeaderFieldValue(headers[name]):
			return fmt.Errorf("the header %s has a line break or control character; give one line of text", name)
		case strings.EqualFold(name, "Host"):
			// It would reach other sites that an allowed host serves.
			return errors.New("the Host header comes from the URL; leave it out")
		}
		req.Header.Set(name, headers[name])
	}
	// The transport unpacks a body only if it has chosen the encoding itself.
	req.Header.Del("Accept-Encoding")
	return nil
}

// maskCookies leaves only the name of each cookie that a response sets.
func maskCookies(header http.Header) {
	for _, cookies := range [][]string{header["Set-Cookie"], header["Set-Cookie2"]} {
		for i, cookie := range cookies {
			pair, _, _ := strings.Cut(cookie, ";")
			cookies[i] = pair[:strings.Index(pair, "=")+1] + "***"
		}
	}
}

func describe(resp *http.Response, content body, maxChars int) response {
	result := response{Status: resp.StatusCode, URL: resp.Request.URL.Redacted(), Headers: map[string]string{}}
	for name, values := range resp.Header {
		result.Headers[name] = strings.Join(values, ", ")
	}
	text, ok := content.text()
	result.Body, result.Truncated = cut.Chars(text, maxChars)
	result.Truncated = result.Truncated || (ok && content.truncated)
	result.Binary = !ok
	return result
}
