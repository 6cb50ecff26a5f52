package mcptool

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/internal/conform"
	"github.com/toolgen-dev/toolgen/runtime/store"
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
	c := s.newCall(req)
	c.tool = tool
	if token := req.Params.GetProgressToken(); token != nil {
		r := newReporter(ctx, req.Session, token)
		defer r.finish()
		ctx, c.report = runtime.WithProgress(ctx, r.report), r.report
	}
	if len(s.dropped) > 0 {
		req.Params.Arguments = conform.Drop(parse(tool.InputSchema), req.Params.Arguments, s.dropped)
	}
	if req.Params.RequestState != "" {
		return c.resume(ctx)
	}
	if s.tasks.kept == nil {
		return c.proceed(ctx, c.begin)
	}
	if !c.takesTasks() && !c.asksForTask() {
		if result := c.repeated(ctx); result != nil {
			return result, nil
		}
	}
	ctx, c.work = store.Follow(ctx, s.tasks.lifetime)
	return c.proceed(ctx, c.begin)
}

func (c *call) run(ctx context.Context) (round, error) {
	release, err := c.sequential.lock(ctx, c.tool)
	if err != nil {
		return round{}, err
	}
	defer release()
	batch, err := c.set.Run(ctx, []runtime.Call{{ID: rand.Text(), Name: c.tool.Name, Args: c.req.Params.Arguments}})
	if batch == nil || errors.Is(err, store.ErrInterrupted) { // any other error is in the outcome too
		return round{}, err
	}
	return round{batch: batch, requests: batch.Requests()}, nil
}

// begin runs a new call. A stateless client may send input before it is asked, but not an approval: its user has seen nothing yet.
func (c *call) begin(ctx context.Context) (round, error) {
	r, err := c.run(ctx)
	answers := c.req.Params.InputResponses
	if err != nil || !c.stateless || len(answers) == 0 || len(r.requests) == 0 {
		return r, err
	}
	if _, unfit := c.questions(ctx, r.requests); unfit != nil || slices.ContainsFunc(r.requests, func(r runtime.Request) bool {
		_, answered := answers[keyOf(r)].(*mcp.ElicitResult)
		return r.Approval || r.InputSchema == nil || !answered
	}) {
		return r, nil //nolint:nilerr // the call goes on as if no answers had come
	}
	return c.apply(ctx, r, answers)
}

// A call is one request for a tool, or about its task.
type call struct {
	*service
	req       *mcp.CallToolRequest
	tool      *runtime.Tool
	stateless bool
	work      string                 // its id in the toolset's store, if there is one
	report    func(runtime.Progress) // nil if the client wants none
	// takeOutcome, if set, gets the outcome of a resource or a prompt, which has no use for a tool's result.
	takeOutcome func(runtime.Outcome)
}

func (s *service) newCall(req *mcp.CallToolRequest) *call {
	return &call{service: s, req: req, stateless: req.ProtocolVersion() >= firstStateless}
}

// asCall returns another request in the form of a call.
func asCall[P mcp.Params](req *mcp.ServerRequest[P], meta mcp.Meta) *mcp.CallToolRequest {
	return &mcp.CallToolRequest{Session: req.Session, Extra: req.Extra, ID: req.ID, Params: &mcp.CallToolParamsRaw{Meta: meta}}
}

// logPanic is for a panic in a filter, a source or a claim store. The SDK recovers none.
func (s *service) logPanic(ctx context.Context, request string, cause any) {
	s.logger.ErrorContext(ctx, "a request panicked", "request", request, "panic", runtime.MaskCredentials(fmt.Sprint(cause)), "stack", string(debug.Stack()))
}
