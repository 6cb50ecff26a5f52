package playground

import (
	"cmp"
	"context"
	"log/slog"
	"net/http"
	"slices"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/internal/clip"
	"github.com/toolgen-dev/toolgen/runtime/mcptool"
)

// mcpHandler serves whatever tools are current, to those who have the token. Sessions end with life.
func (s *Server) mcpHandler(life context.Context) (http.Handler, error) {
	set, err := runtime.NewToolset(nil, runtime.Sources(currentTools{s}), runtime.PauseLifetime(time.Hour))
	if err != nil {
		return nil, err
	}
	server := mcp.NewServer(&mcp.Implementation{Name: cmp.Or(s.config.Name, "playground"), Version: "dev"},
		&mcp.ServerOptions{Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}}})
	server.AddReceivingMiddleware(s.observeClients) // before Add, so that it gets the context which the call will have
	if err := mcptool.Add(server, set, mcptool.Config{Logger: slog.New(slog.NewTextHandler(s.config.Log, nil))}); err != nil {
		return nil, err
	}
	context.AfterFunc(life, func() {
		for session := range server.Sessions() {
			_ = session.Close() // it is of no more use either way
		}
	})
	return mcptool.Handler(server, mcptool.HTTPConfig{Verify: s.verify}), nil
}

// verify gives a client every permission that a tool requires, as with the token it could make any call through the page.
func (s *Server) verify(_ context.Context, token string, _ *http.Request) (*auth.TokenInfo, error) {
	if !s.isToken(token) {
		return nil, auth.ErrInvalidToken
	}
	b, release := s.acquire()
	defer release()
	var permissions []string
	if b != nil {
		for _, tool := range b.tools {
			permissions = append(permissions, tool.Config.Requires...)
		}
	}
	return &auth.TokenInfo{UserID: "developer", Scopes: slices.Compact(slices.Sorted(slices.Values(permissions)))}, nil
}

// observeClients names a call's client in its record, and has the page ask what that client cannot.
func (s *Server) observeClients(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		made, ok := req.(*mcp.CallToolRequest)
		if !ok {
			return next(ctx, method, req)
		}
		from := "MCP"
		if client := made.ClientInfo(); client != nil && client.Name != "" {
			from += ": " + clip.Text(client.Name, 60)
		}
		client := made.ClientCapabilities()
		canAsk := client != nil && client.Elicitation != nil && (client.Elicitation.Form != nil || client.Elicitation.URL == nil)
		return next(runtime.WithApprover(s.observe(ctx, from), func(ctx context.Context, r runtime.Request) (runtime.Decision, error) {
			if canAsk && !r.External {
				return runtime.Decision{}, nil
			}
			return s.ask(ctx, r)
		}), method, req)
	}
}

// currentTools is the [runtime.Source] of the last good build.
type currentTools struct{ server *Server }

// Tools waits for the first build, so that a client which starts with the server does not find it empty.
func (c currentTools) Tools(ctx context.Context) ([]*runtime.Tool, error) {
	for state, changed := c.server.view(); state.Build == nil && state.Building; state, changed = c.server.view() {
		select {
		case <-changed:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	set, release := c.server.Tools()
	defer release()
	return toolsOf(ctx, set)
}

func (currentTools) Close() error { return nil }
