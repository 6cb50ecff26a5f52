package adaptertest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/agent"
)

// Thousand returns a thousand tools, of which one is "orders.refund", and the bytes of their definitions.
func (k *Kit) Thousand() (tools []*runtime.Tool, bytes int) {
	const schema = `{"type":"object","properties":{"order id":{"type":"string","description":"Which one it is."}}}`
	for i := range 1000 {
		name := fmt.Sprint("report_", i)
		if i == 500 {
			name = "orders.refund"
		}
		tool := k.tool(name, schema, runtime.Config{}, runtime.TextResult("done"), nil)
		tools, bytes = append(tools, tool), bytes+len(name)+len(tool.Description)+len(schema)
	}
	return tools, bytes
}

// Search returns a call of the search tool.
func Search(query string, limit int) Call {
	return Call{"search_tools", fmt.Sprintf(`{"query":%q,"limit":%d}`, query, limit)}
}

// AskThousand runs a new agent that has [Kit.Thousand]. It checks that no request has a tenth of their bytes.
func (t *Trial) AskThousand(earlier ...runtime.Message) *agent.Run {
	t.Helper()
	tools, bytes := t.Thousand()
	a, err := agent.New(agent.Config{Name: "helper", Model: t.api.Model(t.server.URL), Tools: tools})
	t.must(err)
	run, err := a.Run(t.context(), "Go on.", earlier...)
	t.must(err)
	for i, request := range t.server.Requests() {
		if size := len(request.String()); size > bytes/10 {
			t.Errorf("request %d has %d bytes, and the definitions %d", i, size, bytes)
		}
	}
	return run
}

// definitions counts how often a request defines a tool of [Kit.Thousand].
func definitions(request JSON, name string) int {
	return strings.Count(request.String(), "Does "+name+".")
}

// Refund is a call of "orders.refund", under the name that the provider sees.
func (t *Trial) Refund() Call {
	return Call{strings.NewReplacer("files", "orders", "read", "refund").Replace(t.api.ReadName), `{}`}
}

func thousandTools(t *Trial) {
	t.Play(
		Turn{Calls: []Call{Search("refund", 5), Search("zebra", 5), {"search_tools", `{}`}}},
		Turn{Calls: []Call{t.Refund(), Search("report_7, orders.refund", 2)}},
		Turn{Text: "Refunded."},
	)
	t.AskThousand()
	t.Equal("calls", t.Ran(), "orders.refund {}")
	var counts []string
	for _, request := range t.server.Requests() {
		counts = append(counts, fmt.Sprint(definitions(request, "orders.refund"), definitions(request, "report_7")))
	}
	t.Equal("definitions in each request", counts, "0 0", "1 0", "1 1")
	if last := t.Last().String(); !strings.Contains(last, "No tool fits") || !strings.Contains(last, "query: want") {
		t.Errorf("the model was not told of the searches that failed: %s", last)
	}
}

func foundElsewhere(t *Trial) {
	search, refund := runtime.Call{ID: "1", Name: "search_tools", Args: []byte(`{"query":"refund"}`)}, runtime.Call{ID: "2", Name: "orders.refund", Args: []byte(`{}`)}
	turn := func(call runtime.Call, text string) []runtime.Message {
		return []runtime.Message{
			{Role: runtime.RoleAssistant, Calls: []runtime.Call{call}, Provider: "other", Raw: []byte(`[]`)},
			{Role: runtime.RoleTool, Outcomes: []runtime.Outcome{{Call: call, Text: text}}},
		}
	}
	t.Play(Turn{Calls: []Call{t.Refund(), {"report_7", `{}`}}}, Turn{Text: "Refunded."})
	t.AskThousand(slices.Concat(turn(search, `{"loaded":["orders.refund","gone","report_7"]}`), turn(refund, "done"))...)
	t.Equal("calls", t.Ran(), "orders.refund {}", "report_7 {}")
	if first := t.server.Requests()[0]; definitions(first, "orders.refund") != 1 || definitions(first, "report_7") != 1 {
		t.Errorf("the found tools are not defined once each: %s", first)
	}
}
