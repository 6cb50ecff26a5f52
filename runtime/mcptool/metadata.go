package mcptool

import (
	"context"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/modelcontextprotocol/go-sdk/oauthex"

	"github.com/toolgen-dev/toolgen/runtime"
)

const metadataPath = "/.well-known/oauth-protected-resource"

// metadataURL returns where RFC 9728 puts the audience's metadata, or "" with no issuer.
func (i *Issuer) metadataURL() string {
	if i == nil {
		return ""
	}
	return i.audience.Scheme + "://" + i.audience.Host + metadataPath + strings.TrimSuffix(i.audience.EscapedPath(), "/")
}

// serveMetadata tells anyone where to sign in, and which scopes to ask for. Without those, a
// client would get a token with no permission, see no tool that needs one, and never ask for more.
func serveMetadata(issuer *Issuer, server *mcp.Server, next http.Handler) http.Handler {
	var mu sync.Mutex
	var scopes []string
	var read time.Time
	current := func() []string {
		mu.Lock()
		defer mu.Unlock()
		if issuer.claim == scopeClaim && time.Since(read) > time.Minute {
			scopes, read = requiredPermissions(server), time.Now()
		}
		return scopes
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !strings.HasPrefix(r.URL.Path, metadataPath) {
			next.ServeHTTP(w, r)
			return
		}
		auth.ProtectedResourceMetadataHandler(&oauthex.ProtectedResourceMetadata{
			Resource: issuer.audience.String(), AuthorizationServers: []string{issuer.url},
			ScopesSupported: current(), BearerMethodsSupported: []string{"header"},
		}).ServeHTTP(w, r)
	})
}

// A survey collects the permissions of every toolset on a server, which the SDK gives no way to reach but by a request.
type survey struct {
	mu          sync.Mutex
	permissions map[string]bool
}

type surveyKey struct{}

func requiredPermissions(server *mcp.Server) []string {
	found := &survey{permissions: map[string]bool{}}
	// A host's middleware may refuse the list, and the metadata then names no scope.
	_ = probe(context.WithValue(context.Background(), surveyKey{}, found), server, func(ctx context.Context, session *mcp.ClientSession) error {
		_, err := session.ListTools(ctx, nil)
		return err
	})
	found.mu.Lock()
	defer found.mu.Unlock()
	return slices.Sorted(maps.Keys(found.permissions))
}

// answerSurvey adds the toolset's permissions, if the request is one of requiredPermissions.
func (s *service) answerSurvey(ctx context.Context) {
	found, ok := ctx.Value(surveyKey{}).(*survey)
	if !ok {
		return
	}
	ctx, cancel := context.WithTimeout(runtime.WithCaller(ctx, runtime.Caller{Operator: true}), fetchTimeout)
	defer cancel()
	var tools []*runtime.Tool
	for _, set := range []*runtime.Toolset{s.set, s.set.Resources(), s.set.Prompts()} {
		if set != nil {
			own, _ := set.Tools(ctx) // those of a source that is down are left for the next time
			tools = append(tools, own...)
		}
	}
	found.mu.Lock()
	defer found.mu.Unlock()
	for _, tool := range tools {
		for _, permission := range tool.Config.Requires {
			found.permissions[permission] = true
		}
	}
}
