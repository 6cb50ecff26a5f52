package host_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen-dev/toolgen/runtime/ext/host"
)

// guardedServer starts an MCP server that is its own authorization server, and gives the test a home of its own.
func guardedServer(t *testing.T) (url string) {
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "AppData"} {
		t.Setenv(name, t.TempDir())
	}
	server, mux := mcp.NewServer(&mcp.Implementation{Name: "inn"}, nil), http.NewServeMux()
	server.AddTool(&mcp.Tool{Name: "book", InputSchema: json.RawMessage(`{"type":"object"}`)}, func(_ context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		if answer, ok := req.Params.InputResponses["q"].(*mcp.ElicitResult); ok {
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: fmt.Sprint(answer.Action, " ", answer.Content)}}}, nil
		}
		form := json.RawMessage(`{"type":"object","properties":{"beds":{"type":"integer"}}}`)
		return &mcp.CallToolResult{InputRequests: mcp.InputRequestMap{"q": &mcp.ElicitParams{Message: "How many beds?", RequestedSchema: form}}}, nil
	})
	server.AddResource(&mcp.Resource{URI: "inn://menu", Name: "menu"}, func(context.Context, *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
		return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{{Text: "Soup"}}}, nil
	})
	tools := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{Stateless: true})
	mux.HandleFunc("/mcp", func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer the-access-token" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		tools.ServeHTTP(w, r)
	})
	mux.HandleFunc("/authorize", func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, r.FormValue("redirect_uri")+"?code=c&state="+r.FormValue("state"), http.StatusFound)
	})
	for path, body := range map[string]string{"/register": `{"client_id":"c"}`, "/token": `{"access_token":"the-access-token","token_type":"Bearer"}`} {
		mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			fmt.Fprint(w, body)
		})
	}
	web := httptest.NewServer(mux)
	t.Cleanup(web.Close)
	return web.URL
}

// A visitor opens the address that is written to it.
type visitor struct{ strings.Builder }

func (v *visitor) Write(p []byte) (int, error) {
	if address := regexp.MustCompile(`http://\S+/authorize\S+`).Find(p); address != nil {
		if resp, err := http.Get(string(address)); err == nil {
			resp.Body.Close()
		}
	}
	return v.Builder.Write(p)
}

func TestLogin(t *testing.T) {
	url := guardedServer(t)
	path := writeTools(t, fmt.Sprintf(`tools:
  - {type: mcp, config: {id: inn, url: %s/mcp, resources: true}}
  - {type: mcp, config: {id: keyed, url: %[1]s/mcp, headers: {X-Key: k}}}`, url))
	read := []string{"call", "inn__read_resource", "uri=inn://menu"}
	runOn(t, path, read...).has(t, 1, "", "run `toolrun login inn`")
	runOn(t, path, "login", "in").has(t, 2, "", `did you mean "inn"`)
	runOn(t, path, "login", "keyed").has(t, 2, "", "has no login")

	var stderr visitor
	code := host.Run(t.Context(), []string{"-f", path, "login", "inn", "--no-browser"}, strings.NewReader(""), io.Discard, &stderr)
	outcome{code, "", stderr.String()}.has(t, 0, "", "Logged in to inn.")
	runOn(t, path, read...).has(t, 0, "Soup", "")
	runOn(t, path, "logout", "inn").has(t, 0, "", "Logged out")
	runOn(t, path, read...).has(t, 1, "", "toolrun login inn")
}

func serviceFile(t *testing.T, more string) string {
	return writeTools(t, fmt.Sprintf(`tools:
  - {type: mcp, config: {id: inn, url: %s/mcp, oauth: {client_id: c, client_secret: the-secret, token_url: %[1]s/token}%s}}`, guardedServer(t), more))
}

func TestAQuestionWithNobodyToAsk(t *testing.T) {
	runOn(t, serviceFile(t, ""), "call", "inn__book", "--yes").has(t, 3, "", "")
	runOn(t, serviceFile(t, ", elicitation: false"), "call", "inn__book").has(t, 1, "", "elicitation")
}
