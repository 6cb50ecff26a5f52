package main

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// bearer is a transport that sends itself as the token.
type bearer string

func (token bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+string(token))
	return http.DefaultTransport.RoundTrip(r)
}

func TestOverMCP(t *testing.T) {
	t.Setenv("TOKEN", "right")
	mux, err := routes(testShop(t))
	if err != nil {
		t.Fatal(err)
	}
	web := httptest.NewServer(mux)
	defer web.Close()

	var action string
	client := mcp.NewClient(&mcp.Implementation{Name: "test"}, &mcp.ClientOptions{
		ElicitationHandler: func(context.Context, *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
			return &mcp.ElicitResult{Action: action}, nil
		},
	})
	connect := func(token bearer) (*mcp.ClientSession, error) {
		return client.Connect(t.Context(), &mcp.StreamableClientTransport{Endpoint: web.URL + "/mcp", HTTPClient: &http.Client{Transport: token}}, nil)
	}
	if _, err := connect("wrong"); err == nil || !strings.Contains(err.Error(), "Unauthorized") {
		t.Errorf("with a wrong token: %v", err)
	}
	session, err := connect("right")
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()

	for _, step := range []struct {
		tool         string
		id           int
		action, want string
	}{
		{"get_order", 2, "", "you have no order 2"},
		{"cancel_order", 1, "decline", "denied"},
		{"get_order", 1, "", `{"item":"kettle","status":"open"}`},
		{"cancel_order", 1, "accept", `{"item":"kettle","status":"cancelled"}`},
	} {
		action = step.action
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: step.tool, Arguments: map[string]int{"id": step.id}})
		if err != nil {
			t.Fatal(err)
		}
		if got := result.Content[0].(*mcp.TextContent).Text; !strings.Contains(got, step.want) {
			t.Errorf("%+v: got %s", step, got)
		}
	}
}
