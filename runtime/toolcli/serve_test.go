package toolcli_test

import (
	"bufio"
	"context"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/toolcli"
)

// mcpCall is a stateless request for the tool t, with more parameters if need be.
func mcpCall(more string) string {
	return `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"t","arguments":{"a":1},` + more + `"_meta":{` +
		`"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{"elicitation":{}}}}}`
}

func secretFile(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "secret")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestServeSharesPausedCallsByKeyAndClaims(t *testing.T) {
	gated, claims := verbatim(`{"type":"object"}`), t.TempDir()
	gated.Config.Approval = new(true)
	t.Setenv("TOOLGEN_MCP_KEY", strings.Repeat("k", 32))
	replica := func(request string, args ...string) string {
		ctx := runtime.WithScope(t.Context(), "ann")
		return run(ctx, newSet(t, gated), strings.NewReader(request), append([]string{"serve", "--claims", claims}, args...)...).stdout
	}
	state := regexp.MustCompile(`"requestState":"[^"]+"`).FindString(replica(mcpCall("")))
	approved := mcpCall(state + `,"inputResponses":{"user":{"action":"accept"}},`)
	for _, want := range []string{`"text":"{\"a\":1}"`, "resumed already"} {
		if got := replica(approved, "--key-file", secretFile(t, strings.Repeat("k", 32)+"\r\n")); !strings.Contains(got, want) {
			t.Errorf("got %s, want %s in it", got, want)
		}
	}
	if records, _ := os.ReadDir(claims); len(records) != 1 {
		t.Errorf("the claims are %v", records)
	}
}

func TestServeDropsTheNamedKeys(t *testing.T) {
	request := strings.Replace(mcpCall(""), `{"a":1}`, `{"sessionId":"s","a":1,"toolCallId":"c","b":2}`, 1)
	set := newSet(t, verbatim(`{"type":"object","properties":{"a":{}}}`))
	got := run(t.Context(), set, strings.NewReader(request), "serve", "--drop-keys", "sessionId,a", "--drop-keys", "toolCallId").stdout
	if want := `"text":"{\"a\":1,\"b\":2}"`; !strings.Contains(got, want) {
		t.Errorf("got %s, want %s in it", got, want)
	}
}

func TestServeWithSearch(t *testing.T) {
	set := newSet(t, verbatim(`{"type":"object"}`))
	request := strings.Replace(mcpCall(""), `"tools/call"`, `"tools/list"`, 1)
	if got := run(t.Context(), set, strings.NewReader(request), "serve", "--search").stdout; strings.Count(got, `"inputSchema":{"type":"object","properties":{"`) != 2 || !strings.Contains(got, `"call_tool"`) {
		t.Errorf("got %s", got)
	}
}

func serveGated() int {
	gated := verbatim(`{"type":"object"}`)
	gated.Config.Approval = new(true)
	set, err := runtime.NewToolset([]*runtime.Tool{gated})
	if err != nil {
		log.Fatal(err)
	}
	return toolcli.Run(context.Background(), set, os.Args[1:], os.Stdin, os.Stdout, os.Stderr)
}

func TestAnApprovalRunsInAnotherProcessOnlyWithClaims(t *testing.T) {
	t.Setenv("TOOLGEN_MCP_KEY", strings.Repeat("k", 32))
	for want, args := range map[string][]string{"runtime.Claims": {"serve"}, `"text":"{\"a\":1}"`: {"serve", "--claims", t.TempDir()}} {
		replica := func(request string) string {
			cmd := exec.Command(os.Args[0], args...)
			cmd.Env, cmd.Stdin = append(os.Environ(), programVariable+"=gated"), strings.NewReader(request)
			out, err := cmd.Output()
			if err != nil {
				t.Fatal(err)
			}
			return string(out)
		}
		state := regexp.MustCompile(`"requestState":"[^"]+"`).FindString(replica(mcpCall("")))
		if got := replica(mcpCall(state + `,"inputResponses":{"user":{"action":"accept"}},`)); !strings.Contains(got, want) {
			t.Errorf("%q: got %s, want %s in it", args, got, want)
		}
	}
}

