package driver

import (
	"context"
	"log/slog"

	"github.com/toolgen-dev/toolgen/runtime"
)

// CountAttempts has the driver tell the parent how often each call's function ran.
func (d *Driver) CountAttempts() {
	d.options = append(d.options, runtime.Logger(slog.New(attemptSender{slog.DiscardHandler, &d.out})))
}

type commandKey struct{}

// An attemptSender takes the count from the toolset's record of a call.
type attemptSender struct {
	slog.Handler
	out *Writer
}

func (attemptSender) Enabled(_ context.Context, level slog.Level) bool {
	return level >= slog.LevelInfo
}

func (s attemptSender) Handle(ctx context.Context, record slog.Record) error {
	for attr := range record.Attrs {
		if id, ok := ctx.Value(commandKey{}).(uint64); ok && attr.Key == "attempts" {
			n := int(attr.Value.Int64())
			return s.out.Reply(Reply{ID: id, Details: &Details{Attempts: &n}})
		}
	}
	return nil
}
