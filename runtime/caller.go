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
}

// Has reports whether the caller holds a permission.
func (c Caller) Has(permission string) bool { return slices.Contains(c.Permissions, permission) }

type callerKey struct{}

// WithCaller returns a context whose calls and decisions are made by caller. It does not set the scope, which may be a whole tenant's.
func WithCaller(ctx context.Context, caller Caller) context.Context {
	return context.WithValue(ctx, callerKey{}, caller)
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
