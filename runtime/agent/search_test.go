package agent_test

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/agent"
	"github.com/toolgen-dev/toolgen/runtime/store"
	"github.com/toolgen-dev/toolgen/runtime/tooltest"
)

var deferred = runtime.Config{Deferred: new(true)}

func done(name string, config runtime.Config) *runtime.Tool {
	return tool(name, config, func(*runtime.Context) (string, error) { return "done", nil })
}

// numbered returns the tools tool_0, tool_1 and so on.
func numbered(n int) (tools []*runtime.Tool) {
	for i := range n {
		tools = append(tools, done(fmt.Sprint("tool_", i), runtime.Config{}))
	}
	return tools
}

func find(query string, limit int) string {
	return fmt.Sprintf(`search_tools {"query":%q,"limit":%d}`, query, limit)
}

// offered gives a line for each request, with the names of its tools.
func offered(model *tooltest.Model) (lines []string) {
	for _, prompt := range model.Prompts() {
		var names []string
		for _, tool := range prompt.Tools {
			names = append(names, tool.Name)
		}
		lines = append(lines, strings.Join(names, " "))
	}
	return lines
}

func TestFoundToolsStayAcrossPausesAndLaterRuns(t *testing.T) {
	t.Run("history", func(t *testing.T) { foundToolsStay(t, new(agent.RAM), nil) })
	t.Run("store", func(t *testing.T) { foundToolsStay(t, nil, store.InMemory(store.Config{})) })
}

func foundToolsStay(t *testing.T, history agent.History, st *store.Store) {
	ctx := runtime.WithSession(runtime.WithScope(t.Context(), "ann"), runtime.Session{ID: "chat"})
	model := tooltest.Script(
		tooltest.CallTools(find("refunds", 5)), tooltest.CallTools(find("invoice", 5), "refund_order"), tooltest.Say("Refunded."),
		tooltest.CallTools(find("refund", 5), find("weather", 5), `search_tools {"limit":1}`), tooltest.Say("Again."),
	)
	restart := func() *agent.Agent {
		return must(agent.New(agent.Config{Name: "helper", Model: model, History: history, Store: st, Tools: []*runtime.Tool{
			done("send_invoice", deferred), done("refund_order", runtime.Config{Deferred: new(true), Approval: new(true)}), done("greet", runtime.Config{}),
		}}))
	}
	paused := must(restart().Run(ctx, "Refund it."))
	equal(t, "refund_order", paused.Requests()[0].Tool)
	must(restart().Resume(ctx, stored(paused), runtime.Approve(paused.Requests()[0].ID)))
	lines := transcript(must(restart().Run(ctx, "Once more.")).Messages)

	const all = "greet search_tools refund_order send_invoice"
	equal(t, []string{"greet search_tools", "greet search_tools refund_order", all, all, all}, offered(model))
	equal(t, `tool: [{"loaded":["send_invoice"]}] [done]`, lines[4])
	if last := lines[8]; !strings.HasPrefix(last, `tool: [{"loaded":["refund_order"]}] [No tool fits.`) || !strings.Contains(last, "query: want") {
		t.Errorf("got %s", last)
	}
}

type limited struct {
	agent.Model
	tools int
}

func (l limited) MaxTools() int { return l.tools }

func TestWhenAnAgentDefersByItself(t *testing.T) {
	for name, test := range map[string]struct {
		tools                 []*runtime.Tool
		maxTools, tokens, got int
	}{
		"at the limit":        {tools: numbered(128), maxTools: -1, got: 128},
		"past the limit":      {tools: numbered(129), maxTools: -1, got: 1},
		"with no limit":       {tools: numbered(300), got: 300},
		"past the budget":     {tools: numbered(10), tokens: 100, got: 1},
		"past the default":    {tools: numbered(2000), got: 1},
		"never deferred":      {tools: append(numbered(20), done("kept", runtime.Config{Deferred: new(false)})), maxTools: 20, got: 2},
		"no room to find any": {tools: append(numbered(19), done("marked", deferred)), maxTools: 20, got: 1},
	} {
		script := tooltest.Script(tooltest.Say("Hello."))
		config := agent.Config{Name: "helper", Model: script, Tools: test.tools, Search: agent.ToolSearch{Tokens: test.tokens}}
		if test.maxTools >= 0 {
			config.Model = limited{script, test.maxTools}
		}
		must(must(agent.New(config)).Run(t.Context(), "Go."))
		if got := len(script.Prompts()[0].Tools); got != test.got {
			t.Errorf("%s: the model got %d tools, want %d", name, got, test.got)
		}
	}
}

