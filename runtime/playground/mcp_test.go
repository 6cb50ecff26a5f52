package playground_test

import (
	"context"
	"net/http"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/oauth2"

	"github.com/toolgen-dev/toolgen/runtime"
)

func (f *fixture) connect(version string, options *mcp.ClientOptions) *mcp.ClientSession {
	f.t.Helper()
	client := &http.Client{Transport: &oauth2.Transport{Source: oauth2.StaticTokenSource(&oauth2.Token{AccessToken: token})}}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "editor"}, options).Connect(f.t.Context(),
		&mcp.StreamableClientTransport{Endpoint: f.url + "/mcp", HTTPClient: client, MaxRetries: -1}, &mcp.ClientSessionOptions{ProtocolVersion: version})
	check(f.t, err)
	f.t.Cleanup(func() { session.Close() })
	return session
}

// The empty version is the latest, which has no sessions.
var versions = []string{"2025-06-18", ""}

func TestClientsFollowTheTools(t *testing.T) {
	for _, version := range versions {
		t.Run(version, func(t *testing.T) {
			f, changed := serve(t), make(chan struct{}, 100)
			f.saveTools([]*runtime.Tool{echo(runtime.Tool{Name: "echo", Description: "Old."})})
			session := f.connect(version, &mcp.ClientOptions{
				ToolListChangedHandler: func(context.Context, *mcp.ToolListChangedRequest) { changed <- struct{}{} },
			})
			_, err := session.ListTools(t.Context(), nil)
			check(t, err)
			for len(changed) > 0 {
				<-changed
			}
			f.saveTools([]*runtime.Tool{echo(runtime.Tool{Name: "echo", Description: "New.", Config: runtime.Config{Requires: []string{"admin"}}})})
			<-changed
			list, err := session.ListTools(t.Context(), nil)
			check(t, err)
			if len(list.Tools) != 1 || list.Tools[0].Description != "New." {
				t.Errorf("the tools are %+v", list.Tools)
			}
			_, err = session.CallTool(t.Context(), &mcp.CallToolParams{Name: "echo", Arguments: map[string]int{"n": 1}})
			check(t, err)
			if got := f.ended(); got.From != "MCP: editor" || got.Text != `{"n":1}` || got.Attempts != 1 {
				t.Errorf("the call is %+v", got)
			}
		})
	}
}

func TestThePageAsksWhatAClientCannot(t *testing.T) {
	for _, version := range versions {
		t.Run(version, func(t *testing.T) {
			f := serve(t)
			f.saveTools([]*runtime.Tool{echo(runtime.Tool{Name: "gated", Config: runtime.Config{Approval: new(true)}})})
			plain, results := f.connect(version, nil), make(chan *mcp.CallToolResult)
			go func() {
				result, _ := plain.CallTool(t.Context(), &mcp.CallToolParams{Name: "gated"})
				results <- result
			}()
			f.answer(map[string]any{"approve": true})
			if result := <-results; result == nil || result.IsError {
				t.Errorf("after approval on the page, the result is %+v", result)
			}

			asking := f.connect(version, &mcp.ClientOptions{
				ElicitationHandler: func(context.Context, *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
					return &mcp.ElicitResult{Action: "decline"}, nil
				},
			})
			_, err := asking.CallTool(t.Context(), &mcp.CallToolParams{Name: "gated"})
			check(t, err)
			if got := f.ended(); got.State != "denied" || len(f.state.Calls) != 2 {
				t.Errorf("after the client's user declined, the calls are %+v", f.state.Calls)
			}
		})
	}
}
