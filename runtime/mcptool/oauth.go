package mcptool

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/oauthex"
	"golang.org/x/oauth2"

	"github.com/toolgen-dev/toolgen/runtime/internal/clip"
	"github.com/toolgen-dev/toolgen/runtime/internal/secret"
)

// OAuth says how a group gets its tokens. With a ClientSecret and no RedirectURL it is a service, which gets its
// own with the client credentials grant and keeps them in memory. Otherwise it acts for the person who has used
// [Login], and the zero value will do.
//
// Either way the group has one identity, which all its callers share. Every address must be https, or on loopback.
// An access token is sent only to the server's origin, and is masked if the server repeats it.
type OAuth struct {
	// ClientID and ClientSecret are those of a client that is registered already. With no ClientID, Login registers one.
	// The https address of a client ID metadata document is a ClientID too.
	ClientID, ClientSecret string
	// Issuer is the authorization server that knows ClientID. A server that names another is refused.
	// A ClientSecret needs Issuer or TokenURL, or the server could have it sent anywhere.
	Issuer string
	// Scopes replace those that the server asks for.
	Scopes []string

	// TokenURL is where a service gets its tokens, with no discovery.
	TokenURL string
	// Params go with each request to TokenURL, such as the "audience" that some servers want.
	Params map[string]string

	// RedirectURL is where the browser returns to, over http on loopback. The default is /callback on a free port of 127.0.0.1.
	RedirectURL string
	// Dir holds the tokens that Login gets. The default is [LoginDir].
	Dir string
}

// ErrLoginNeeded is in the error of a listing or a call if there is no login, or if it has ended or lacks a scope.
// The error names the command "toolrun login" with the group's ID. The next [Login] asks for the missing scope too.
var ErrLoginNeeded = errors.New("it needs a login")

// tokenTimeout limits a request to the authorization server.
const tokenTimeout = 20 * time.Second

func (o *OAuth) isService() bool { return o.ClientSecret != "" && o.RedirectURL == "" }

func (o *OAuth) clone() *OAuth {
	if o == nil {
		return nil
	}
	c := *o
	c.ClientID, c.ClientSecret = strings.TrimSpace(o.ClientID), strings.TrimSpace(o.ClientSecret)
	c.Scopes, c.Params = slices.Clone(o.Scopes), maps.Clone(o.Params)
	return &c
}

func (g Group) checkOAuth() error {
	o := g.OAuth
	switch {
	case o == nil:
		return nil
	case g.URL == "":
		return errors.New("oauth is for a url; give a command its credentials in env")
	case !isProtectedAddress(g.URL):
		return errors.New("with oauth, the url must begin with https://, or be on this machine")
	case slices.ContainsFunc(slices.Collect(maps.Keys(g.Headers)), func(name string) bool { return strings.EqualFold(name, "Authorization") }):
		return errors.New("it has both oauth and an Authorization header; keep one")
	case o.ClientID == "" && (o.ClientSecret != "" || o.Issuer != ""):
		return errors.New("oauth has a client secret or an issuer, and no client id")
	case o.TokenURL != "" && !o.isService():
		return errors.New("a token url is for a service, which has a client secret and no redirect url")
	case o.ClientSecret != "" && (o.Issuer == "") == (o.TokenURL == ""):
		return errors.New("a client secret needs either an issuer or a token url, which says where it may be sent")
	case len(o.Params) > 0 && o.TokenURL == "":
		return errors.New("oauth params need a token url")
	case o.Issuer+o.TokenURL != "" && !isProtectedAddress(o.Issuer+o.TokenURL):
		return errors.New("the issuer or token url must begin with https://, or be on this machine")
	}
	if u, err := url.Parse(o.RedirectURL); o.RedirectURL != "" && (err != nil || u.Scheme != "http" || !isLoopback(u.Host) || u.Port() == "") {
		return errors.New("the redirect url must be on this machine and have a port, as http://127.0.0.1:8765/callback has")
	}
	return nil
}

func isProtectedAddress(address string) bool {
	u, err := url.Parse(address)
	return err == nil && isProtected(u)
}

func (o *OAuth) credentials() *oauthex.ClientCredentials {
	client := &oauthex.ClientCredentials{ClientID: o.ClientID, Issuer: o.Issuer}
	if o.ClientSecret != "" {
		client.ClientSecretAuth = &oauthex.ClientSecretAuth{ClientSecret: o.ClientSecret}
	}
	return client
}

// issuerClient returns the client for discovery and tokens. It sends none of the group's headers.
func (g Group) issuerClient() *http.Client {
	return &http.Client{Transport: cmp.Or(g.HTTPClient, http.DefaultClient).Transport, Timeout: tokenTimeout}
}

// tokenContext gives x/oauth2 a client that follows no redirect, which would take the secrets along.
// It does not end with ctx, as a renewal that is cut short may lose the only valid refresh token.
func (g Group) tokenContext(ctx context.Context) context.Context {
	client := g.issuerClient()
	client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return context.WithValue(context.WithoutCancel(ctx), oauth2.HTTPClient, client)
}

// tokenError words the failure of a request for a token. It keeps no cause, as that holds the whole response.
func tokenError(err error, secrets ...string) error {
	text := withoutURL(err).Error()
	if refused, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		text = strings.TrimSpace(fmt.Sprintln("the authorization server answered", refused.Response.StatusCode, refused.ErrorCode, refused.ErrorDescription))
	}
	return errors.New(clip.Text(printable(secret.NewMasker(secrets...).Text(text)), mostQuoted))
}
