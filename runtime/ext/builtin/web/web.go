// Package web has the tools web_search, fetch_url and http_request.
//
// fetch_url and http_request connect only to public addresses. Loopback, private, link-local and other reserved ones
// are refused just before each connection, so the rule holds after a redirect and whatever a name resolves to. A host in
// allow_hosts is exempt when a URL names it in the same way. That list adds to the public web and does not narrow it: a
// model can send what it knows to any public server, so put an approval on these tools where that matters. They ignore
// HTTP_PROXY, because the rule would see only the proxy's address.
//
// fetch_url reads at most 5 MiB of a page and runs no scripts. It returns the page's article or, if that is less than
// half of the text, all but menus and footers. http_request reads no more than max_chars can need, and is retried only
// if nothing was sent or the method is GET, HEAD or OPTIONS. Both follow up to 10 redirects, and decode the character
// set that the server or the page declares. In a flow, a status outside 200 to 299 fails an http_request node unless that
// has any_status, and so does a binary body unless it has max_chars. A write that is answered with 301 or 302 is not
// followed, as it would become a GET: the call fails, and names the new address. A cookie may be a login, so a model
// reads *** for its value, unless show_cookies is set. A flow's node gets the value.
//
// web_search asks the configured provider, to which the address rule does not apply. DuckDuckGo needs no key, but it
// is read from its HTML page, which may change, and it blocks heavy use. A SearXNG instance must have json among its
// search formats. Brave needs a key for its Search API, and takes a query of up to 400 characters and 50 words.
// All three are tested against local stand-ins, and have not been run against the live services.
package web

//go:generate toolgen

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"time"

	"golang.org/x/net/http/httpguts"

	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/internal/netguard"
)

const (
	defaultUserAgent = "Mozilla/5.0 (compatible; toolgen)"
	defaultTimeout   = 30 * time.Second
	longestTimeout   = 5 * time.Minute
)

// Config configures fetch_url and http_request.
type Config struct {
	// Hosts that may be reached although they are not public, such as "wiki.internal" or "127.0.0.1:8080".
	AllowHosts []string `json:"allow_hosts,omitempty"`
	// The limit on a request, with its redirects and its body.
	Timeout time.Duration `json:"timeout,omitempty"` //toolgen:field min=1ms max=5m default=30s
	// The User-Agent header. By default it names toolgen.
	UserAgent string `json:"user_agent,omitempty"`
	// Whether http_request shows a model the values of the cookies that a server sets.
	ShowCookies bool `json:"show_cookies,omitempty"`
}

// A Client has the tools fetch_url and http_request. Their own timeout lies beyond the longest that can be
// configured, so that a toolset's default does not cut a request short.
//
//toolgen:defaults timeout=6m
type Client struct {
	http        *http.Client
	userAgent   string
	showCookies bool
}

// New returns the tools that take URLs from a model.
func New(config Config) (*Client, error) {
	if config.Timeout < 0 || config.Timeout > longestTimeout {
		return nil, fmt.Errorf("timeout must be between 0 and %s", longestTimeout)
	}
	if !httpguts.ValidHeaderFieldValue(config.UserAgent) {
		return nil, errors.New("user_agent must be one line of text")
	}
	client, err := netguard.Client(config.AllowHosts)
	if err != nil {
		return nil, err
	}
	client.Timeout = cmp.Or(config.Timeout, defaultTimeout)
	return &Client{client, cmp.Or(config.UserAgent, defaultUserAgent), config.ShowCookies}, nil
}

// Close ends the idle connections.
func (c *Client) Close() error {
	c.http.CloseIdleConnections()
	return nil
}
