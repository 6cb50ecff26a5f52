package mcptool_test

import (
	"context"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/mcptool"
)

// hastyHost mounts a server in an http.Server whose timeouts are a second, and returns a client of that.
func hastyHost(t *testing.T, server *mcp.Server, http2 bool) *http.Client {
	var protocols http.Protocols
	protocols.SetHTTP1(!http2)
	protocols.SetUnencryptedHTTP2(http2)
	listener := &pipes{conns: make(chan net.Conn), closed: make(chan struct{})}
	host := &http.Server{
		Handler:     mcptool.Handler(server, mcptool.HTTPConfig{AuthenticatedElsewhere: true}),
		ReadTimeout: time.Second, WriteTimeout: time.Second, IdleTimeout: time.Hour, Protocols: &protocols,
	}
	go func() { _ = host.Serve(listener) }()
	t.Cleanup(func() {
		host.Close()
		closeSessions(server)
	})
	return &http.Client{Transport: &http.Transport{DialContext: listener.dial, Protocols: &protocols}}
}

func TestCallOutlastsTheHostsWriteTimeout(t *testing.T) {
	slow := tool("slow", func(context.Context, json.RawMessage) (runtime.Result, error) {
		time.Sleep(10 * time.Second)
		return runtime.TextResult("done"), nil
	})
	for _, version := range []string{older, newer} {
		for _, http2 := range []bool{false, true} {
			synctest.Test(t, func(t *testing.T) {
				client := hastyHost(t, serverOf(t, toolset(slow)), http2)
				session := connect(t, &mcp.StreamableClientTransport{Endpoint: "http://localhost/", HTTPClient: client}, version, nil)
				wantIn(t, said(call(t, session, "slow", `{}`)), "done")
			})
		}
	}
}

func TestWriteTimeoutStillDropsAClientThatDoesNotRead(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		long := tool("long", func(context.Context, json.RawMessage) (runtime.Result, error) {
			return runtime.TextResult(strings.Repeat("word ", 10_000)), nil
		})
		client := hastyHost(t, serverOf(t, toolset(long)), false)
		session := connect(t, &mcp.StreamableClientTransport{Endpoint: "http://localhost/", HTTPClient: client}, older, nil)

		const body = `{"jsonrpc":"2.0","id":9,"method":"tools/call","params":{"name":"long"}}`
		request := must(http.NewRequestWithContext(t.Context(), http.MethodPost, "http://localhost/", strings.NewReader(body)))
		request.Header = http.Header{
			"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"},
			"Mcp-Protocol-Version": {older}, "Mcp-Session-Id": {session.ID()},
		}
		response, err := client.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		time.Sleep(2 * time.Second)
		if read, err := io.ReadAll(response.Body); err == nil {
			t.Errorf("the server waited, and sent %d bytes with status %s", len(read), response.Status)
		}
	})
}
