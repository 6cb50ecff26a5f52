package mcptool

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen-dev/toolgen/runtime"
)

// call answers one request for a tool.
func (s *service) call(ctx context.Context, req *mcp.CallToolRequest) (result *mcp.CallToolResult, err error) {
	defer func() {
		if cause := recover(); cause != nil { // in a filter, a source or a claim store; the SDK recovers nothing
			s.logger.ErrorContext(ctx, "a request panicked", "tool", req.Params.Name, "panic", cause, "stack", string(debug.Stack()))
			result, err = failed(req.Params.Name+": the server failed"), nil
		}
	}()
	ctx, release := haltable(s.scoped(ctx, req, req.Params.RequestState))
	defer release()
	tool, err := s.set.Lookup(ctx, req.Params.Name)
	if runtime.KindOf(err) == runtime.UnknownTool {
		return nil, invalidParams(err)
	} else if err != nil {
		return failed(err.Error()), nil
	}
	if token := req.Params.GetProgressToken(); token != nil {
		r := newReporter(ctx, req.Session, token)
		defer r.finish()
		ctx = runtime.WithProgress(ctx, r.report)
	}
	c := &call{service: s, req: req, tool: tool, stateless: req.ProtocolVersion() >= firstStateless}
	if req.Params.RequestState != "" {
		return c.resume(ctx)
	}
	// Run's own error, a fatal one or the context's, is in the outcome too.
	batch, _ := s.set.Run(ctx, []runtime.Call{{ID: rand.Text(), Name: tool.Name, Args: req.Params.Arguments}})
	return c.conclude(ctx, batch, nil)
}

// A call is one request for a tool.
type call struct {
	*service
	req       *mcp.CallToolRequest
	tool      *runtime.Tool
	stateless bool
}

// result returns the answer to a call that has ended.
func (c *call) result(ctx context.Context, outcome runtime.Outcome) *mcp.CallToolResult {
	if outcome.Err != nil {
		if failure, ok := errors.AsType[*runtime.CallError](outcome.Err); ok && failure.Kind == runtime.Panic {
			c.logger.ErrorContext(ctx, "a tool panicked", "tool", c.tool.Name, "error", failure.Err, "stack", string(failure.Stack))
		}
		return failed(outcome.Text)
	}
	value, media := outcome.Result.JSON, outcome.Result.Media
	result := &mcp.CallToolResult{StructuredContent: c.structured(value)}
	hasValue := c.tool.OutputSchema != nil || len(value) > 0 && string(value) != "null"
	switch words := outcome.Result.Text(); {
	case len(media) > 0 && (!hasValue || words == ""):
	case hasValue:
		result.Content = append(result.Content, &mcp.TextContent{Text: words})
	default:
		result.Content = append(result.Content, &mcp.TextContent{Text: outcome.Text})
	}
	for i, m := range media {
		result.Content = append(result.Content, toContent(m, fmt.Sprintf("result:%s/%d", c.tool.Name, i+1)))
	}
	return result
}

// structured returns the result in the shape that define has promised, or nil.
func (c *call) structured(value json.RawMessage) any {
	switch {
	case len(value) == 0, c.tool.OutputSchema == nil && value[0] != '{':
		return nil
	case c.stateless, c.tool.OutputSchema == nil, c.isObject():
		return value
	}
	return slices.Concat(json.RawMessage(`{"result":`), value, json.RawMessage("}"))
}

// isObject reports whether the output schema is an object's, without reading it on each call.
func (c *call) isObject() bool {
	if known, ok := c.shapes.Load(c.tool.Name); ok && known.(shape).tool == c.tool {
		return known.(shape).isObject
	}
	found := shape{c.tool, describesObject(c.tool.OutputSchema)}
	c.shapes.Store(c.tool.Name, found)
	return found.isObject
}

type shape struct {
	tool     *runtime.Tool
	isObject bool
}

func failed(text string) *mcp.CallToolResult {
	return &mcp.CallToolResult{IsError: true, Content: []mcp.Content{&mcp.TextContent{Text: text}}}
}
