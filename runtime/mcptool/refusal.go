package mcptool

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen-dev/toolgen/runtime/internal/clip"
	"github.com/toolgen-dev/toolgen/runtime/internal/secret"
)

// A statusError is the HTTP status of a failed request.
type statusError int

func (e statusError) Error() string {
	return fmt.Sprintf("it answered %d %s", int(e), http.StatusText(int(e)))
}

// refusal returns the error for a failed request, or nil if the body has one that the SDK should see.
func refusal(req *http.Request, resp *http.Response, x *exchange) error {
	status := statusError(resp.StatusCode)
	var err error = status
	switch {
	// The protocol says 404 for a session that the server does not know, and many servers say 400.
	case req.Header.Get(headerSession) != "" && (status == http.StatusNotFound || status == http.StatusBadRequest):
		return fmt.Errorf("%w: %w", status, mcp.ErrSessionMissing)
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		err = fmt.Errorf("%w; check the credentials", status)
	case status/100 == 4 && status != http.StatusTooManyRequests && readAnswer(resp, x) == nil:
		return nil
	}
	return withReason(err, req, resp)
}

func withReason(err error, req *http.Request, resp *http.Response) error {
	if reason := reasonOf(req, resp); reason != "" {
		return fmt.Errorf("%w; it said: %s", err, reason)
	}
	return err
}

// reasonOf returns the start of what a server says of a failed request, on one line and without the request's credentials.
func reasonOf(req *http.Request, resp *http.Response) string {
	const patience, mostRead = 2 * time.Second, 64 << 10
	defer time.AfterFunc(patience, func() { resp.Body.Close() }).Stop()
	body, _ := io.ReadAll(io.LimitReader(resp.Body, mostRead)) // a part of it is better than none

	// The client's own transport may have added a token, which only its copy of the request has.
	masker := secret.NewMasker(slices.Concat(credentialsOf(req), credentialsOf(cmp.Or(resp.Request, req)))...)
	reason := cmp.Or(strings.TrimSpace(string(body)), resp.Header.Get("WWW-Authenticate"))
	reason = secret.Credentials(masker.Text(strings.ToValidUTF8(reason, "")))
	return clip.Text(printable(reason), mostQuoted)
}

// mostQuoted is how many bytes of another server's words an error may have.
const mostQuoted = 1500

// printable returns text on one line, with nothing that a terminal would act on.
func printable(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }), " ")
}

// publicHeaders are those that the protocol and net/http set, which hold no credential.
var publicHeaders = []string{"Accept", "Accept-Encoding", "Content-Type", "User-Agent", "Mcp-Method", "Mcp-Name", "Mcp-Protocol-Version"}

// credentialsOf returns whatever in a request's headers and address may be a credential.
func credentialsOf(req *http.Request) (values []string) {
	for name, lines := range req.Header {
		if slices.Contains(publicHeaders, name) {
			continue
		}
		for _, line := range lines {
			_, token, _ := strings.Cut(line, " ") // after a scheme such as Bearer
			values = append(values, line, strings.TrimSpace(token))
		}
	}
	for _, cookie := range req.Cookies() {
		values = append(values, cookie.Value)
	}
	if user, password, ok := req.BasicAuth(); ok {
		values = append(values, cmp.Or(password, user))
	}
	for _, parameter := range req.URL.Query() {
		values = append(values, parameter...)
	}
	const longestWord = 15 // some servers have the key as a part of the path
	for part := range strings.SplitSeq(req.URL.Path, "/") {
		if len(part) > longestWord {
			values = append(values, part)
		}
	}
	return values
}
