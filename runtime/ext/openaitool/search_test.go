package openaitool_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime/agent"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/adapter/adaptertest"
	"github.com/toolgen-dev/toolgen/runtime/ext/openaitool"
)

// searchingAPI has tool_search. Its model searches with that, and gives each function that it has loaded a namespace.
var searchingAPI = func() adaptertest.API {
	api := responsesAPI
	api.Check = checkSearching
	api.Model = func(url string) agent.Model { return openaitool.NewResponsesModel(newClient(url), "gpt-5.4") }
	api.Reply = func(n int, turn adaptertest.Turn) (whole object, events []object, items []any) {
		whole, events, items = responsesReply(n, turn)
		for i, call := range turn.Calls {
			switch item := items[len(items)-len(turn.Calls)+i].(object); call.Name {
			case "search_tools":
				delete(item, "name")
				item["type"], item["execution"], item["arguments"] = "tool_search_call", "client", json.RawMessage(call.Args)
			default:
				item["namespace"] = call.Name
			}
		}
		return whole, events, items
	}
	return api
}()

// checkSearching holds the items of searches to their own rules, and the rest to those of any request.
func checkSearching(request adaptertest.JSON) (faults adaptertest.Faults) {
	var tools, input []any
	for _, tool := range request.List("tools") {
		if tool.Text("type") == "tool_search" {
			faults.If(tool.Text("execution") != "client" || !tool.Has("parameters") || !tool.Has("description"), "the search %s", tool)
		} else {
			tools = append(tools, tool.Value)
		}
	}
	searches, loaded := map[string]bool{}, map[string]bool{}
	for _, item := range request.List("input") {
		switch id := item.Text("call_id"); item.Text("type") {
		case "tool_search_call":
			searches[id], item.Value = true, object{"type": "function_call", "id": id, "call_id": id, "name": "search"}
		case "tool_search_output":
			faults.If(!searches[id] || item.Text("execution") != "client" || !item.Has("tools"), "the output %s", item)
			for _, tool := range item.List("tools") {
				tools, loaded[tool.Text("name")] = append(tools, tool.Value), true
			}
			item.Value = object{"type": "function_call_output", "call_id": id}
		case "function_call_output":
			faults.If(searches[id], "%s answers a search", item)
		case "function_call":
			faults.If(loaded[item.Text("name")] != item.Has("namespace"), "the namespace of %s", item)
		}
		input = append(input, item.Value)
	}
	return append(faults, checkResponses(adaptertest.JSON{Value: object{"tools": tools, "input": input}})...)
}

func kinds(list []adaptertest.JSON) (kinds []string) {
	for _, item := range list {
		kinds = append(kinds, strings.TrimSpace(item.Text("type")+item.Text("role")+" "+item.Text("name")))
	}
	return kinds
}

func TestToolSearch(t *testing.T) {
	type turn = adaptertest.Turn
	type calls = []adaptertest.Call
	adaptertest.Both(t, "native", searchingAPI, func(t *adaptertest.Trial) {
		t.Play(
			turn{Calls: calls{adaptertest.Search("refund", 5)}},
			turn{Calls: calls{adaptertest.Search("refund", 5), t.Refund()}},
			turn{Text: "Done."},
		)
		t.AskThousand()
		t.Equal("calls", t.Ran(), "orders.refund {}")
		t.Equal("tools", kinds(t.Last().List("tools")), "tool_search")
		t.Equal("input", kinds(t.Last().List("input")), "user", "reasoning", "tool_search_call", "tool_search_output",
			"reasoning", "tool_search_call", "function_call orders_refund", "tool_search_output", "function_call_output", "user")
	})

	refusals, older := 0, responsesAPI
	older.Model = searchingAPI.Model
	older.Check = func(request adaptertest.JSON) adaptertest.Faults {
		if text := request.String(); strings.Contains(text, "tool_search") || strings.Contains(text, "namespace") {
			refusals++
			return adaptertest.Faults{"Tool 'tool_search' is not supported"}
		}
		return checkResponses(request)
	}
	adaptertest.Both(t, "begun with it, and going on without", searchingAPI, func(t *adaptertest.Trial) {
		t.Play(turn{Calls: calls{adaptertest.Search("refund", 5)}}, turn{Calls: calls{t.Refund()}}, turn{Text: "Done."})
		earlier := t.AskThousand().Messages
		adaptertest.Both(t.T, "later", older, func(t *adaptertest.Trial) {
			refusals = 0
			t.Play(turn{Calls: calls{t.Refund()}}, turn{Text: "Done again."})
			t.AskThousand(earlier...)
			t.Equal("tools", kinds(t.Last().List("tools")), "function search_tools", "function orders_refund")
			t.Equal("refusals", []string{fmt.Sprint(refusals)}, "1")
		})
	})
}
