package mcptool

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"

	"github.com/toolgen-dev/toolgen/runtime"
)

// Tokens returns a verifier that takes just these tokens, each as another caller, with no permission.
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

// verify asks the host's verifier, and the issuer about a token that it does not know.
func (c HTTPConfig) verify(ctx context.Context, token string, r *http.Request) (info *auth.TokenInfo, err error) {
	if c.Verify != nil {
		info, err = c.Verify(ctx, token, r)
	}
	if c.Issuer != nil && (c.Verify == nil || errors.Is(err, auth.ErrInvalidToken)) {
		return c.Issuer.verify(ctx, token, r)
	}
	if err == nil && info != nil && info.UserID == "" { // the SDK binds a session to its caller only if that has a UserID
		info = new(*info)
		info.UserID = tokenScope(token)
	}
	return info, masked(err) // the SDK sends its text to the caller
}

// requireToken lets in the requests with a valid token, and gives each its caller.
func requireToken(config HTTPConfig, next http.Handler) http.Handler {
	signedIn := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ctx, token := r.Context(), auth.TokenInfoFromContext(r.Context())
		if onlyListens(r) && !token.Expiration.IsZero() {
			var cancel context.CancelFunc
			ctx, cancel = context.WithDeadline(ctx, token.Expiration)
			defer cancel()
		}
		next.ServeHTTP(w, r.WithContext(runtime.WithCaller(ctx, callerOf(token))))
	})
	options := &auth.RequireBearerTokenOptions{AllowMissingExpiration: true, ResourceMetadataURL: config.Issuer.metadataURL()}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// The token is verified here, as the SDK has no status for an issuer that is down, and may send a 401 with no challenge.
		fields := strings.Fields(r.Header.Get("Authorization"))
		if len(fields) != 2 || !strings.EqualFold(fields[0], "bearer") {
			w.Header().Set(headerChallenge, bearerChallenge("resource_metadata", options.ResourceMetadataURL))
			http.Error(w, "no bearer token", http.StatusUnauthorized)
			return
		}
		info, err := config.verify(r.Context(), fields[1], r)
		if errors.Is(err, errIssuerDown) {
			refuseForNow(w, http.StatusServiceUnavailable, fetchTimeout, err)
			return
		}
		verdict := func(context.Context, string, *http.Request) (*auth.TokenInfo, error) { return info, err }
		auth.RequireBearerToken(verdict, options)(signedIn).ServeHTTP(w, r)
	})
}

func refuseForNow(w http.ResponseWriter, status int, wait time.Duration, why error) {
	w.Header().Set("Retry-After", fmt.Sprint(int64((wait+time.Second-1)/time.Second)))
	http.Error(w, why.Error(), status)
}
