package flow_test

import (
	"context"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/agent"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow/internal/suite"
	"github.com/toolgen-dev/toolgen/runtime/store"
	"github.com/toolgen-dev/toolgen/runtime/tooltest"
)

func TestANestedPauseIsListedOnce(t *testing.T) {
	var l till
	st := store.InMemory(store.Config{MayDecide: store.NotRequester})
	engine := flow.NewEngine(st)
	inner := must(flow.New(t.Context(), flow.Definition{Name: "inner", Nodes: []flow.Node{l.payment()}}))
	outer := build(t, flow.Definition{Nodes: []flow.Node{flow.ToolNode{Tool: inner.Tool(engine)}}})
	engine.Register(inner, outer)

	expect(t, flow.Paused)(engine.Run(t.Context(), outer, "one", nil))
	equal(t, must(st.Decide(t.Context(), approve(only(t, st, "flow main inner/pay "+maskedPayment).ID, "bob"))).State, store.Done)

	calls := []runtime.Call{{ID: "c", Name: "main"}}
	must(must(runtime.NewToolset([]*runtime.Tool{outer.Tool(engine)}, st.Keep("shop"))).Run(t.Context(), calls))
	equal(t, must(st.Decide(t.Context(), approve(only(t, st, "toolset shop c/inner/pay "+maskedPayment).ID, "cy"))).State, store.Done)

	unstored := must(runtime.NewToolset([]*runtime.Tool{outer.Tool(engine)}))
	batch := must(unstored.Run(t.Context(), calls))
	only(t, st, "flow main inner/pay "+maskedPayment)
	must(unstored.Resume(t.Context(), batch, approve("c/inner/pay", "di")))

	equal(t, l.effects, []string{"pay bob", "pay cy", "pay di"})
	equal(t, len(pending(t, st)), 0)
}

func TestAStoredCallOfAFlowGoesOnWithItsRun(t *testing.T) {
	var l till
	st := store.InMemory(store.Config{})
	f := build(t, flow.Definition{Nodes: []flow.Node{
		flow.ToolNode{Tool: l.tool("reserve", false)}, flow.ToolNode{Tool: l.tool("pay", false), InputMap: suite.Set("pin", `"hunter2"`)}, flow.ToolNode{Tool: l.tool("ship", false)},
	}})
	process := func() (*store.Store, *runtime.Toolset) {
		own := st.With(store.Config{})
		engine := flow.NewEngine(own)
		engine.Register(f)
		gated := f.Tool(engine)
		gated.Config.Approval = new(true)
		return own, must(runtime.NewToolset([]*runtime.Tool{gated}, own.Keep("shop")))
	}
	first, set := process()
	must(set.Run(t.Context(), []runtime.Call{{ID: "c", Name: "main"}}))
	_, err := first.Decide(l.cutOff(t.Context(), "pay"), approve(pending(t, st)[0].ID, "bob"))
	is(t, err, store.ErrInterrupted)

	second, _ := process()
	is(t, second.Recover(t.Context()), nil)
	inquiry := only(t, st, `toolset shop c/pay:unknown-1 {"pin":"***"}`)
	equal(t, must(second.Decide(t.Context(), runtime.UseResult(inquiry.ID, []byte(`"paid"`)))).Output, "ship done")
	equal(t, l.effects, []string{"reserve", "pay", "ship"})
}

