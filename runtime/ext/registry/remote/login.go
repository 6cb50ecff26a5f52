package remote

import (
	"context"

	"github.com/toolgen-dev/toolgen/runtime/mcptool"
)

type mcpOAuth struct {
	// A registered client, or the address of a client ID metadata document. Default: `toolrun login` registers one.
	ID string `json:"client_id,omitempty"`
	// The client's secret, which needs `issuer` or `token_url`. Without a `redirect_url`, the client is a service that gets
	// its own tokens.
	//
	//toolgen:field secret
	Secret string `json:"client_secret,omitempty"`
	// The authorization server that knows the client. A server that names another is refused.
	Issuer string `json:"issuer,omitempty"`
	// Where a service gets its tokens, instead of finding that out from `issuer`.
	TokenURL string `json:"token_url,omitempty"`
	// The scopes to request. Default: those that the server asks for.
	Scopes []string `json:"scopes,omitempty"`
	// Extra parameters for each request to `token_url`, such as `audience`.
	Params map[string]string `json:"params,omitempty"`
	// The client's redirect address, such as `http://127.0.0.1:8765/callback`.
	RedirectURL string `json:"redirect_url,omitempty"`
}

// oauthFor returns what the file says. If that is nothing, a server that has no other credentials may have a login.
func oauthFor(g mcptool.Group, o *mcpOAuth) *mcptool.OAuth {
	if o != nil {
		return &mcptool.OAuth{
			ClientID: o.ID, ClientSecret: o.Secret, Issuer: o.Issuer, TokenURL: o.TokenURL, Scopes: o.Scopes, Params: o.Params, RedirectURL: o.RedirectURL,
		}
	}
	if len(g.Headers) > 0 || g.HTTPClient != nil {
		return nil
	}
	g.OAuth = &mcptool.OAuth{}
	trial, err := mcptool.Import(g) // it refuses an address that no token may go to
	if err != nil {
		return nil
	}
	defer trial.Close()
	return g.OAuth
}

// An account is the login of an MCP server.
type account mcptool.Group

func (a account) Login(ctx context.Context, open func(string) error) error {
	return mcptool.Login(ctx, mcptool.Group(a), open)
}

func (a account) Logout() error { return mcptool.Logout(mcptool.Group(a)) }
