package mcptool

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/auth/extauth"
	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"
)

// A serviceGrant gets tokens with the client's own credentials, and keeps them in memory.
type serviceGrant struct {
	Group

	mu      sync.Mutex
	source  oauth2.TokenSource // nil until the server has asked for a token
	handler *extauth.ClientCredentialsHandler
	asked   []string // the scopes that the server has asked for, with a TokenURL
}

func (s *serviceGrant) token(context.Context) (string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.current()
}

func (s *serviceGrant) current() (string, error) {
	if s.source == nil {
		return "", nil
	}
	token, err := s.source.Token()
	if err != nil {
		s.source = nil // the next request starts from discovery
		return "", s.failure(err)
	}
	return token.AccessToken, nil
}

func (s *serviceGrant) failure(err error) error {
	return fmt.Errorf("the client %s got no token: %w", s.OAuth.ClientID, tokenError(err, s.OAuth.ClientSecret))
}

func (s *serviceGrant) renew(ctx context.Context, refused string, c tokenDemand) (_ string, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if token, err := s.current(); err != nil || token != "" && token != refused && !c.needsMore { // another request has renewed it
		return token, err
	}
	if s.OAuth.TokenURL != "" {
		s.source = s.fromTokenURL(ctx, c)
	} else if s.source, err = s.discover(ctx, c); err != nil {
		return "", s.failure(err)
	}
	return s.current()
}

func (*serviceGrant) refusedAgain(tokenDemand) error { return nil }

func (s *serviceGrant) discover(ctx context.Context, c tokenDemand) (_ oauth2.TokenSource, err error) {
	if s.handler == nil {
		config := &extauth.ClientCredentialsHandlerConfig{Credentials: s.OAuth.credentials(), HTTPClient: s.issuerClient()}
		if s.handler, err = extauth.NewClientCredentialsHandler(config); err != nil {
			return nil, err
		}
	}
	if scopes := s.OAuth.Scopes; len(scopes) > 0 { // the SDK asks for those of the first challenge
		c.header = append([]string{fmt.Sprintf("Bearer scope=%q", strings.Join(scopes, " "))}, c.header...)
	}
	if err := c.putTo(ctx, s.URL, s.handler.Authorize); err != nil {
		return nil, err
	}
	return s.handler.TokenSource(ctx)
}

func (s *serviceGrant) fromTokenURL(ctx context.Context, c tokenDemand) oauth2.TokenSource {
	o := s.OAuth
	config := clientcredentials.Config{
		ClientID: o.ClientID, ClientSecret: o.ClientSecret, TokenURL: o.TokenURL, Scopes: o.Scopes,
		EndpointParams: url.Values{"resource": {resourceAt(s.URL).String()}},
	}
	if s.asked = unionOf(s.asked, c.scopes); len(o.Scopes) == 0 {
		config.Scopes = s.asked
	}
	for name, value := range o.Params {
		config.EndpointParams.Set(name, value)
	}
	return config.TokenSource(s.tokenContext(ctx))
}

func unionOf(lists ...[]string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(lists...))))
}
