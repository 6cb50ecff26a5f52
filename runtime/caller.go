package runtime

import (
	"context"
	"slices"
)

// A Caller is a person or a service whom the host has authenticated.
type Caller struct {
	// Subject is their name or id.
	Subject string `json:"subject"`
	// Permissions are their roles, or the scopes of their token.
	Permissions []string `json:"permissions,omitempty"`
	// Claims are whatever else the host or their token says of them.
	Claims map[string]any `json:"claims,omitempty"`
	// Operator says that this is the person who started the program, at its command line or over stdio.
	// They hold every permission. A caller over HTTP is never the operator.
	Operator bool `json:"operator,omitempty"`
}

// Has reports whether the caller holds a permission.
func (c Caller) Has(permission string) bool {
	return c.Operator || slices.Contains(c.Permissions, permission)
}

// IsZero reports whether nothing is known of the caller.
func (c Caller) IsZero() bool {
	return c.Subject == "" && len(c.Permissions) == 0 && len(c.Claims) == 0 && !c.Operator
}

type callerKey struct{}

// WithCaller returns a context whose calls and decisions are made by caller. It does not set the scope, which may be a whole tenant's.
func WithCaller(ctx context.Context, caller Caller) context.Context {
	return context.WithValue(ctx, callerKey{}, caller)
}

// AsOperator returns a context for a program's own command line. Unless ctx has a caller, that is
// the operator, and unless it has a scope, that is [Local].
func AsOperator(ctx context.Context) context.Context {
	if CallerOf(ctx).IsZero() {
		ctx = WithCaller(ctx, Caller{Operator: true})
	}
	if ScopeOf(ctx) == "" {
		ctx = WithScope(ctx, Local)
	}
	return ctx
}

// CallerOf returns what was given to [WithCaller], or the zero Caller. In a call that someone else has approved, it is the requester.
func CallerOf(ctx context.Context) Caller {
	caller, _ := ctx.Value(callerKey{}).(Caller)
	return caller
}

// ApprovedBy returns who approved the call, as their [Decision] names them. It is empty until someone has.
func (c *Context) ApprovedBy() string {
	if c.state == nil {
		return ""
	}
	return c.state.approvedBy
}
