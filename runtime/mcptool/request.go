package mcptool

import (
	"context"
	"crypto/rand"
	"net/http"
	goruntime "runtime"
	"sync"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// The SDK runs every message of a session in the context of the HTTP request that opened it, with that request's
// token and whatever middleware derived from it. The code here gives each message the values of its own request.

// headerRequest names a request's context, as the header is all of a request that the SDK hands on with a message.
const headerRequest = "Toolgen-Request"

// requestValues holds the contexts of a session's HTTP requests.
type requestValues struct {
	byName sync.Map    // of context.Context
	opened atomic.Bool // the SDK is done with the context of the first
}

// attach returns a copy of r whose messages can find r's context.
func (v *requestValues) attach(r *http.Request) *http.Request {
	name := []string{rand.Text()}
	v.byName.Store(name[0], context.WithoutCancel(r.Context()))
	// A message may be handled after its request has ended, or never. So the context is kept for as long as the header is.
	goruntime.AddCleanup(&name[0], func(name string) { v.byName.Delete(name) }, name[0])
	r = r.Clone(r.Context())
	r.Header[headerRequest] = name
	return r
}

// Both keys hold the *session, but only the second does so within inOwnRequest.
type (
	sessionKey    struct{}
	ownSessionKey struct{}
)

// A sessionContext is the context that the SDK keeps for a session. Once that is open, it has none of the first request's values.
type sessionContext struct {
	context.Context
	session *session
}

func (o sessionContext) Value(key any) any {
	switch {
	case key == sessionKey{}, key == ownSessionKey{}:
		return o.session
	case o.session.values.opened.Load():
		return nil
	}
	return o.Context.Value(key)
}

// A messageContext is the SDK's context for a message, with the values of the HTTP request that brought it.
type messageContext struct {
	context.Context
	request context.Context
}

func (m messageContext) Value(key any) any {
	if key == (sessionKey{}) { // so that inOwnRequest acts once, however often the server has it
		return nil
	}
	if value := m.Context.Value(key); value != nil {
		return value
	}
	return m.request.Value(key)
}

// inOwnRequest runs each message of a session with the values of its own request, and cancels it when the session ends.
func inOwnRequest(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		s, ok := ctx.Value(sessionKey{}).(*session)
		if !ok || req.GetExtra() == nil {
			return next(ctx, method, req)
		}
		s.values.opened.Store(true)
		s.setSession(req.GetSession().(*mcp.ServerSession))
		defer s.use()()
		if request, ok := s.values.byName.Load(req.GetExtra().Header.Get(headerRequest)); ok {
			ctx = messageContext{ctx, request.(context.Context)}
		}
		if err := chargeMessage(ctx); err != nil {
			return nil, err
		}
		ctx, release := until(ctx, s.life)
		defer release()
		return next(ctx, method, req)
	}
}

// until returns a context that also ends when other does.
func until(ctx, other context.Context) (_ context.Context, release func()) {
	ctx, cancel := context.WithCancel(ctx)
	stop := context.AfterFunc(other, cancel)
	return ctx, func() {
		stop()
		cancel()
	}
}
