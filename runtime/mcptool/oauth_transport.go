package mcptool

import (
	"bytes"
	"cmp"
	"context"
	"net/http"
	"net/url"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/oauthex"

	"github.com/toolgen-dev/toolgen/runtime/internal/secret"
)

// A grant is a way to get a group's tokens.
type grant interface {
	// token returns the access token to send, or "" if there is none yet.
	token(ctx context.Context) (string, error)
	// renew returns the token to send in place of one that the server has refused.
	renew(ctx context.Context, refused string, c tokenDemand) (string, error)
	// refusedAgain returns the error for a request that a renewed token has not helped, or nil to leave it to the server's words.
	refusedAgain(c tokenDemand) error
}

func newGrant(g Group) grant {
	switch {
	case g.OAuth == nil:
		return nil
	case g.OAuth.isService():
		return &serviceGrant{Group: g}
	}
	return userGrant{g}
}

// A tokenDemand is a server's challenge: it wants a token, or for one with more scopes.
type tokenDemand struct {
	header    []string // of WWW-Authenticate
	scopes    []string
	needsMore bool // the token is valid, and lacks the scopes
}

func demandOf(resp *http.Response) (c tokenDemand, found bool) {
	c.header = resp.Header.Values("WWW-Authenticate")
	parsed, _ := oauthex.ParseWWWAuthenticate(c.header) // the SDK reports it if it comes to need it
	for _, p := range parsed {
		if p.Scheme == "bearer" {
			c.scopes = append(c.scopes, strings.Fields(p.Params["scope"])...)
			c.needsMore = c.needsMore || resp.StatusCode == http.StatusForbidden && p.Params["error"] == "insufficient_scope"
		}
	}
	return c, c.needsMore || resp.StatusCode == http.StatusUnauthorized
}

// putTo has one of the SDK's handlers answer the challenge of the server at address.
func (c tokenDemand) putTo(ctx context.Context, address string, authorize func(context.Context, *http.Request, *http.Response) error) error {
	resp := &http.Response{StatusCode: http.StatusUnauthorized, Header: http.Header{"Www-Authenticate": c.header}, Body: http.NoBody}
	return authorize(ctx, &http.Request{URL: resourceAt(address)}, resp)
}

// resourceAt returns a group's checked address as its authorization server may see it, without the parts that may hold a secret.
func resourceAt(address string) *url.URL {
	u, _ := url.Parse(address)
	return &url.URL{Scheme: u.Scheme, Host: u.Host, Path: u.Path, RawPath: u.RawPath}
}

// An unsentError is the failure of a request that the server has not acted on.
type unsentError struct{ error }

func (e unsentError) Unwrap() error { return e.error }

// A tokenTransport adds a token to the requests for one origin, and sends one again with a new token if the server asks.
type tokenTransport struct {
	next   http.RoundTripper
	server *url.URL
	grant  grant
}

func (t tokenTransport) RoundTrip(req *http.Request) (*http.Response, error) {
	if req.URL.Scheme != t.server.Scheme || !strings.EqualFold(req.URL.Host, t.server.Host) {
		return t.next.RoundTrip(req)
	}
	isMessage := req.Method == http.MethodPost
	token, err := t.grant.token(req.Context())
	if err != nil && isMessage {
		return nil, unsentError{err}
	}
	for again := false; ; again = true {
		resp, err := t.send(req, token)
		if err != nil {
			return nil, err
		}
		c, challenged := demandOf(resp)
		if !challenged || !isMessage {
			return resp, nil
		}
		if !again {
			token, err = t.grant.renew(req.Context(), token, c)
		} else if err = t.grant.refusedAgain(c); err == nil {
			return resp, nil
		}
		if err != nil {
			defer resp.Body.Close()
			return nil, unsentError{withReason(err, req, resp)}
		}
		resp.Body.Close()
	}
}

type accessTokenKey struct{}

func (t tokenTransport) send(req *http.Request, token string) (_ *http.Response, err error) {
	req = req.Clone(context.WithValue(req.Context(), accessTokenKey{}, token))
	if token != "" {
		req.Header.Set("Authorization", "Bearer "+token)
	}
	if req.GetBody != nil {
		if req.Body, err = req.GetBody(); err != nil {
			return nil, err
		}
	}
	resp, err := t.next.RoundTrip(req)
	if err == nil {
		resp.Request = cmp.Or(resp.Request, req)
	}
	return resp, err
}

// withoutToken hides the access token of resp's request in a message, as some servers repeat what they are sent.
func withoutToken(message []byte, resp *http.Response) []byte {
	const shortest = 12 // a shorter one may occur by chance
	if resp.Request == nil {
		return message
	}
	if token, _ := resp.Request.Context().Value(accessTokenKey{}).(string); len(token) >= shortest {
		return bytes.ReplaceAll(message, []byte(token), []byte(secret.Hidden))
	}
	return message
}
