package main

import (
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// bearer is a transport that sends its token with each request.
type bearer string

func (token bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+string(token))
	return http.DefaultTransport.RoundTrip(r)
}

// connect returns a client whose user gives one answer to every request for approval.
func connect(t *testing.T, url string, token bearer, answer string) (*mcp.ClientSession, error) {
	client := mcp.NewClient(&mcp.Implementation{Name: "test"}, &mcp.ClientOptions{
		ElicitationHandler: func(context.Context, *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
			return &mcp.ElicitResult{Action: answer}, nil
		},
	})
	return client.Connect(t.Context(), &mcp.StreamableClientTransport{Endpoint: url, HTTPClient: &http.Client{Transport: token}}, nil)
}

func serve(t *testing.T) (url string) {
	mux := http.NewServeMux()
	if err := mountMCP(mux, service()); err != nil {
		t.Fatal(err)
	}
	web := httptest.NewServer(mux)
	t.Cleanup(web.Close)
	return web.URL + "/mcp"
}

func TestOverMCP(t *testing.T) {
	url := serve(t)
	for _, step := range []struct {
		token                    bearer
		answer, tool, args, want string
	}{
		{"acme-token", "", "list_tickets", `{"status":"open"}`, `[{"id":1,"subject":"The kettle leaks","status":"open"}]`},
		{"globex-token", "", "list_tickets", `{"status":"open"}`, `[{"id":2,"subject":"A late invoice","status":"open"}]`},
		{"acme-token", "", "list_tickets", `{"status":"open","tenant_id":"globex"}`, "tenant_id: unknown key"},
		{"acme-token", "", "list_tickets", `{"status":"open","limit":500}`, "limit: want a value from 1 to 100"},
		{"acme-token", "accept", "close_ticket", `{"id":2}`, "there is no ticket 2"},
		{"acme-token", "decline", "close_ticket", `{"id":1}`, "the user denied the call"},
		{"acme-token", "", "list_tickets", `{"status":"closed"}`, `[]`},
		{"acme-token", "accept", "close_ticket", `{"id":1}`, ""},
		{"acme-token", "", "list_tickets", `{"status":"closed"}`, `[{"id":1,"subject":"The kettle leaks","status":"closed"}]`},
		{"acme-token", "accept", "purge", `{}`, "there is no tool named"},
	} {
		session, err := connect(t, url, step.token, step.answer)
		if err != nil {
			t.Fatal(err)
		}
		var got string
		if result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: step.tool, Arguments: json.RawMessage(step.args)}); err != nil {
			got = err.Error()
		} else {
			got = result.Content[0].(*mcp.TextContent).Text
		}
		if !strings.Contains(got, step.want) {
			t.Errorf("%+v: got %s", step, got)
		}
		_ = session.Close()
	}
}

func TestUnknownToken(t *testing.T) {
	if _, err := connect(t, serve(t), "a-guess", ""); err == nil || !strings.Contains(err.Error(), "Unauthorized") {
		t.Errorf("got %v, want a refusal", err)
	}
}
