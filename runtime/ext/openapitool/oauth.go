package openapitool

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/httpcall"
)

// An OAuthClient gets access tokens by the client credentials grant. ID and Secret are required.
//
// It fetches a token at the first call, and again shortly before that expires. After a 401, the request is sent
// once more with a new token.
type OAuthClient struct {
	ID, Secret string
	// TokenURL replaces that of the security scheme's clientCredentials flow.
	TokenURL string
	// Scopes replace those that each operation's security requirement names.
	Scopes []string
	// Params go with each request for a token, such as the "audience" that some servers want.
	Params map[string]string
}

type oauthClient struct {
	OAuthClient
	declaredURL string
	sources     map[string]*tokenSource // by address and scopes
}

func (s *service) addClient(name string, client OAuthClient) error {
	scheme, err := s.doc.scheme(name)
	if err != nil {
		return err
	}
	client.ID, client.Secret = strings.TrimSpace(client.ID), strings.TrimSpace(client.Secret)
	declared := scheme.text("flows", "clientCredentials", "tokenUrl")
	if scheme.text("flow") == "application" { // as Swagger has it
		declared = scheme.text("tokenUrl")
	}
	switch {
	case !isOAuth(scheme) && !strings.EqualFold(scheme.text("scheme"), "bearer"):
		return errors.New("that security scheme takes no access token; use credentials")
	case client.ID == "" || client.Secret == "":
		return errors.New("want both client_id and client_secret")
	case s.credentials[name] != setting{}:
		return errors.New("credentials has that security scheme too; keep one")
	case client.TokenURL == "" && declared == "":
		return errors.New("token_url: required, as the security scheme has no flow for client credentials")
	}
	s.clients[name] = &oauthClient{client, declared, map[string]*tokenSource{}}
	s.secrets = s.secrets.with(client.Secret)
	return nil
}

// A tokenSource holds one token for all the calls that need the same scopes.
type tokenSource struct {
	config clientcredentials.Config
	host   string
	held   chan *oauth2.Token // empty while a call has its turn
}

func (s *service) tokenSource(scheme, server string, scopes []string) (*tokenSource, error) {
	c := s.clients[scheme]
	base, _ := url.Parse(server + "/") // it has been checked
	at, err := base.Parse(cmp.Or(c.TokenURL, c.declaredURL))
	if err != nil || !httpcall.IsWeb(at) {
		return nil, fmt.Errorf("oauth[%q]: token_url: want an address that begins with https:// or http://", scheme)
	}
	if c.TokenURL == "" && at.Scheme == "http" && !isLoopback(at) && !httpcall.SameOrigin(at, base) {
		return nil, fmt.Errorf("oauth[%q]: the document would send the secret to %s without TLS; set token_url", scheme, at.Host)
	}
	if c.Scopes != nil {
		scopes = c.Scopes
	}
	key := fmt.Sprint(at, slices.Sorted(slices.Values(scopes)))
	if c.sources[key] == nil {
		params := url.Values{}
		for name, value := range c.Params {
			params.Set(name, value)
		}
		c.sources[key] = &tokenSource{
			clientcredentials.Config{ClientID: c.ID, ClientSecret: c.Secret, TokenURL: at.String(), Scopes: scopes, EndpointParams: params},
			at.Host, make(chan *oauth2.Token, 1),
		}
		c.sources[key].held <- nil
	}
	return c.sources[key], nil
}

// token returns the token that is held, or a new one if that has expired or is the one that the API has refused.
// oauth2.ReuseTokenSource would not do: it cannot drop a token, and it waits for the server past the call's deadline.
func (e *endpoint) token(ctx context.Context, refused string) (string, error) {
	var token *oauth2.Token
	select {
	case token = <-e.tokens.held:
		defer func() { e.tokens.held <- token }()
	case <-ctx.Done():
		return "", ctx.Err()
	}
	if !token.Valid() || token.AccessToken == refused {
		client := e.client
		client.CheckRedirect = httpcall.FollowNone // the secret would go along
		var err error
		if token, err = e.tokens.config.Token(context.WithValue(ctx, oauth2.HTTPClient, &client)); err != nil {
			return "", e.noToken(err)
		}
	}
	return token.AccessToken, nil
}

// noToken explains a failure to get a token. The call's own request has not been made, so it may be tried again.
func (e *endpoint) noToken(err error) error {
	if refusal, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		detail := strings.TrimSpace(refusal.ErrorCode + " " + refusal.ErrorDescription)
		err = fmt.Errorf("%s answered %d: %.500s", e.tokens.host, refusal.Response.StatusCode, cmp.Or(e.secrets.redact(detail, shortestInError), "no reason"))
		if httpcall.IsTransient(refusal.Response.StatusCode) {
			return httpcall.Retry(refusal.Response, fmt.Errorf("cannot get an access token: %w", err))
		}
		return runtime.Permanent(fmt.Errorf("cannot get an access token: %w; the user should check the client's id, secret and scopes", err))
	}
	return fmt.Errorf("cannot get an access token: %w", httpcall.Failed(e.tokens.host, err, true))
}
