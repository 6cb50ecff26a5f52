package remote

import (
	"context"

	"github.com/toolgen-dev/toolgen/runtime/mcptool"
)

type mcpOAuth struct {
	ID string `json:"client_id,omitempty"` // Of a registered client. If left out, login registers one.
	// With no redirect_url, it makes this a service that gets its own tokens.
	//
	//toolgen:field secret
	Secret      string            `json:"client_secret,omitempty"`
	Issuer      string            `json:"issuer,omitempty"`       // The authorization server that knows the client.
	TokenURL    string            `json:"token_url,omitempty"`    // Where a service gets its tokens, in place of issuer.
	Scopes      []string          `json:"scopes,omitempty"`       // Replace those that the server asks for.
	Params      map[string]string `json:"params,omitempty"`       // Sent with each request to token_url, such as audience.
	RedirectURL string            `json:"redirect_url,omitempty"` // The client's, such as http://127.0.0.1:8765/callback.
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
