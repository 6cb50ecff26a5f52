package mcptool

import (
	"cmp"
	"crypto/tls"
	"net/http"
	"slices"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// HTTPConfig says who may call a server over HTTP. The zero value lets in only programs on this machine.
type HTTPConfig struct {
	// Issuer makes the server an OAuth resource server; see [NewIssuer]. A caller's scope is the issuer's URL, "#" and their subject.
	Issuer *Issuer
	// Verify checks the bearer token of each request; see [Tokens]. The UserID that it returns is the
	// caller's scope. With no UserID, each token has a scope of its own. Its Scopes are the
	// caller's permissions. A token that it calls invalid goes on to Issuer, if there is one.
	Verify auth.TokenVerifier
	// AuthenticatedElsewhere says that a gateway or middleware in front has authenticated
	// every request, so that callers from other machines are let in with no Verify.
	AuthenticatedElsewhere bool
	// Origins are the web pages that may call beside the server's own, such as "https://app.example.com".
	Origins []string
	// MaxRequestBytes limits a request. The default is 4 MiB.
	MaxRequestBytes int64
	// MaxSessions limits the open sessions, by default to 10,000. MaxSessionsPerCaller limits those of one
	// token, user or scope, by default to 100. At either limit, a new session takes the place of the
	// one that its caller has left idle the longest, and is refused if there is none.
	MaxSessions, MaxSessionsPerCaller int
	// RateLimit is how many requests each caller may make in a minute; further ones get 429. All whom nothing
	// names count as one. The default is 600 with an Issuer, and otherwise no limit, which a negative number gives too.
	RateLimit int
	// TLS has [Serve] speak HTTPS.
	TLS *tls.Config
}

// authenticates reports whether anything checks who the callers are.
func (c HTTPConfig) authenticates() bool { return c.takesTokens() || c.AuthenticatedElsewhere }

func (c HTTPConfig) takesTokens() bool { return c.Verify != nil || c.Issuer != nil }

const (
	headerVersion = "Mcp-Protocol-Version"
	headerSession = "Mcp-Session-Id"
	headerMethod  = "Mcp-Method"
	methodListen  = "subscriptions/listen"

	sessionIdle = time.Hour
	httpGrace   = 10 * time.Second
)

// Handler serves streamable HTTP to clients of both generations, at whatever path it is given.
// Each call sees the values in the context of its own request. With an Issuer, give it "/.well-known/" too, for the metadata.
//
// It refuses a request from a foreign web page, one that is too large, and one whose token is refused.
// With no Issuer, Verify or AuthenticatedElsewhere, it also refuses one that comes from another machine or through a proxy.
func Handler(server *mcp.Server, config HTTPConfig) http.Handler {
	limit := cmp.Or(config.MaxRequestBytes, mcp.DefaultMaxRequestBodyBytes)
	sdk := func(options mcp.StreamableHTTPOptions) http.Handler {
		// The SDK's check of the host would refuse a proxy on this machine. requireLocal and checkOrigin do its job.
		options.MaxRequestBodyBytes, options.DisableLocalhostProtection = limit, true
		return mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &options)
	}
	// One handler of the SDK cannot do both: sessions rule out the new generation, and without them the old cannot be asked.
	sessions := newSessions(server, config, sdk(mcp.StreamableHTTPOptions{SessionTimeout: sessionIdle}))
	stateless := sdk(mcp.StreamableHTTPOptions{Stateless: true, PropagateRequestCancellation: true})
	var handler http.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r = r.WithContext(withRequestLimit(r.Context(), limit))
		if r.Header.Get(headerVersion) < firstStateless {
			sessions.ServeHTTP(w, r)
		} else if checkTaskHeader(w, r, limit) {
			stateless.ServeHTTP(w, r)
		}
	})
	handler = allowChallenge(config.Issuer.metadataURL(), handler)
	if config.RateLimit > 0 || config.RateLimit == 0 && config.Issuer != nil {
		handler = limitRate(cmp.Or(config.RateLimit, signedInRate), handler)
	}
	if config.takesTokens() {
		handler = requireToken(config, handler)
	}
	handler = checkOrigin(slices.Clone(config.Origins), handler)
	if config.Issuer != nil {
		handler = serveMetadata(config.Issuer, server, handler)
	}
	if !config.authenticates() {
		handler = requireLocal(handler)
	}
	return handler
}
