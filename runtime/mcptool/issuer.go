package mcptool

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/modelcontextprotocol/go-sdk/auth"

	"github.com/toolgen-dev/toolgen/runtime"
)

// IssuerConfig sets up [NewIssuer].
type IssuerConfig struct {
	// URL is the issuer, exactly as its tokens spell it in iss. It is https, or http on loopback.
	URL string
	// Audience is this server's address as clients know it, such as "https://mcp.example.com/mcp". A token must
	// have it in aud. It too is https, or http on loopback.
	Audience string
	// PermissionsClaim names the claim that lists a caller's permissions, in an array or separated by spaces.
	// The default is "scope". Dots lead into objects, as in "realm_access.roles".
	PermissionsClaim string
	// Client fetches the issuer's metadata and keys. Set one for a private certificate authority.
	Client *http.Client
	// Logger is told why the keys could not be fetched. The default is [slog.Default].
	Logger *slog.Logger
}

// An Issuer is the OAuth authorization server with which callers sign in.
//
// Each request's access token must be a signed JWT with a sub claim. Its signature, iss, aud, exp and nbf are
// checked. Opaque tokens are refused, and so are tokens that are bound to a key, as with DPoP. The issuer is not
// asked about each token, so a revoked one works until it expires.
//
// Tools get the token's subject, permissions and claims from [runtime.CallerOf], and a store keeps those with
// unfinished work. The token itself is never logged, stored, given to a tool or sent to another server.
//
// The issuer's keys are found by OpenID or OAuth discovery. They are fetched for the first token, again after five
// minutes, and at once for a token that they do not fit, at most once a second. While the issuer is down, the last
// keys serve until they are an hour old. Any other token gets 503.
type Issuer struct {
	url, claim string
	audience   *url.URL
	keys       *issuerKeys
}

const scopeClaim = "scope"

// NewIssuer checks config. It sends no request, so a server can start while its issuer is down.
func NewIssuer(config IssuerConfig) (*Issuer, error) {
	if _, err := parseIdentifier(config.URL); err != nil {
		return nil, fmt.Errorf("the issuer %w", err)
	}
	audience, err := parseIdentifier(config.Audience)
	if err != nil {
		return nil, fmt.Errorf("the audience, which is this server's address as clients know it, %w", err)
	}
	return &Issuer{url: config.URL, claim: cmp.Or(config.PermissionsClaim, scopeClaim), audience: audience, keys: newIssuerKeys(config)}, nil
}

func parseIdentifier(text string) (*url.URL, error) {
	u, err := url.Parse(text)
	if err != nil || !isProtected(u) || u.User != nil || strings.ContainsAny(text, "?#") {
		return nil, fmt.Errorf("is %q; want an https URL, or http on loopback, with no password, query or fragment", runtime.MaskCredentials(text))
	}
	return u, nil
}

// isProtected reports whether nobody on the network can read or change what is exchanged with u.
func isProtected(u *url.URL) bool {
	return u.Scheme == "https" && u.Hostname() != "" || u.Scheme == "http" && isLoopback(u.Host)
}

// algorithms are those with a public key. Neither "none" nor a shared secret is among them.
var algorithms = []string{oidc.RS256, oidc.RS384, oidc.RS512, oidc.PS256, oidc.PS384, oidc.PS512, oidc.ES256, oidc.ES384, oidc.ES512, oidc.EdDSA}

// verify is an [auth.TokenVerifier]. Its errors go to the caller, and quote nothing of the token.
func (i *Issuer) verify(ctx context.Context, raw string, _ *http.Request) (*auth.TokenInfo, error) {
	signature := &signatureCheck{keys: i.keys}
	config := &oidc.Config{SupportedSigningAlgs: algorithms, SkipClientIDCheck: true} // isAudience takes its place
	token, err := oidc.NewVerifier(i.url, signature, config).Verify(ctx, raw)
	_, expired := errors.AsType[*oidc.TokenExpiredError](err)
	var claims map[string]any
	switch {
	case errors.Is(signature.err, errIssuerDown):
		return nil, errIssuerDown
	case expired:
		return nil, invalidToken("it has expired, or has no expiry")
	case err != nil || token.Claims(&claims) != nil:
		return nil, invalidToken("it is not a JWT that " + i.url + " has issued and signed, or is not valid yet")
	case !slices.ContainsFunc(token.Audience, i.isAudience):
		return nil, invalidToken("its audience is not " + i.audience.String())
	case token.Subject == "":
		return nil, invalidToken("it names no subject")
	case claims["cnf"] != nil:
		return nil, invalidToken("it is bound to a key, and this server takes only bearer tokens")
	}
	caller := runtime.Caller{Subject: token.Subject, Permissions: words(claimAt(claims, i.claim)), Claims: claims}
	return &auth.TokenInfo{
		UserID: i.url + "#" + token.Subject, // an issuer has no "#", so no two callers have one scope
		Scopes: words(claims[scopeClaim]), Expiration: token.Expiry, Extra: map[string]any{callerEntry: caller},
	}, nil
}

func invalidToken(why string) error { return fmt.Errorf("%w: %s", auth.ErrInvalidToken, why) }

// isAudience allows for clients that add a slash to an address with no path.
func (i *Issuer) isAudience(name string) bool {
	own := i.audience.String()
	return name == own || len(i.audience.Path) <= 1 && strings.TrimSuffix(name, "/") == strings.TrimSuffix(own, "/")
}

// claimAt prefers a claim of that very name, as some are URLs.
func claimAt(claims map[string]any, path string) any {
	if value, ok := claims[path]; ok {
		return value
	}
	name, rest, _ := strings.Cut(path, ".")
	if inner, ok := claims[name].(map[string]any); ok {
		return claimAt(inner, rest)
	}
	return nil
}

func words(claim any) (all []string) {
	switch claim := claim.(type) {
	case string:
		return strings.Fields(claim)
	case []any:
		for _, item := range claim {
			if word, ok := item.(string); ok {
				all = append(all, word)
			}
		}
	}
	return all
}