func TestFoundToolsNeverPassALimit(t *testing.T) {
	for _, test := range []struct{ tools, tokens int }{{20, 100_000}, {1000, 700}} {
		random := rand.New(rand.NewPCG(1, 2))
		var replies []agent.Reply
		for range 200 {
			replies = append(replies, tooltest.CallTools("tool_0", find(fmt.Sprint("tool_", random.IntN(2000)), 1+random.IntN(3))))
		}
		script := tooltest.Script(append(replies, tooltest.CallTools(find("tool", 50)), tooltest.Say("Done."), tooltest.Say("Still."))...)
		config := agent.Config{
			Name: "helper", Model: limited{script, test.tools}, Tools: numbered(5000), Search: agent.ToolSearch{Tokens: test.tokens}, Limits: agent.Limits{Turns: 300},
		}
		run := must(must(agent.New(config)).Run(t.Context(), "Go."))
		must(must(agent.New(config)).Run(t.Context(), "And?", stored(run).Messages...))

		lines, reorders := offered(script), 0
		for i, prompt := range script.Prompts()[1:] {
			tokens, names := 0, strings.Fields(lines[i+1])
			for _, tool := range prompt.Tools {
				tokens += tool.Tokens()
			}
			if len(names) > test.tools || tokens > test.tokens || i < 200 && !slices.Contains(names, "tool_0") {
				t.Fatalf("request %d has %d tokens: %s", i+1, tokens, names)
			}
			for _, outcome := range prompt.Messages[len(prompt.Messages)-1].Outcomes {
				if lost := slices.DeleteFunc(prompt.Loaded(outcome), func(name string) bool { return slices.Contains(names, name) }); len(lost) > 0 {
					t.Fatalf("request %d lacks %s, which it has just found", i+1, lost)
				}
			}
			if !strings.HasPrefix(lines[i+1], lines[i]) {
				reorders++
			}
		}
		if reorders == 0 || reorders > 50 {
			t.Errorf("%d requests did not begin as the one before", reorders)
		}
		equal(t, lines[201], lines[202])
	}
}

func TestFoundToolsOutlastTheTurnsThatFoundThem(t *testing.T) {
	long := tool("long", runtime.Config{Deferred: new(false)}, func(*runtime.Context) (string, error) { return strings.Repeat("word ", 400), nil })
	replies := slices.Concat([]agent.Reply{tooltest.CallTools(find("tool_7", 1))}, slices.Repeat([]agent.Reply{tooltest.CallTools("long")}, 150))
	model := tooltest.Script(append(replies, tooltest.Say("Done."))...)
	a := must(agent.New(agent.Config{
		Name: "helper", Model: model, Tools: append(numbered(200), long), Limits: agent.Limits{Turns: 200}, Budget: agent.Budget{Tokens: 4000},
	}))
	must(a.Run(t.Context(), "Go."))
	if sent := transcript(model.Prompts()[151].Messages); strings.Contains(fmt.Sprint(sent), "tool_7") {
		t.Fatalf("the search is still among the messages: %.300s", sent)
	}
	equal(t, "long read_result search_tools tool_7", offered(model)[151])
}

func TestSearchRevealsNothingHidden(t *testing.T) {
	model := tooltest.Script(tooltest.CallTools(find("orders", 9), find("delete_orders", 1)), tooltest.Say("Done."))
	a := must(agent.New(agent.Config{
		Name: "helper", Model: model,
		Tools: []*runtime.Tool{done("list_orders", runtime.Config{}), done("delete_orders", runtime.Config{Requires: []string{"admin"}}), done("export_orders", runtime.Config{})},
		Options: []runtime.Option{
			runtime.Defaults(runtime.Config{Deferred: new(true), Approval: new(true)}),
			runtime.Filter(func(_ context.Context, tool *runtime.Tool) bool {
				return tool.Name == "list_orders" || tool.Name == "delete_orders"
			}),
		},
	}))
	equal(t, `tool: [{"loaded":["list_orders"]}] [{"loaded":["list_orders"]}]`, transcript(must(a.Run(t.Context(), "Go.")).Messages)[2])
	equal(t, []string{"search_tools", "search_tools list_orders"}, offered(model))
}

func TestTheSearchGivesWayToAToolOfItsName(t *testing.T) {
	model := tooltest.Script(tooltest.CallTools(`search_tools_ {"query":"pay"}`, "search_tools"), tooltest.Say("Done."))
	run := must(newAgent(model, done("search_tools", runtime.Config{}), done("pay", deferred)).Run(t.Context(), "Go."))
	equal(t, `tool: [{"loaded":["pay"]}] [done]`, transcript(run.Messages)[2])
	equal(t, "search_tools search_tools_ pay", offered(model)[1])
}

