package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/mcptool"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// start runs the issuer, and an MCP server whose one tool requires a permission and names its caller.
func start(t *testing.T) (issuerURL, serverURL string) {
	id, shop := httptest.NewUnstartedServer(nil), httptest.NewUnstartedServer(nil)
	issuerURL, serverURL = "http://"+id.Listener.Addr().String(), "http://"+shop.Listener.Addr().String()+"/mcp"
	who := runtime.NewTool(runtime.Tool{Name: "who", Config: runtime.Config{Requires: []string{"orders:write"}}}, nil,
		func(ctx context.Context, _ json.RawMessage) (runtime.Result, error) {
			caller := runtime.CallerOf(ctx)
			return runtime.TextResult(fmt.Sprint(caller.Subject, " of ", caller.Claims["shop"])), nil
		})
	server := mcp.NewServer(&mcp.Implementation{Name: "shop"}, nil)
	if err := mcptool.Add(server, must(runtime.NewToolset([]*runtime.Tool{who})), mcptool.Config{}); err != nil {
		t.Fatal(err)
	}
	issuer := must(mcptool.NewIssuer(mcptool.IssuerConfig{URL: issuerURL, Audience: serverURL}))
	id.Config.Handler, shop.Config.Handler = routes(issuerURL, serverURL), mcptool.Handler(server, mcptool.HTTPConfig{Issuer: issuer})
	for _, web := range []*httptest.Server{id, shop} {
		web.Start()
		t.Cleanup(web.Close)
	}
	return issuerURL, serverURL
}

func get(address string) string {
	response, err := http.Get(address)
	if err != nil {
		return err.Error()
	}
	defer response.Body.Close()
	return strings.TrimSpace(string(must(io.ReadAll(response.Body))))
}

func callWho(t *testing.T, group mcptool.Group) string {
	set := must(runtime.NewToolset(nil, runtime.Sources(must(mcptool.Import(group)))))
	defer set.Close()
	return must(set.Run(t.Context(), []runtime.Call{{Name: "shop__who"}})).Outcomes()[0].Text
}

func TestAClientSignsIn(t *testing.T) {
	_, serverURL := start(t)
	group := mcptool.Group{ID: "shop", URL: serverURL, OAuth: &mcptool.OAuth{Dir: t.TempDir()}}
	browser := func(address string) error {
		go get(address)
		return nil
	}
	if err := mcptool.Login(t.Context(), group, browser); err != nil {
		t.Fatal(err)
	}
	if got := callWho(t, group); got != "ann of acme" {
		t.Errorf("got %s", got)
	}
}

func TestADemoTokenHasItsScope(t *testing.T) {
	issuerURL, serverURL := start(t)
	for scope, want := range map[string]string{"orders:write": "ann of acme", "orders:read": "there is no tool named"} {
		headers := map[string]string{"Authorization": "Bearer " + get(issuerURL+"/demo-token?scope="+scope)}
		if got := callWho(t, mcptool.Group{ID: "shop", URL: serverURL, Headers: headers}); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", scope, got, want)
		}
	}
}