func TestServeRefusesBadSettings(t *testing.T) {
	for want, args := range map[string][]string{
		"must have a bearer token": {"--http", "192.0.2.1:8080"},
		"takes an address":         {"--http", "http://localhost:8080"},
		"it is empty":              {"--http="},
		"is for --http":            {"--token-file", secretFile(t, "a")},
		"elsewhere is for --http":  {"--authenticated-elsewhere"},
		"secret is empty":          {"--http", ":0", "--token-file", secretFile(t, "# none yet\n")},
		"line 2: want one word":    {"--http", ":0", "--token-file", secretFile(t, "a\nBearer b\n")},
		"at least 32":              {"--key-file", secretFile(t, "short")},
	} {
		if got := run(t.Context(), newSet(t), nil, append([]string{"serve"}, args...)...); got.code != 2 || !strings.Contains(got.stderr, want) {
			t.Errorf("%q: got %+v, want %q", args, got, want)
		}
	}
	t.Setenv("TOOLGEN_MCP_TOKEN", "")
	if got := run(t.Context(), newSet(t), nil, "serve", "--http", ":0"); !strings.Contains(got.stderr, "TOOLGEN_MCP_TOKEN is empty") {
		t.Errorf("got %+v", got)
	}
}

func TestServeReadsTokensAsTheyAreSaved(t *testing.T) {
	for name, content := range map[string]string{
		"plain":   "a\nb",
		"notepad": "\ufeffa \r\n\r\n# c\r\n\tb # Bob\r\n",
		"utf-16":  "\xff\xfea\x00\r\x00\n\x00b\x00",
	} {
		t.Run(name, func(t *testing.T) {
			address := serveHTTP(t, "--token-file", secretFile(t, content)).String()
			for token, want := range map[string]int{"a": 200, "b": 200, "c": 401, "#": 401, "Bob": 401} {
				if got := statusOfCall(t, address, token); got != want {
					t.Errorf("the token %s gets %d", token, got)
				}
			}
		})
	}
}

func TestServeRefusesAProxyUnlessItAuthenticates(t *testing.T) {
	for want, args := range map[int][]string{403: nil, 200: {"--authenticated-elsewhere"}} {
		proxy := httptest.NewServer(httputil.NewSingleHostReverseProxy(serveHTTP(t, args...)))
		defer proxy.Close()
		if got := statusOfCall(t, proxy.URL, "unchecked"); got != want {
			t.Errorf("%q: got %d, want %d", args, got, want)
		}
	}
}

// serveHTTP serves on a free port until the test ends.
func serveHTTP(t *testing.T, args ...string) *url.URL {
	t.Helper()
	messages, stderr := io.Pipe()
	set, code := newSet(t, verbatim(`{"type":"object"}`)), make(chan int)
	go func() {
		defer stderr.Close()
		code <- toolcli.Run(t.Context(), set, append([]string{"serve", "--http", "0"}, args...), nil, io.Discard, stderr)
	}()
	t.Cleanup(func() {
		if <-code != 0 {
			t.Error("it did not stop cleanly")
		}
	})
	first, _ := bufio.NewReader(messages).ReadString('\n')
	go func() { _, _ = io.Copy(io.Discard, messages) }() // the log, until the server has stopped
	return &url.URL{Scheme: "http", Host: regexp.MustCompile(`127\.0\.0\.1:\d+`).FindString(first), Path: "/mcp"}
}

func statusOfCall(t *testing.T, url, token string) int {
	t.Helper()
	req, err := http.NewRequestWithContext(t.Context(), http.MethodPost, url, strings.NewReader(mcpCall("")))
	if err != nil {
		t.Fatal(err)
	}
	req.Close = true
	req.Header = http.Header{
		"Authorization": {"Bearer " + token}, "Content-Type": {"application/json"}, "Accept": {"*/*"},
		"Mcp-Protocol-Version": {"2026-07-28"}, "Mcp-Method": {"tools/call"}, "Mcp-Name": {"t"},
	}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		t.Fatal(err)
	}
	defer resp.Body.Close()
	return resp.StatusCode
}
