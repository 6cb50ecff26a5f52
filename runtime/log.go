package runtime

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/toolgen-dev/toolgen/runtime/internal/clip"
)

// logCalls writes one record as each call ends or pauses. Results are never logged: nothing marks their secrets.
func logCalls(logger *slog.Logger) Middleware {
	return func(next Handler) Handler {
		return func(ctx context.Context, call Call) (Result, error) {
			start := time.Now()
			result, err := next(ctx, call)
			if level := levelOf(err); logger.Enabled(ctx, level) && invocationOf(ctx).trial == nil {
				attrs := callAttrs(ContextOf(ctx), time.Since(start), err)
				if logger.Enabled(ctx, slog.LevelDebug) {
					attrs = append(attrs, slog.String("args", clip.Text(MaskCredentials(string(ContextOf(ctx).Tool.Mask(call.Args))), 4096)))
				}
				logger.LogAttrs(ctx, level, "tool call", attrs...)
			}
			return result, err
		}
	}
}

func levelOf(err error) slog.Level {
	switch KindOf(err) {
	case "", Pending, Denied:
		return slog.LevelInfo
	case Panic:
		return slog.LevelError
	}
	return slog.LevelWarn
}

func callAttrs(ctx *Context, took time.Duration, err error) []slog.Attr {
	outcome := "ok"
	if err != nil {
		outcome = string(KindOf(err))
	}
	attrs := []slog.Attr{
		slog.String("tool", clip.Text(ctx.Tool.Name, 256)),
		slog.String("call_id", ctx.CallID),
		slog.String("outcome", outcome),
		slog.Duration("duration", took),
		slog.Int("attempts", int(ctx.state.invocation.attempts.Load())),
	}
	if subject := CallerOf(ctx).Subject; subject != "" {
		attrs = append(attrs, slog.String("caller", clip.Text(subject, 256)))
	}
	if err != nil {
		attrs = append(attrs, slog.String("error", clip.Text(err.Error(), 4096)))
	}
	if failed, ok := errors.AsType[*CallError](err); ok && failed.Stack != nil {
		attrs = append(attrs, slog.String("panic", clip.Text(failed.panicText, 4096)), slog.String("stack", string(failed.Stack)))
	}
	return attrs
}
