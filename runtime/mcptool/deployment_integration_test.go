//go:build integration

package mcptool_test

import (
	"bufio"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

var signInPackages = []string{"oidc-provider@9.16.1", "@modelcontextprotocol/sdk@1.32.3"}

// A deployment is a real OpenID provider, and a round-robin balancer in front of any number of replicas.
type deployment struct {
	t                *testing.T
	scripts          string
	issuer, audience string

	mu       sync.Mutex
	replicas []*url.URL
	turn     int
}

func newDeployment(t *testing.T) *deployment {
	d := &deployment{t: t, scripts: t.TempDir()}
	modules := npmInstall(t, "sign-in@"+strings.ReplaceAll(strings.Join(signInPackages, "+"), "/", "-"), signInPackages...)
	must(0, os.CopyFS(d.scripts, os.DirFS("testdata/signin")))
	must(0, os.Symlink(modules, filepath.Join(d.scripts, "node_modules")))
	_, printed := d.node("provider.mjs")
	for !strings.HasPrefix(d.issuer, "http://") { // it may print notices first
		d.issuer = d.next(printed)
	}
	balancer := httptest.NewServer(&httputil.ReverseProxy{Rewrite: d.route, ErrorHandler: func(w http.ResponseWriter, _ *http.Request, _ error) {
		w.WriteHeader(http.StatusBadGateway)
	}})
	t.Cleanup(balancer.Close)
	d.audience = balancer.URL + "/mcp"
	return d
}

func (d *deployment) route(r *httputil.ProxyRequest) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.turn++; len(d.replicas) > 0 {
		r.Out.URL.Scheme, r.Out.URL.Host = "http", d.replicas[d.turn%len(d.replicas)].Host
	}
}

// serve adds a replica. The command is one of serve, to which the address and the flags for sign-in are added.
func (d *deployment) serve(command ...string) (stop func()) {
	address, stopProcess := startServer(d.t, append(command, "--http", ":0", "--issuer", d.issuer, "--audience", d.audience)...)
	replica := must(url.Parse(address))
	d.mu.Lock()
	defer d.mu.Unlock()
	d.replicas = append(d.replicas, replica)
	return func() {
		d.mu.Lock()
		d.replicas = slices.DeleteFunc(d.replicas, func(other *url.URL) bool { return other == replica })
		d.mu.Unlock()
		stopProcess()
	}
}

// node runs a script until the test ends, and returns its input and the lines that it prints.
func (d *deployment) node(script string, args ...string) (io.Writer, <-chan string) {
	cmd := exec.CommandContext(d.t.Context(), "node", append([]string{script}, args...)...)
	cmd.Dir, cmd.Stderr = d.scripts, d.t.Output()
	in, out := must(cmd.StdinPipe()), must(cmd.StdoutPipe())
	must(0, cmd.Start())
	lines := make(chan string, 100)
	go func() {
		defer close(lines)
		for scanner := bufio.NewScanner(out); scanner.Scan(); {
			lines <- scanner.Text()
		}
	}()
	d.t.Cleanup(func() { _ = cmd.Wait() }) // the test's context has killed it
	return in, lines
}

func (d *deployment) next(lines <-chan string) string {
	d.t.Helper()
	select {
	case line, ok := <-lines:
		if ok {
			return line
		}
	case <-time.After(2 * time.Minute):
	}
	d.t.Fatal("the script has ended, or prints nothing")
	return ""
}

// A scriptedClient is the official TypeScript client; testdata/signin/client.mjs has its commands and events.
type scriptedClient struct {
	*deployment
	commands io.Writer
	events   <-chan string
}

type clientEvent struct {
	Tools                 []string
	Text, Question, Error string
}

// signIn takes "ann", who may read and write orders, or "bob", who may read them.
func (d *deployment) signIn(user string) scriptedClient {
	commands, events := d.node("client.mjs", d.audience, user)
	return scriptedClient{d, commands, events}
}

// do sends a command and returns the next event.
func (c scriptedClient) do(command string) (event clientEvent) {
	c.t.Helper()
	must(io.WriteString(c.commands, command+"\n"))
	must(0, json.Unmarshal([]byte(c.next(c.events)), &event))
	return event
}

func TestIntegrationTypeScriptClientSignsInAndSeesOnlyItsOwnTools(t *testing.T) {
	d := newDeployment(t)
	d.serve(buildToolgen(t), "serve", "-p", "./testdata/signin")
	const list, orders, refund = `{"list":true}`, `{"call":{"name":"orders"}}`, `{"call":{"name":"refund","arguments":{"order":7}}}`
	ann, bob := d.signIn("ann"), d.signIn("bob")

	wantJSON(t, [][]string{ann.do(list).Tools, bob.do(list).Tools}, `[["orders", "refund"], ["orders"]]`)
	wantJSON(t, []string{ann.do(orders).Text, bob.do(orders).Text}, `["the orders of ann at acme", "the orders of bob at acme"]`)
	wantIn(t, ann.do(refund).Question, "refund")
	wantJSON(t, ann.do(`{"answer":{"action":"accept","content":{}}}`).Text, `"ann refunded 7"`)
	wantIn(t, bob.do(refund).Error, "Unauthorized", "scope=orders:write") // the challenge has sent him to sign in for it
}
