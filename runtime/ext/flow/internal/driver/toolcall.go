package driver

import "context"

type toolCallKey struct{}

// WithToolCall says whether a flow is being called as a tool, so that its pauses become its caller's.
func WithToolCall(ctx context.Context, is bool) context.Context {
	return context.WithValue(ctx, toolCallKey{}, is)
}

// IsToolCall returns what was given to [WithToolCall].
func IsToolCall(ctx context.Context) bool {
	is, _ := ctx.Value(toolCallKey{}).(bool)
	return is
}