func TestAnAgentNodeGoesOnInAnotherProcess(t *testing.T) {
	for name, test := range map[string]struct {
		answer  func(id string) runtime.Decision
		effects []string
	}{
		"again":  {runtime.RunAgain, []string{"reserve", "pay bob", "pay bob", "ship"}},
		"result": {func(id string) runtime.Decision { return runtime.UseResult(id, []byte(`"paid"`)) }, []string{"reserve", "pay bob", "ship"}},
		"denial": {func(id string) runtime.Decision { return runtime.Deny(id, "") }, []string{"reserve", "pay bob", "ship"}},
	} {
		t.Run(name, func(t *testing.T) {
			var l till
			st := store.InMemory(store.Config{})
			model := tooltest.Script(tooltest.CallTools("reserve"), tooltest.CallTools(`pay {"n":1,"pin":"hunter2"}`), tooltest.CallTools("ship"), tooltest.Say("Done."))
			clerk := must(agent.New(agent.Config{Name: "clerk", Model: model, Store: st, Tools: []*runtime.Tool{l.tool("reserve", false), l.tool("pay", true), l.tool("ship", false)}}))
			f := build(t, flow.Definition{Nodes: []flow.Node{flow.AgentNode{Agent: clerk, Message: "Sell."}}})
			expect(t, flow.Paused)(flow.NewEngine(st).Run(t.Context(), f, "one", nil))
			_, err := replica(st, store.Config{}, f).Decide(l.cutOff(t.Context(), "pay"), approve(only(t, st, "flow main clerk/call_2_1 "+maskedPayment).ID, "bob"))
			is(t, err, store.ErrInterrupted)

			is(t, replica(st, store.Config{}, f).Recover(t.Context()), nil)
			inquiry := only(t, st, "flow main clerk/call_2_1:unknown-1 "+maskedPayment)
			equal(t, must(replica(st, store.Config{}, f).Decide(t.Context(), test.answer(inquiry.ID))).Output, `"Done."`)
			equal(t, l.effects, test.effects)
			equal(t, len(model.Prompts()), 4)
		})
	}
}

// An agent's first turns have no pause to go on from, and a later call is cut off after the approved one has ended.
func TestAnAgentNodeRepeatsNoTurn(t *testing.T) {
	var l till
	model := tooltest.Script(tooltest.CallTools("reserve"), tooltest.CallTools("pay"), tooltest.CallTools("ship"), tooltest.Say("Done."))
	login := runtime.Bind(runtime.Tool{Name: "pay", InputSchema: suite.Object("")}, runtime.Binding[*string]{
		Decode:    func([]byte, bool) (*string, error) { return new(string), nil },
		AskSchema: suite.Object("password:string"),
		Answer:    func(*string, []byte) error { return nil },
		Run: func(ctx context.Context, _ *string) (runtime.Result, error) {
			return l.tool("pay", false).Invoke(ctx, nil)
		},
	})
	clerk := must(agent.New(agent.Config{Name: "clerk", Model: model, Tools: []*runtime.Tool{l.tool("reserve", false), login, l.tool("ship", false)}}))
	engine, f := open(t, t.TempDir()), build(t, flow.Definition{Nodes: []flow.Node{flow.AgentNode{Agent: clerk, Message: "Sell."}}})
	waitsFor := func(id string) func(*flow.Run, error) {
		return func(run *flow.Run, err error) {
			t.Helper()
			expect(t, flow.Paused)(run, err)
			equal(t, len(run.Requests), 1)
			equal(t, run.Requests[0].ID, id)
		}
	}
	password := runtime.Decision{ID: "clerk/call_2_1", Input: []byte(`{"password":"hunter2"}`)}
	_, err := engine.Run(l.cutOff(t.Context(), "reserve"), f, "one", nil)
	is(t, err, context.Canceled)
	waitsFor("clerk/call_1_1:unknown-1")(engine.Resume(t.Context(), f, "one"))
	waitsFor(password.ID)(engine.Resume(t.Context(), f, "one", runtime.UseResult("clerk/call_1_1:unknown-1", []byte("1"))))
	_, err = engine.Resume(l.cutOff(t.Context(), "ship"), f, "one", password)
	is(t, err, context.Canceled)
	waitsFor("clerk/call_3_1:unknown-2")(engine.Resume(t.Context(), f, "one"))
	waitsFor(password.ID)(engine.Resume(t.Context(), f, "one", runtime.UseResult("clerk/call_3_1:unknown-2", []byte("1")))) // which was not stored
	expect(t, flow.Done)(engine.Resume(t.Context(), f, "one", password))
	equal(t, l.effects, []string{"reserve", "pay", "ship"})
	equal(t, len(model.Prompts()), 4)
}
