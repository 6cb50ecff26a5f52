package mcptool

import (
	"context"
	"log/slog"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/internal/clip"
)

// LogCalls returns middleware that writes a line for each request for a tool, a resource or a prompt, refused ones
// too. The line has the name, caller, outcome, duration and any error, but never arguments or results. Add it to
// the server after [Add].
//
// The outcome is "ok" or "error", or "pending" if the call has become a task or a question for a stateless client.
// A task gets a second line when it ends, which may say "cancelled". If someone else's decision ended the task,
// that line is written when its client next asks.
func LogCalls(logger *slog.Logger) mcp.Middleware {
	return func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
			ctx = context.WithValue(ctx, callLogKey{}, logger)
			var key string
			var subject *string // read afterwards, when call_tool has given way to the real tool
			switch req := req.(type) {
			case *mcp.CallToolRequest:
				key, subject = "tool", &req.Params.Name
			case *mcp.ReadResourceRequest:
				key, subject = "resource", &req.Params.URI
			case *mcp.GetPromptRequest:
				key, subject = "prompt", &req.Params.Name
			default:
				return next(ctx, method, req)
			}
			start := time.Now()
			result, err := next(ctx, method, req)
			outcome, why := outcomeOf(result, err)
			logLine(ctx, logger, method, loggedText(key, *subject), start, outcome, why)
			return result, err
		}
	}
}

// callLogKey holds the logger of LogCalls, for a task that ends during a request or after it.
type callLogKey struct{}

func logTaskEnd(ctx context.Context, t *task) {
	logger, ok := ctx.Value(callLogKey{}).(*slog.Logger)
	if !ok {
		return
	}
	outcome, why := "ok", ""
	if t.Cancelled {
		outcome = cancelled
	} else if t.Result.Kind != "" {
		outcome, why = "error", t.Result.Text
	}
	logLine(ctx, logger, "task", loggedText("tool", t.Tool), t.Created, outcome, why)
}

func logLine(ctx context.Context, logger *slog.Logger, message string, subject slog.Attr, start time.Time, outcome, why string) {
	logger.LogAttrs(ctx, slog.LevelInfo, message, subject, loggedText("caller", runtime.CallerOf(ctx).Subject),
		slog.String("outcome", outcome), slog.Duration("duration", time.Since(start)), loggedText("error", runtime.MaskCredentials(why)))
}

// loggedText returns an attribute of bounded length, or for no text one that handlers leave out.
func loggedText(key, text string) slog.Attr {
	if text == "" {
		return slog.Attr{}
	}
	return slog.String(key, clip.Text(text, 512))
}

func outcomeOf(result mcp.Result, err error) (outcome, why string) {
	if err != nil {
		return "error", err.Error()
	}
	switch result := result.(type) {
	case *wireTask:
		return "pending", ""
	case *mcp.ReadResourceResult:
		if result != nil && result.RequestState != "" {
			return "pending", ""
		}
	case *mcp.GetPromptResult:
		if result != nil && result.RequestState != "" {
			return "pending", ""
		}
	case *mcp.CallToolResult:
		return outcomeOfCall(result)
	}
	return "ok", ""
}

func outcomeOfCall(called *mcp.CallToolResult) (outcome, why string) {
	switch {
	case called == nil:
	case called.RequestState != "":
		return "pending", ""
	case called.IsError:
		for _, content := range called.Content {
			if text, ok := content.(*mcp.TextContent); ok {
				return "error", text.Text
			}
		}
		return "error", ""
	}
	return "ok", ""
}
