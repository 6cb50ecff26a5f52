package mcptool

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen-dev/toolgen/runtime"
)

const (
	sessionScope = runtime.Anonymous + "mcp-session:"
	requestScope = runtime.Anonymous + "mcp-request:"
	subjectScope = "mcp-caller:"
)

// scoped returns ctx in the scope of the request's caller. A caller whom nothing identifies gets a scope of its own.
func (s *service) scoped(ctx context.Context, req mcp.Request, state string) context.Context {
	extra, session := req.GetExtra(), req.GetSession().(*mcp.ServerSession)
	named := runtime.ScopeOf(ctx)
	if extra != nil {
		ctx = withHTTPCaller(ctx, extra.TokenInfo)
		named = httpCaller(ctx, extra.TokenInfo)
	}
	switch {
	case named != "":
		return runtime.WithScope(ctx, named)
	case streamOf(ctx) != nil && streamOf(ctx).session != "": // the same in every replica
		return runtime.WithScope(ctx, sessionScope+digest("scope of "+streamOf(ctx).session))
	case extra == nil || session.ID() != "":
		return runtime.WithScope(ctx, s.scopeOf(session))
	}
	// Stateless and unnamed, a call that goes on is known only by its state. The scope named there
	// is the client's word, but nothing runs unless the sealed part was made in that scope.
	if scope, _ := splitState(state); strings.HasPrefix(scope, requestScope) {
		return runtime.WithScope(ctx, scope)
	}
	return runtime.WithScope(ctx, requestScope+rand.Text())
}

// httpCaller returns the scope that the token or the host names for a caller over HTTP, or "".
func httpCaller(ctx context.Context, token *auth.TokenInfo) string {
	scope := runtime.ScopeOf(ctx)
	if token != nil && token.UserID != "" {
		scope = token.UserID
	}
	if scope == runtime.Local { // that is the person who started the server, and has their memory
		scope = ""
	}
	if subject := runtime.CallerOf(ctx).Subject; scope == "" && subject != "" {
		return subjectScope + subject
	}
	return scope
}

// withHTTPCaller returns ctx with the caller whom the host has named, or else the token's. That is never the operator.
func withHTTPCaller(ctx context.Context, token *auth.TokenInfo) context.Context {
	named := runtime.CallerOf(ctx)
	if !named.Operator && (token == nil || !named.IsZero()) {
		return ctx
	}
	return runtime.WithCaller(ctx, callerOf(token))
}

// callerOf leaves out the Extra of a host's own verifier: it may hold the token, and a caller is stored with their work.
func callerOf(token *auth.TokenInfo) runtime.Caller {
	if token == nil {
		return runtime.Caller{}
	}
	if signedIn, ok := token.Extra[callerEntry].(runtime.Caller); ok {
		signedIn.Operator = false
		return signedIn
	}
	return runtime.Caller{Subject: token.UserID, Permissions: token.Scopes}
}

// callerEntry is where an issuer's verifier leaves the caller in a token's Extra.
const callerEntry = "toolgen/caller"

// scopeOf does not use the session's id: that lets its holder act as the client, and scopes are logged.
func (s *service) scopeOf(session *mcp.ServerSession) string {
	if scope, ok := s.sessions.Load(session); ok {
		return scope.(string)
	}
	scope, raced := s.sessions.LoadOrStore(session, sessionScope+rand.Text())
	if !raced {
		go func() {
			_ = session.Wait() // how it ended is for whoever connected it
			s.sessions.Delete(session)
		}()
	}
	return scope.(string)
}

// callerName returns the name under which a store has the caller as a requester, and logs their answers.
func callerName(ctx context.Context) string {
	if subject, scope := runtime.CallerOf(ctx).Subject, runtime.ScopeOf(ctx); subject != "" || strings.HasPrefix(scope, runtime.Anonymous) {
		return subject
	}
	return runtime.ScopeOf(ctx)
}

// digest stands in the store for an id that would let its reader act as the client.
func digest(id string) string { return fmt.Sprintf("%.16x", sha256.Sum256([]byte(id))) }

// joinState makes what a client holds of a paused call: the sealed batch, after its scope if that is only the request's.
func joinState(scope, sealed string) string {
	if strings.HasPrefix(scope, requestScope) {
		return scope + "." + sealed
	}
	return sealed
}

func splitState(state string) (scope, sealed string) {
	if scope, sealed, ok := strings.Cut(state, "."); ok {
		return scope, sealed
	}
	return "", state
}
