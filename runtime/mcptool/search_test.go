package mcptool_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/mcptool"
	"github.com/toolgen-dev/toolgen/runtime/store"
)

func searching(t *testing.T, set *runtime.Toolset) *mcp.Server {
	t.Helper()
	server := mcp.NewServer(&mcp.Implementation{Name: "test"}, &mcp.ServerOptions{PageSize: 2})
	if err := mcptool.Add(server, set, mcptool.Config{Search: true, DropKeys: []string{"sessionId"}, Logger: slog.New(slog.DiscardHandler)}); err != nil {
		t.Fatal(err)
	}
	return server
}

func configured(name string, config runtime.Config) *runtime.Tool {
	return runtime.NewTool(runtime.Tool{Name: name, Description: "A tool.", Config: config, InputSchema: []byte(`{"properties":{"id":{"type":"integer"}}}`)}, nil, echo)
}

func TestWhatASearchingServerLists(t *testing.T) {
	plain, marked, never := runtime.Config{}, runtime.Config{Deferred: new(true)}, runtime.Config{Deferred: new(false)}
	eachWay(t, func(t *testing.T, w way) {
		for want, set := range map[string]*runtime.Toolset{
			"search_tools call_tool":     toolset(configured("a", plain), configured("b", plain), configured("call_tool", never)),
			"search_tools call_tool c":   toolset(configured("a", plain), configured("b", plain), configured("c", never)),
			"search_tools call_tool a d": toolset(configured("a", plain), configured("b", marked), configured("c", marked), configured("d", never)),
		} {
			wantJSON(t, names(t, w.connect(t, searching(t, set), nil)), fmt.Sprintf("%q", want))
		}
	})
	wantIn(t, mcptool.Add(searching(t, toolset()), toolset(), mcptool.Config{Search: true}), `named "search_tools" already`)
}

func TestSearchAndCall(t *testing.T) {
	eachWay(t, func(t *testing.T, w way) {
		source := toolset(configured("get_order", runtime.Config{}), configured("hidden_order", runtime.Config{}), configured("list_users", runtime.Config{}))
		hide := runtime.Filter(func(_ context.Context, tool *runtime.Tool) bool { return tool.Name != "hidden_order" })
		session := w.connect(t, searching(t, must(runtime.NewToolset(nil, runtime.Sources(source), hide))), nil)

		wantJSON(t, call(t, session, "search_tools", `{"query":"orders","sessionId":"1"}`).StructuredContent,
			`{"tools":[{"name":"get_order","description":"A tool.","inputSchema":{"type":"object","properties":{"id":{"type":"integer"}}}}]}`)
		wantJSON(t, call(t, session, "search_tools", `{"query":"zebra","limit":"3"}`).StructuredContent, `{"tools":[]}`)
		wantIn(t, said(call(t, session, "search_tools", `{"query":"order","limit":0}`)), "error: ", "limit: want")
		for args, want := range map[string]string{
			`{"name":"get_order","arguments":{"id":7,"sessionId":"1"},"sessionId":"1"}`: `{"id":7}`,
			`{"name":"get_order","arguments":"{\"id\":7}"}`:                             `{"id":7}`,
			`{"name":"get_order"}`:        `{}`,
			`{"name":"get_order","id":7}`: `error: call_tool: id: the tool's arguments go inside`,
			`{"name":"hidden_order"}`:     `error: there is no tool named "hidden_order"`,
			`{"name":"call_tool"}`:        `error: there is no tool named "call_tool"`,
			`{"arguments":{}}`:            `error: call_tool: name: want`,
		} {
			wantIn(t, said(call(t, session, "call_tool", args)), want)
		}
	})
}

func TestAnApprovalAndTheLogShowTheRealTool(t *testing.T) {
	eachWay(t, func(t *testing.T, w way) {
		var log bytes.Buffer
		server := searching(t, toolset(configured("refund", runtime.Config{Approval: new(true)})))
		server.AddReceivingMiddleware(mcptool.LogCalls(slog.New(slog.NewTextHandler(&log, nil))))
		var asked, action string
		session := w.connect(t, server, &mcp.ClientOptions{ElicitationHandler: func(_ context.Context, req *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
			asked = req.Params.Message
			return &mcp.ElicitResult{Action: action, Content: map[string]any{"approve": true}}, nil
		}})
		action = "decline"
		wantIn(t, said(call(t, session, "call_tool", `{"name":"refund","arguments":{"id":7}}`)), "error: refund")
		action = "accept"
		wantJSON(t, json.RawMessage(said(call(t, session, "call_tool", `{"name":"refund","arguments":{"id":7}}`))), `{"id":7}`)
		wantIn(t, asked, "refund", "7")
		if wantIn(t, log.String(), "tool=refund"); bytes.Contains(log.Bytes(), []byte("call_tool")) {
			t.Errorf("the log has %s", &log)
		}
	})
}

func TestSearchKeepsToTheCallersPermissions(t *testing.T) {
	f := newFakeIssuer()
	server := searching(t, toolset(configured("refund", runtime.Config{Requires: []string{"orders:write"}})))
	url := listen(t, server, f.config(""))
	ann, bob := f.token(claims{"scope": "orders:write"}), f.token(claims{"sub": "bob"})
	wantIn(t, said(call(t, connect(t, bearer(ann).to(url), newer, nil), "search_tools", `{"query":"refund"}`)), `"name":"refund"`)
	wantJSON(t, call(t, connect(t, bearer(bob).to(url), newer, nil), "search_tools", `{"query":"refund"}`).StructuredContent, `{"tools":[]}`)

	_, opened := post(t, url, initialize, "Authorization: Bearer "+bob)
	status, answer := post(t, url, `{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"call_tool","arguments":{"name":"refund"}}}`,
		"Authorization: Bearer "+bob, "Mcp-Protocol-Version: "+older, "Mcp-Session-Id: "+opened.Get("Mcp-Session-Id"))
	wantIn(t, fmt.Sprint(status, " ", answer.Get("WWW-Authenticate")), "403 ", `scope="orders:write"`)
}

func TestCallToolBecomesATaskOfTheRealTool(t *testing.T) {
	eachVersion(t, func(t *testing.T, version string) {
		st := store.InMemory(store.Config{})
		set := must(runtime.NewToolset([]*runtime.Tool{configured("refund", runtime.Config{Approval: new(true)})}, st.Keep("shop")))
		c := &cluster{t: t, st: st, urls: []string{listen(t, searching(t, set), mcptool.HTTPConfig{})}}
		client := c.client("", version, takesTasks)
		if list := client.do("tools/list", ""); version == older {
			wantIn(t, list, `"name":"call_tool","execution":{"taskSupport":"optional"}`)
		}
		created := client.do("tools/call", `"name":"call_tool","arguments":{"name":"refund","arguments":{"id":7}},"task":{}`)
		task := `"taskId":"` + stringAt("taskId", created) + `"`
		client.await(task, "waits for someone's approval")
		requests, _, _ := st.Requests(t.Context(), store.Query{AllScopes: true})
		wantJSON(t, []any{requests[0].Tool, requests[0].Args}, `["refund", {"id":7}]`)
		c.decide(runtime.Decision{Approve: true})
		wantIn(t, client.result(task), `"structuredContent":{"id":7}`)
	})
}
