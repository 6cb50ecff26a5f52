package host_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen-dev/toolgen/runtime/ext/host"
	"github.com/toolgen-dev/toolgen/runtime/mcptool"
)

func TestCommands(t *testing.T) {
	path := writeTools(t, "tools:\n- type: probe\n- {type: probe, name: gated, policy: {approval: true, timeout: 10s}}\n")
	runOn(t, path, "list").has(t, 0, "approval timeout=10s", "")
	runOn(t, path, "schema", "--for", "anthropic").has(t, 0, `"input_schema"`, "")
	runOn(t, path, "call", "probe").has(t, 0, "{}\n", "")
	runOn(t, path, "call", "probe", "fail=true").has(t, 1, "", "toolrun: probe: failed with {}")
	runOn(t, path, "call", "prob").has(t, 2, "", `did you mean "probe"?`)
	runOn(t, path, "call", "gated").has(t, 3, "", "waits for approval")
	runOn(t, path, "call", "gated", "--yes").has(t, 0, "{}\n", "")
	runOn(t, path, "--version").has(t, 0, "toolrun version (devel)\n", "")
	runOn(t, path, "lst").has(t, 2, "", "unknown command")
	if open := probesOpen.Load(); open != 0 {
		t.Errorf("%d tools were left open", open)
	}
}

func TestTypesNeedNoFile(t *testing.T) {
	runOn(t, "none/gone.yaml", "types").has(t, 0, "config: id spec [base_url]", "")
	runOn(t, "none/gone.yaml", "types", "probe").has(t, 0, "integer  Default: 80.", "")
	runOn(t, "none/gone.yaml", "types", "mpc").has(t, 2, "", `there is no type "mpc"`)
}

// serveProbe returns the address of an MCP server with the tools one and two, and a count of its requests.
func serveProbe(t *testing.T) (string, *atomic.Int32) {
	t.Helper()
	f, err := host.Load(writeTools(t, "tools: [{type: probe, name: one}, {type: probe, name: two}]"))
	if err != nil {
		t.Fatal(err)
	}
	server := mcp.NewServer(&mcp.Implementation{Name: "probe", Version: "1"}, nil)
	if err := mcptool.Add(server, f.Toolset(), mcptool.Config{}); err != nil {
		t.Fatal(err)
	}
	handler, requests := mcptool.Handler(server, mcptool.HTTPConfig{}), new(atomic.Int32)
	listener := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		handler.ServeHTTP(w, r)
	}))
	t.Cleanup(func() {
		listener.Close()
		f.Close()
	})
	return listener.URL, requests
}

func TestOnlyTheServersThatAreNeededAreOpened(t *testing.T) {
	url, requests := serveProbe(t)
	path := writeTools(t, fmt.Sprintf(`model: {provider: openai, name: m}
tools:
  - type: probe
  - {type: mcp, config: {id: far, url: %q}, policy: {approval: true}}
  - {type: mcp, config: {id: broken, command: [toolrun-no-such-program]}}
agents:
  - {name: picky, tools: ["f?r__t*", probe]}
`, url))
	if runOn(t, path, "call", "probe").has(t, 0, "{}", ""); requests.Load() != 0 {
		t.Error("a server was opened for another's tool")
	}
	runOn(t, path, "call", "far__one").has(t, 3, "", "waits for approval")
	runOn(t, path, "call", "far__one", "-y").has(t, 0, "{}", "")
	runOn(t, path, "call", "far__onee").has(t, 2, "", `did you mean "far__one"?`)
	runOn(t, path, "call", "broken__one").has(t, 1, "", "toolrun-no-such-program")
	runOn(t, path, "list").has(t, 2, "far__two", "toolrun-no-such-program")

	f, err := host.Load(path)
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	picky, err := f.Agent("picky")
	if err != nil {
		t.Fatal(err)
	}
	if tools, err := picky.Tools(t.Context()); err != nil || len(tools) != 2 || tools["far__two"] == nil || tools["probe"] == nil {
		t.Errorf("got %v, %v", tools, err)
	}
}

func TestPathsStartAtTheFile(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, r.URL) }))
	defer server.Close()
	path := writeTools(t, fmt.Sprintf("tools: [{type: openapi, config: {id: pets, spec: 'my api #1.yaml', base_url: %q}}]", server.URL))
	spec := "openapi: 3.1.0\npaths: {'/pets/{id}': {get: {operationId: get_pet}}}"
	if err := os.WriteFile(filepath.Join(filepath.Dir(path), "my api #1.yaml"), []byte(spec), 0o600); err != nil {
		t.Fatal(err)
	}
	runOn(t, path, "call", "pets__get_pet", "id=7").has(t, 0, "/pets/7\n", "")
}

func TestServe(t *testing.T) {
	path := writeTools(t, "tools: [{type: probe, config: {port: 1}}]")
	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	code := make(chan int)
	go func() { code <- host.Run(t.Context(), []string{"serve", "-f", path}, serverIn, serverOut, t.Output()) }()
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, nil).Connect(t.Context(), &mcp.IOTransport{Reader: clientIn, Writer: clientOut}, nil)
	if err != nil {
		t.Fatal(err)
	}
	result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "probe"})
	if err != nil || result.Content[0].(*mcp.TextContent).Text != `{"port":1}` {
		t.Errorf("got %+v, %v", result, err)
	}
	session.Close()
	if got := <-code; got != 0 {
		t.Errorf("exit %d", got)
	}
}
