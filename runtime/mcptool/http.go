package mcptool

import (
	"context"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// HTTPConfig says who may call a server over HTTP.
type HTTPConfig struct {
	// Verify checks the bearer token of each request; see [Tokens]. The UserID that it returns is the
	// caller's scope. With no UserID, each token has a scope of its own. If Verify is nil, anyone may call.
	Verify auth.TokenVerifier
	// Origins are the web pages that may call beside the server's own, such as "https://app.example.com".
	Origins []string
	// MaxRequestBytes limits a request. The default is 4 MiB.
	MaxRequestBytes int64
}

const (
	headerVersion = "Mcp-Protocol-Version"
	headerSession = "Mcp-Session-Id"
	headerMethod  = "Mcp-Method"
	methodListen  = "subscriptions/listen"

	sessionIdle = time.Hour
	httpGrace   = 10 * time.Second
)

// Tokens returns a verifier that takes just these tokens, each as another caller.
func Tokens(tokens ...string) auth.TokenVerifier {
	known := map[string]bool{}
	for _, token := range tokens {
		known[tokenScope(token)] = true
	}
	return func(_ context.Context, token string, _ *http.Request) (*auth.TokenInfo, error) {
		// Comparing digests takes no time that depends on how much of a token is right.
		if scope := tokenScope(token); known[scope] {
			return &auth.TokenInfo{UserID: scope}, nil
		}
		return nil, auth.ErrInvalidToken
	}
}

func tokenScope(token string) string {
	return fmt.Sprintf("mcp-token:%x", sha256.Sum256([]byte(token)))
}

// Handler serves streamable HTTP to clients of both generations, at whatever path it is given.
//
// It refuses a request from a foreign web page, one that reaches a loopback address
// under another host's name, one that is too large, and one that config.Verify refuses.
func Handler(server *mcp.Server, config HTTPConfig) http.Handler {
	get := func(*http.Request) *mcp.Server { return server }
	// One handler of the SDK cannot do both: sessions rule out the new generation, and without them the old cannot be asked.
	sessions := mcp.NewStreamableHTTPHandler(get, &mcp.StreamableHTTPOptions{MaxRequestBodyBytes: config.MaxRequestBytes, SessionTimeout: sessionIdle})
	stateless := mcp.NewStreamableHTTPHandler(get, &mcp.StreamableHTTPOptions{MaxRequestBodyBytes: config.MaxRequestBytes, Stateless: true, PropagateRequestCancellation: true})
	var handler http.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get(headerVersion) >= firstStateless {
			stateless.ServeHTTP(w, r)
		} else {
			sessions.ServeHTTP(w, r)
		}
	})
	if config.Verify != nil {
		handler = requireToken(config.Verify, handler)
	}
	return checkOrigin(slices.Clone(config.Origins), handler)
}

func requireToken(verify auth.TokenVerifier, next http.Handler) http.Handler {
	// The SDK binds a session to its caller only if that has a UserID.
	named := func(ctx context.Context, token string, r *http.Request) (*auth.TokenInfo, error) {
		info, err := verify(ctx, token, r)
		if err == nil && info != nil && info.UserID == "" {
			info = new(*info)
			info.UserID = tokenScope(token)
		}
		return info, err
	}
	// The SDK's refusal has no challenge unless there is OAuth metadata, and a 401 must have one.
	const challenge = "WWW-Authenticate"
	guarded := auth.RequireBearerToken(named, &auth.RequireBearerTokenOptions{AllowMissingExpiration: true})(
		http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			w.Header().Del(challenge)
			next.ServeHTTP(w, r)
		}))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set(challenge, "Bearer")
		guarded.ServeHTTP(w, r)
	})
}

// checkOrigin is stricter than [http.CrossOriginProtection], as MCP wants GET checked too.
func checkOrigin(allowed []string, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if origin := r.Header.Get("Origin"); origin != "" && !slices.Contains(allowed, origin) {
			if page, err := url.Parse(origin); err != nil || page.Host == "" || !strings.EqualFold(page.Host, r.Host) {
				http.Error(w, fmt.Sprintf("Forbidden: the origin %.100q may not call this server", origin), http.StatusForbidden)
				return
			}
		}
		next.ServeHTTP(w, r)
	})
}
