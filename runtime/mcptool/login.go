package mcptool

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/oauthex"
	"golang.org/x/oauth2"
)

// Login signs a person in to g's server, with the authorization code grant and PKCE. It calls open with the address
// that they must visit, and waits until their browser comes back to a port on loopback, or ctx ends.
//
// The tokens are kept unencrypted, in a file that only this user can read. Every group with the same ID, URL and
// client uses them, in any process and also if it is open already. Processes take turns to renew them.
//
// A cached result belongs to its login. It goes unused after a logout, another login, or a renewal that replaces
// the refresh token.
func Login(ctx context.Context, g Group, open func(address string) error) error {
	g, err := g.forLogin()
	if err != nil {
		return err
	}
	if err := g.login(ctx, open); err != nil {
		return g.wrapError(err)
	}
	return nil
}

// Logout deletes the tokens that [Login] got for g, if there are any. It does not tell the authorization server.
func Logout(g Group) error {
	g, err := g.forLogin()
	if err != nil {
		return err
	}
	if err := g.withLoginLock(func() error { return os.Remove(g.loginPath()) }); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return g.wrapError(err)
	}
	return nil
}

func (g Group) forLogin() (Group, error) {
	g, err := g.prepared()
	switch {
	case err != nil:
		return g, err
	case g.OAuth == nil:
		return g, g.wrapError(errors.New("it does not use oauth, so it has no login"))
	case g.OAuth.isService():
		return g, g.wrapError(errors.New("it is a service that gets its own tokens; for a person's login, give oauth the client's redirect url"))
	case g.OAuth.Dir == "":
		return g, g.wrapError(errors.New("this user has no folder for its tokens; set HOME"))
	}
	return g, nil
}

func (g Group) login(ctx context.Context, open func(string) error) error {
	earlier, err := g.readLogin()
	if errors.Is(err, errLaterLogin) { // any other fault is what a new login mends
		return err
	}
	if err := os.MkdirAll(g.OAuth.Dir, 0o700); err != nil {
		return err
	}
	c, err := g.provoke(ctx)
	if err != nil {
		return err
	}
	back, err := listenForRedirect(g.OAuth.RedirectURL, open)
	if err != nil {
		return err
	}
	defer back.close()

	var l savedLogin
	config := g.loginConfig(back, earlier.Scopes)
	config.NewTokenSource = func(_ context.Context, client *oauth2.Config, token *oauth2.Token) (oauth2.TokenSource, error) {
		l = savedLogin{
			TokenURL: client.Endpoint.TokenURL, Resource: back.resource, ClientID: client.ClientID, AuthStyle: client.Endpoint.AuthStyle,
			AccessToken: token.AccessToken, RefreshToken: token.RefreshToken, Expiry: token.Expiry,
			// The SDK adds this one wherever it is supported.
			Scopes: slices.DeleteFunc(slices.Clone(client.Scopes), func(scope string) bool { return scope == "offline_access" }),
		}
		if client.ClientID != g.OAuth.ClientID {
			l.ClientSecret = client.ClientSecret
		}
		return oauth2.StaticTokenSource(token), nil
	}
	handler, err := auth.NewAuthorizationCodeHandler(config)
	if err != nil {
		return err
	}
	if err := c.putTo(ctx, g.URL, handler.Authorize); err != nil {
		err = fmt.Errorf("the login failed: %w", tokenError(err, g.OAuth.ClientSecret))
		if back.resource == "" && g.OAuth.ClientID == "" && strings.Contains(err.Error(), "regist") {
			err = fmt.Errorf("%w; register a client with the server's owner, and give oauth its client id and redirect url", err)
		}
		return err
	}
	return g.withLoginLock(func() error { return g.writeLogin(l) })
}

func (g Group) loginConfig(back *redirect, earlierScopes []string) *auth.AuthorizationCodeHandlerConfig {
	o := g.OAuth
	config := &auth.AuthorizationCodeHandlerConfig{
		RedirectURL: back.address.String(), AuthorizationCodeFetcher: back.fetch, Client: g.issuerClient(),
		RequestRefreshToken: true, AcceptUnadvertisedIss: true, // one that differs from the issuer is still refused
		ScopeFilter: func(asked []string) []string {
			if len(o.Scopes) > 0 {
				return slices.Clone(o.Scopes)
			}
			return unionOf(asked, earlierScopes)
		},
	}
	if o.ClientID != "" { // a metadata document's address is sent as any other id is
		config.PreregisteredClient = o.credentials()
		return config
	}
	config.DynamicClientRegistrationConfig = &auth.DynamicClientRegistrationConfig{Metadata: &oauthex.ClientRegistrationMetadata{
		ClientName: g.ClientInfo.Name, RedirectURIs: []string{config.RedirectURL}, TokenEndpointAuthMethod: "none",
		GrantTypes: []string{"authorization_code", "refresh_token"}, ResponseTypes: []string{"code"},
	}}
	return config
}

// provoke lists the tools with no token, and returns the server's challenge. That is empty if it wants a token only for calls.
func (g Group) provoke(ctx context.Context) (tokenDemand, error) {
	var seen noGrant
	s := newSource(g)
	s.grant = &seen
	defer s.Close()
	if _, err := s.Tools(ctx); err != nil && seen.Load() == nil {
		return tokenDemand{}, errors.Unwrap(errors.Unwrap(err)) // Login names the server
	}
	return *cmp.Or(seen.Load(), &tokenDemand{}), nil
}

// A noGrant has no tokens, and remembers the first challenge.
type noGrant struct{ atomic.Pointer[tokenDemand] }

func (*noGrant) token(context.Context) (string, error) { return "", nil }
func (*noGrant) refusedAgain(tokenDemand) error        { return nil }

func (n *noGrant) renew(_ context.Context, _ string, c tokenDemand) (string, error) {
	n.CompareAndSwap(nil, &c)
	return "", statusError(http.StatusUnauthorized)
}
