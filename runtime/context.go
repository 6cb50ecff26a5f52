package runtime

import (
	"context"
	"strings"
	"sync/atomic"

	"github.com/toolgen-dev/toolgen/runtime/internal/journal"
	"github.com/toolgen-dev/toolgen/runtime/internal/secret"
)

// A Context is the context of one attempt at a call. A tool's function gets it by
// taking a *Context; hooks, middleware and deeper code get it from [ContextOf].
type Context struct {
	context.Context

	// Tool is the tool being called. It must not be changed.
	Tool *Tool
	// CallID is the model's id for the call, and empty under Invoke.
	CallID string
	// Attempt counts from 1. It is 0 in middleware.
	Attempt int

	state *callState // nil outside any call
}

// A callState is what the contexts that derive from one attempt's, or from a call's in middleware, have in common.
type callState struct {
	invocation *invocation         // set in middleware
	mask       func(string) string // hides the attempt's secret values; nil if it can have none
	resumed    *resumption
	partial    atomic.Pointer[string] // what the attempt has given to Partial
	approvedBy string

	place *journal.Place
	args  []byte     // as the caller gave them
	first *callState // of the call's first hook or attempt, which has the key of a call with no place
	key   atomic.Pointer[string]
}

type (
	contextKey  struct{}
	scopeKey    struct{}
	approverKey struct{}
	sessionKey  struct{}
	progressKey struct{}
)

// Value implements [context.Context].
func (c *Context) Value(key any) any {
	if key == (contextKey{}) {
		return c
	}
	return c.Context.Value(key)
}

// ContextOf returns ctx as the Context of the call that it belongs to.
// Outside any call, the result has no Tool.
func ContextOf(ctx context.Context) *Context {
	if c, ok := ctx.(*Context); ok {
		return c
	}
	var derived Context
	if outer, ok := ctx.Value(contextKey{}).(*Context); ok {
		derived = *outer
	}
	derived.Context = ctx
	return &derived
}

// WithScope returns a context whose calls belong to one user or tenant.
// Cached results and paused batches stay within their scope.
//
// An id that begins with [Anonymous] names no user, and only keeps callers apart.
func WithScope(ctx context.Context, id string) context.Context {
	return context.WithValue(ctx, scopeKey{}, id)
}

// ScopeOf returns the id that was given to [WithScope], or "".
func ScopeOf(ctx context.Context) string {
	id, _ := ctx.Value(scopeKey{}).(string)
	return id
}

// Anonymous begins the scopes that agents, MCP servers and commands set when the host has named no user.
// Most last for one conversation or request.
const Anonymous = "anonymous:"

// Local is the scope of a program that serves one person, such as their own command line or stdio server.
// It names no user, but unlike the other anonymous scopes it lasts, and so may keep a memory.
const Local = Anonymous + "cli"

// UserOf returns the scope, or "" if that is anonymous. What should outlive a conversation, such as memory, is kept by it.
func UserOf(ctx context.Context) string {
	if scope := ScopeOf(ctx); !strings.HasPrefix(scope, Anonymous) {
		return scope
	}
	return ""
}

// Progress is a tool's report on a call that is still running.
type Progress struct {
	CallID string
	// Done rises towards Total, which is 0 if it is not known.
	Done, Total float64
	Message     string
}

// WithProgress returns a context whose calls report their progress to listen, perhaps concurrently.
func WithProgress(ctx context.Context, listen func(Progress)) context.Context {
	return context.WithValue(ctx, progressKey{}, listen)
}

// Progress tells the host how far the call has come. It does nothing if nobody listens or the context has ended.
func (c *Context) Progress(done, total float64, message string) {
	if listen, _ := c.Value(progressKey{}).(func(Progress)); listen != nil && c.Err() == nil {
		if c.state != nil && c.state.mask != nil {
			message = c.state.mask(message)
		}
		listen(Progress{CallID: c.CallID, Done: done, Total: total, Message: secret.Credentials(message)})
	}
}
