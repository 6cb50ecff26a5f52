package mcptool

import (
	"context"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func (s *service) intercept(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (result mcp.Result, err error) {
		defer s.survive(ctx, method, &result, &err)
		switch req := req.(type) {
		case *mcp.CallToolRequest:
			if req.Params.Name == laterTool && s.tasks.kept != nil && !s.hasOwnLater() {
				return s.callLater(ctx, method, req, next)
			}
			result, err = s.route(ctx, method, req, next)
			return createdIn(result), err
		case *taskRequest:
			return s.serveTask(ctx, method, req, next)
		case *mcp.ListToolsRequest:
			if ctx.Value(probeKey{}) == nil {
				return s.list(ctx, method, req, next)
			}
			s.answerSurvey(ctx)
		case *mcp.ServerRequest[*mcp.InitializeParams]:
			// The SDK would agree on this version too, but then go by the one that was asked for.
			req.Params.ProtocolVersion = min(req.Params.ProtocolVersion, lastWithSessions)
		}
		return next(ctx, method, req)
	}
}

// survive is deferred by middleware, and makes a panic the request's error.
func (s *service) survive(ctx context.Context, method string, result *mcp.Result, err *error) {
	if cause := recover(); cause != nil {
		s.logPanic(ctx, method, cause)
		*result, *err = nil, &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: "the server failed"}
	}
}

// list rewrites the server's page for the caller and its generation.
func (s *service) list(ctx context.Context, method string, req *mcp.ListToolsRequest, next mcp.MethodHandler) (mcp.Result, error) {
	own := s.scoped(ctx, req, "")
	visible := s.visible(own)
	result, err := next(ctx, method, req)
	page, ok := result.(*mcp.ListToolsResult)
	if err != nil || !ok {
		return result, err
	}
	tools := make([]*mcp.Tool, 0, len(page.Tools))
	for _, listed := range page.Tools {
		if ours, _ := s.registered.Load(listed.Name); ours != listed {
			tools = append(tools, listed)
		} else if tool := visible[listed.Name]; tool != nil {
			tools = append(tools, define(tool, req.ProtocolVersion() >= firstStateless))
			offerTasks(ctx, tools[len(tools)-1])
		}
	}
	page.Tools, page.CacheScope = tools, "private"
	var meta mcp.Meta
	if req.Params != nil {
		meta = req.Params.Meta
	}
	s.newCall(asCall(req, meta)).listLater(own, page, visible)
	return page, nil
}

// route lets a call reach a tool that no list has registered yet, as on a replica that has just started.
func (s *service) route(ctx context.Context, method string, req *mcp.CallToolRequest, next mcp.MethodHandler) (mcp.Result, error) {
	name := req.Params.Name
	_, ours := s.registered.Load(name)
	result, err := next(ctx, method, req)
	if ours || !lacksTool(ctx, req, err, next) {
		return result, err
	}
	tool, missing := s.set.Lookup(s.scoped(ctx, req, req.Params.RequestState), name)
	if missing != nil {
		challenge(ctx, missing)
		return nil, invalidParams(missing)
	}
	if err := s.register(tool); err != nil {
		return nil, err
	}
	return next(ctx, method, req)
}

// lacksTool reports whether a call failed with err because next has no such tool. A tool
// that refuses its arguments gives the same code, so only the list tells the two apart.
func lacksTool(ctx context.Context, call *mcp.CallToolRequest, err error, next mcp.MethodHandler) bool {
	if !hasCode(err, jsonrpc.CodeInvalidParams) {
		return false
	}
	list := &mcp.ListToolsRequest{Session: call.Session, Extra: call.Extra, Params: &mcp.ListToolsParams{Meta: call.Params.Meta}}
	for {
		result, err := next(context.WithValue(ctx, probeKey{}, true), "tools/list", list)
		page, ok := result.(*mcp.ListToolsResult)
		if err != nil || !ok || slices.ContainsFunc(page.Tools, func(tool *mcp.Tool) bool { return tool.Name == call.Params.Name }) {
			return false
		}
		if list.Params.Cursor = page.NextCursor; page.NextCursor == "" {
			return true
		}
	}
}

func invalidParams(err error) *jsonrpc.Error {
	return &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: masked(err).Error()}
}
