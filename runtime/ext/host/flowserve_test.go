package host_test

import (
	"context"
	"io"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen-dev/toolgen/runtime/ext/host"
)

// serveTo connects a client to the serve command, until the test ends.
func serveTo(t *testing.T, path, version string, options *mcp.ClientOptions) *mcp.ClientSession {
	t.Helper()
	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	code := make(chan int, 1)
	go func() {
		defer serverOut.Close()
		code <- host.Run(context.WithoutCancel(t.Context()), []string{"serve", "-f", path}, serverIn, serverOut, t.Output())
	}()
	client := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, options)
	session, err := client.Connect(t.Context(), &mcp.IOTransport{Reader: clientIn, Writer: clientOut}, &mcp.ClientSessionOptions{ProtocolVersion: version})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		session.Close()
		if got := <-code; got != 0 {
			t.Errorf("exit %d", got)
		}
	})
	return session
}

// An exchange is part of a question to a client's user, and the answer.
type exchange struct {
	question, action string
	content          map[string]any
}

// userWhoGives returns a client whose user must be asked just these questions, in order.
func userWhoGives(t *testing.T, exchanges []exchange) *mcp.ClientOptions {
	t.Helper()
	if len(exchanges) == 0 {
		return nil
	}
	left := make(chan exchange, len(exchanges))
	for _, e := range exchanges {
		left <- e
	}
	close(left)
	t.Cleanup(func() {
		for e := range left {
			t.Errorf("the user was not asked %q", e.question)
		}
	})
	return &mcp.ClientOptions{ElicitationHandler: func(_ context.Context, req *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
		e, ok := <-left
		if !ok || !strings.Contains(req.Params.Message, e.question) {
			t.Errorf("the user was asked %q, want %q", req.Params.Message, e.question)
		}
		return &mcp.ElicitResult{Action: e.action, Content: e.content}, nil
	}}
}

func TestAnMCPClientAnswersAFlowsPauses(t *testing.T) {
	signer := exchange{"Who signs?", "accept", map[string]any{"name": "Ann"}}
	tests := []struct {
		name      string
		exchanges []exchange
		want      string
		isError   bool
		calls     int32
	}{
		{"approved", []exchange{signer, {`"***"`, "accept", nil}}, `{"by":"Ann","ports":[81]}`, false, 4},
		{"declined", []exchange{signer, {"gated", "decline", nil}}, "denied", true, 0},
		{"nobody to ask", nil, "elicitation", true, 0},
	}
	for _, version := range []string{"2025-11-25", "2026-07-28"} {
		for _, test := range tests {
			t.Run(version+" "+test.name, func(t *testing.T) {
				before := probeCalls.Load()
				result, err := serveTo(t, writeFlows(t), version, userWhoGives(t, test.exchanges)).CallTool(t.Context(), &mcp.CallToolParams{Name: "sign"})
				if err != nil {
					t.Fatal(err)
				}
				if text := result.Content[0].(*mcp.TextContent).Text; result.IsError != test.isError || !strings.Contains(text, test.want) {
					t.Errorf("got %q with isError %t, want %q", text, result.IsError, test.want)
				}
				if calls := probeCalls.Load() - before; calls != test.calls {
					t.Errorf("got %d calls, want %d", calls, test.calls)
				}
			})
		}
	}
}

// Loading the file cannot tell that this flow pauses, as it has only a stand-in for the server's tool.
func TestAnMCPClientApprovesAServersToolInAFlow(t *testing.T) {
	url, _ := serveProbe(t)
	path := writeTools(t, `tools: [{type: mcp, config: {id: far, url: "`+url+`"}, policy: {approval: true}}]
flows: [{name: relay, nodes: [{tool: far__one}]}]
`)
	session := serveTo(t, path, "2026-07-28", userWhoGives(t, []exchange{{"far__one", "accept", nil}}))
	result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "relay"})
	if err != nil || result.IsError {
		t.Errorf("got %+v, %v", result, err)
	}
}
