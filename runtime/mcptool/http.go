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
	// Issuer has callers sign in with OAuth; see [NewIssuer]. A caller's scope is the issuer's URL, "#" and their
	// subject, so their sessions, paused calls and memory outlast a token.
	Issuer *Issuer
	// Verify checks the bearer token of each request; see [Tokens]. The UserID that it returns is the
	// caller's scope. With no UserID, each token has a scope of its own. Its Scopes are the
	// caller's permissions. A token that it calls invalid goes on to Issuer, if there is one.
	Verify auth.TokenVerifier
	// AuthenticatedElsewhere says that a gateway or middleware in front has authenticated
	// every request, so that callers from other machines are let in with no Verify.
	AuthenticatedElsewhere bool
	// Origins are the web pages that may call beside the server's own, such as "https://app.example.com". They get
	// CORS headers, and other pages get 403. On a loopback address, a page under any other host name counts as
	// foreign, which defeats DNS rebinding.
	Origins []string
	// MaxRequestBytes limits a request. The default is 4 MiB, and a larger one gets 413.
	//
	// A stateless client must send a paused call back within this limit, and that takes several times the size of
	// its arguments. If it would not fit, the call fails and nobody is asked. The default leaves about 800 KiB for
	// the arguments, and less under "toolgen serve".
	MaxRequestBytes int64
	// MaxSessions limits the open sessions, by default to 10,000. MaxSessionsPerCaller limits those of one token,
	// user or scope, by default to 100. Anonymous callers count as one, and have only the first limit.
	//
	// At either limit, a new session replaces the one that its caller has left idle the longest. If there is none,
	// the request gets 503 for MaxSessions and 429 for MaxSessionsPerCaller.
	MaxSessions, MaxSessionsPerCaller int
	// RateLimit is how many requests each caller may make to this process in a minute. Further ones get 429.
	// Anonymous callers count as one. The default is 600 with an Issuer, and otherwise no limit. A negative number
	// means no limit.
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

// Handler serves streamable HTTP to clients of both generations, at whatever path it is given. With an Issuer, give
// it "/.well-known/" too, where clients learn how to sign in.
//
// Each call sees the values in the context of its own request, not those of the request that opened the session. A
// session is bound to its caller, and ends after an idle hour. A DELETE ends it at once, and cancels its calls and
// open questions.
//
// A response stays open while a call runs, and in a session also while the user is asked. So the WriteTimeout of your
// [http.Server] applies to each write, and not to the whole response. Middleware that wraps the response needs an Unwrap
// method, through which an [http.ResponseController] flushes it and sets its deadline.
//
// With no Issuer, Verify or AuthenticatedElsewhere, a request gets 403 unless it is local:
//
//   - It comes over a Unix socket, or from loopback with a loopback Host.
//   - It shows no sign of a proxy. The signs are HTTP/1.0, and headers such as Forwarded, X-Forwarded-For,
//     X-Real-IP and Via.
//
// A relay that leaves no such sign, such as an SSH tunnel, cannot be told from a local program.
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
	handler = timeEachWrite(allowChallenge(config.Issuer.metadataURL(), handler))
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
