package runtime

import (
	"context"
	"maps"
)

// Scope returns the scope in which the batch was made.
func (b *Batch) Scope() string { return b.scope }

type requesterKey struct{}

// ForRequester returns a context in which to go on with the conversation that b paused. As b's own calls, those that
// [Toolset.Run] makes in it get no provided value that differs from the one that b's caller had.
func (b *Batch) ForRequester(ctx context.Context) context.Context {
	all := valuePrints{}
	for i := range b.entries {
		maps.Copy(all, b.entries[i].caller)
	}
	if len(all) == 0 {
		return ctx
	}
	return context.WithValue(ctx, requesterKey{}, all)
}

// takeRequester returns whom a new batch's calls are bound to, and a context that leaves the functions free to provide other values.
func takeRequester(ctx context.Context) (valuePrints, context.Context) {
	requester, _ := ctx.Value(requesterKey{}).(valuePrints)
	if requester == nil {
		return nil, ctx
	}
	return requester, context.WithValue(ctx, requesterKey{}, valuePrints(nil))
}

// A Requester is who began a piece of work, as far as that can be stored: the scope, the caller, and digests of the provided values.
type Requester struct {
	Scope  string      `json:"scope,omitempty"`
	Caller Caller      `json:"caller,omitzero"`
	Values valuePrints `json:"values,omitempty"`
}

// RequesterOf returns who is making the request in ctx.
func RequesterOf(ctx context.Context) Requester {
	return Requester{ScopeOf(ctx), CallerOf(ctx), valuePrints{}.with(ctx)}
}

// Context returns a context in which to go on with the requester's work. It has their scope and caller. Its batches get
// no provided value that differs from theirs, and none of ctx's that they did not have. The host must provide theirs again.
func (r Requester) Context(ctx context.Context) context.Context {
	for p := range providers(ctx) {
		if _, had := r.Values[p.key.typeName()]; !had {
			ctx = &provider{Context: ctx, key: p.key}
		}
	}
	return context.WithValue(WithCaller(WithScope(ctx, r.Scope), r.Caller), requesterKey{}, r.Values)
}
