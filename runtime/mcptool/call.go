package mcptool

import (
	"context"
	"crypto/rand"
	"fmt"
	"runtime/debug"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/internal/conform"
)

// call answers one request for a tool.
func (s *service) call(ctx context.Context, req *mcp.CallToolRequest) (result *mcp.CallToolResult, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			s.logPanic(ctx, req.Params.Name, cause)
			result, err = failed(req.Params.Name+": the server failed"), nil
		}
	}()
	ctx, release := untilShutdown(s.scoped(ctx, req, req.Params.RequestState))
	defer release()
	tool, err := s.set.Lookup(ctx, req.Params.Name)
	if runtime.KindOf(err) == runtime.UnknownTool {
		return nil, invalidParams(err)
	} else if err != nil {
		challenge(ctx, err)
		return failed(masked(err).Error()), nil
	}
	if token := req.Params.GetProgressToken(); token != nil {
		r := newReporter(ctx, req.Session, token)
		defer r.finish()
		ctx = runtime.WithProgress(ctx, r.report)
	}
	if len(s.dropped) > 0 {
		req.Params.Arguments = conform.Drop(parse(tool.InputSchema), req.Params.Arguments, s.dropped)
	}
	c := &call{service: s, req: req, tool: tool, stateless: req.ProtocolVersion() >= firstStateless}
	if req.Params.RequestState != "" {
		return c.resume(ctx)
	}
	batch, err := c.run(ctx)
	if err != nil {
		return c.refuse(err), nil
	}
	return c.conclude(ctx, round{batch: batch, requests: batch.Requests()})
}

func (c *call) run(ctx context.Context) (*runtime.Batch, error) {
	release, err := c.sequential.lock(ctx, c.tool)
	if err != nil {
		return nil, err
	}
	defer release()
	// Run's own error, a fatal one or the context's, is in the outcome too.
	batch, _ := c.set.Run(ctx, []runtime.Call{{ID: rand.Text(), Name: c.tool.Name, Args: c.req.Params.Arguments}})
	return batch, nil
}

// A call is one request for a tool.
type call struct {
	*service
	req       *mcp.CallToolRequest
	tool      *runtime.Tool
	stateless bool
	// takeOutcome, if set, gets the outcome of a resource or a prompt, which has no use for a tool's result.
	takeOutcome func(runtime.Outcome)
}

// logPanic is for a panic in a filter, a source or a claim store. The SDK recovers none.
func (s *service) logPanic(ctx context.Context, request string, cause any) {
	s.logger.ErrorContext(ctx, "a request panicked", "request", request, "panic", runtime.MaskCredentials(fmt.Sprint(cause)), "stack", string(debug.Stack()))
}
