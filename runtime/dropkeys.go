package runtime

import (
	"context"
	"slices"

	"github.com/toolgen-dev/toolgen/runtime/internal/conform"
)

// DropKeys takes keys out of every call's arguments, for a client that adds its own, such as "sessionId".
// It goes by the exact name, at the top level only. A tool that has a parameter of that name still gets it.
func DropKeys(keys ...string) Option {
	keys = slices.Clone(keys)
	drop := func(next Handler) Handler {
		return func(ctx context.Context, call Call) (Result, error) {
			if code := ContextOf(ctx).Tool.binding; code != nil {
				call.Args = conform.Drop(code.schema().tree, call.Args, keys)
			}
			return next(ctx, call)
		}
	}
	return Option{set: func(s *Toolset) { s.middleware = slices.Insert(s.middleware, 0, Middleware(drop)) }}
}