func TestAnEmbedderFindsByMeaningForATypedAgent(t *testing.T) {
	embed := func(_ context.Context, texts []string) (vectors [][]float32, _ error) {
		for _, text := range texts {
			if vectors = append(vectors, []float32{1, 0}); strings.Contains(text, "umbrella") || strings.Contains(text, "forecast") {
				vectors[len(vectors)-1] = []float32{0, 1}
			}
		}
		return vectors, nil
	}
	model := tooltest.Script(tooltest.CallTools(`final_answer {"answer":1}`, find("umbrella", 1)), tooltest.CallTools(`final_answer {"answer":2}`))
	a := must(agent.New(agent.Config{Name: "helper", Model: model, Tools: append(numbered(200), done("forecast", runtime.Config{})), Search: agent.ToolSearch{Embed: embed}}))
	answer, _, err := agent.NewTyped(a, []byte(`{"type":"integer"}`), func(data []byte) (n int, err error) { return n, json.Unmarshal(data, &n) }).Run(t.Context(), "Go.")
	equal(t, []any{2, nil}, []any{answer, err})
	equal(t, []string{"final_answer search_tools", "final_answer search_tools forecast"}, offered(model))
}

func TestAFilterSeesTheSessionAndStep(t *testing.T) {
	ctx := runtime.WithSession(t.Context(), runtime.Session{ID: "chat"})
	issue := runtime.NewTool(runtime.Tool{Name: "step_1", OutputSchema: []byte(`{"type":"object","properties":{"key":{"type":"string","writeOnly":true}}}`)}, nil,
		func(context.Context, json.RawMessage) (runtime.Result, error) {
			return runtime.Result{JSON: []byte(`{"key":"open-sesame"}`)}, nil
		})
	model := tooltest.Script(tooltest.CallTools("step_1"), tooltest.CallTools("step_2"), tooltest.CallTools("step_1"), tooltest.Say("Done."))
	a := must(agent.New(agent.Config{
		Name: "helper", Model: model, Tools: []*runtime.Tool{issue, done("step_2", runtime.Config{Approval: new(true)}), done("later", runtime.Config{})},
		Options: []runtime.Option{runtime.Filter(func(ctx context.Context, tool *runtime.Tool) bool {
			session := runtime.ContextOf(ctx).Session()
			return session.ID == "chat" && (tool.Name == fmt.Sprint("step_", session.Step) || tool.Name == "later" && len(session.Messages) >= 5)
		})},
	}))
	paused := must(a.Run(ctx, "Go."))
	run := must(a.Resume(ctx, paused, runtime.Approve(paused.Requests()[0].ID)))
	equal(t, []string{"step_1", "step_2", "later", "later"}, offered(model))
	equal(t, runtime.UnknownTool, runtime.KindOf(run.Messages[6].Outcomes[0].Err))
	equal(t, `{"key":"***"}`, string(run.Messages[2].Outcomes[0].Result.JSON))
}

func TestAModelThatInventsAToolIsToldToSearch(t *testing.T) {
	pay, _ := counter("pay", runtime.Config{Deferred: new(true), Approval: new(true)})
	a := newAgent(tooltest.Script(tooltest.CallTools("invented", "pay"), tooltest.Say("Done.")), pay)
	var heard []string
	ctx := agent.WithEvents(t.Context(), func(e agent.Event) {
		if e.Outcome != nil {
			heard = append(heard, e.Outcome.Text)
		}
	})
	paused := must(a.Run(ctx, "Go."))
	run := must(a.Resume(ctx, stored(paused), runtime.Approve(paused.Requests()[0].ID)))
	const want = "there is no tool named \"invented\"; the tools are \"pay\"\n[call search_tools to find a tool by what it does]"
	equal(t, want, run.Messages[2].Outcomes[0].Text)
	equal(t, []string{want, "1"}, heard)
}

func TestFoundToolsStayWhenAFilterRevealsAToolWithTheSearchsName(t *testing.T) {
	pay, _ := counter("pay", runtime.Config{Deferred: new(true)})
	own, _ := counter("search_tools", runtime.Config{})
	later := runtime.Filter(func(ctx context.Context, tool *runtime.Tool) bool {
		return tool.Name != own.Name || runtime.ContextOf(ctx).Session().Step > 1
	})
	model := tooltest.Script(tooltest.CallTools(`search_tools {"query":"pay"}`), tooltest.Say("Done."))
	a := must(agent.New(agent.Config{Name: "helper", Model: model, Tools: []*runtime.Tool{pay, own}, Options: []runtime.Option{later}}))
	must(a.Run(t.Context(), "Go."))

	var names []string
	for _, tool := range model.Prompts()[1].Tools {
		names = append(names, tool.Name)
	}
	equal(t, []string{"search_tools", "search_tools_", "pay"}, names)
}
