package playground

import (
	"context"
	"log/slog"

	"github.com/toolgen-dev/toolgen/runtime"
)

// ReportAttempts is for a tool that relays its calls: it says how often the real function ran, with the context of the call.
// Reports add up.
func ReportAttempts(ctx context.Context, n int) {
	if report, ok := ctx.Value(attemptsKey{}).(func(int)); ok {
		report(n)
	}
}

type attemptsKey struct{}

// counting returns a context in which [ReportAttempts] reports on c.
func (s *Server) counting(ctx context.Context, c *call) context.Context {
	return context.WithValue(ctx, attemptsKey{}, func(n int) {
		s.update(c, func() { c.attempts, c.relayed = c.attempts+n, true })
	})
}

// An attemptCounter takes the count of attempts from the toolset's record of a call.
type attemptCounter struct {
	slog.Handler
	server *Server
}

func (attemptCounter) Enabled(_ context.Context, level slog.Level) bool {
	return level >= slog.LevelInfo
}

func (a attemptCounter) Handle(ctx context.Context, record slog.Record) error {
	c := a.server.byKey(runtime.ContextOf(ctx).CallID)
	a.server.update(c, func() {
		for attr := range record.Attrs {
			if attr.Key == "attempts" && !c.relayed && c.origin.Definition == nil {
				c.attempts += int(attr.Value.Int64())
			}
		}
		c.counted = true
	})
	return nil
}
