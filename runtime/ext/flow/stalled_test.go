package flow_test

import (
	"context"
	"encoding/json"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/agent"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow/internal/suite"
	"github.com/toolgen-dev/toolgen/runtime/store"
	"github.com/toolgen-dev/toolgen/runtime/tooltest"
)

func stalled(t *testing.T, st *store.Store) int {
	return len(must(st.Stalled(t.Context(), store.Query{AllScopes: true})))
}

func TestStalledAsksAboutACallInDoubt(t *testing.T) {
	for want, node := range map[string]func(*till) flow.Node{
		"pay:unknown-1": (*till).payment,
		"free:unknown-1": func(l *till) flow.Node {
			return flow.ToolNode{Name: "free", Tool: l.tool("pay", false), InputMap: suite.Set("n", "1", "pin", `"hunter2"`)}
		},
		"clerk/call_1_1:unknown-1": func(l *till) flow.Node {
			model := tooltest.Script(tooltest.CallTools(`pay {"n":1,"pin":"hunter2"}`), tooltest.Say("Paid."))
			return flow.AgentNode{Message: "Pay.", Agent: must(agent.New(agent.Config{Name: "clerk", Model: model, Tools: []*runtime.Tool{l.tool("pay", false)}}))}
		},
	} {
		t.Run(want, func(t *testing.T) {
			var l till
			f := build(t, flow.Definition{Nodes: []flow.Node{node(&l), flow.ToolNode{Tool: l.tool("ship", false)}}})
			bare := store.InMemory(store.Config{})
			st := replica(bare, store.Config{}, f)
			_, err := flow.NewEngine(st).Run(runtime.WithApprover(l.cutOff(t.Context(), "pay"), approveAll), f, "one", nil)
			is(t, err, context.Canceled)
			equal(t, stalled(t, bare), 1)
			for range 2 {
				equal(t, stalled(t, st), 0)
			}
			inquiry := only(t, st, "flow main "+want+" "+maskedPayment)
			equal(t, l.effects, []string{"pay"})
			equal(t, must(st.Decide(t.Context(), runtime.UseResult(inquiry.ID, []byte(`"paid"`)))).State, store.Done)
			equal(t, l.effects, []string{"pay", "ship"})
		})
	}
}

func approveAll(context.Context, runtime.Request) (runtime.Decision, error) {
	return runtime.Approve(""), nil
}

func TestStalledRunsNothingThatMayRunAgain(t *testing.T) {
	var l till
	pay := l.tool("pay", false)
	pay.Config.Idempotent = true
	f := build(t, flow.Definition{Nodes: []flow.Node{flow.ToolNode{Tool: pay}}})
	st := replica(store.InMemory(store.Config{}), store.Config{}, f)
	_, err := flow.NewEngine(st).Run(l.cutOff(t.Context(), "pay"), f, "one", nil)
	is(t, err, context.Canceled)
	equal(t, []int{stalled(t, st), len(pending(t, st)), len(l.effects)}, []int{1, 0, 1})
}

func TestStalledHasARunWhoseTimerIsDue(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := build(t, flow.Definition{Nodes: []flow.Node{flow.InputNode{Name: "ok"}, flow.TimerNode{Name: "hour", Duration: time.Hour}}})
		st := replica(store.InMemory(store.Config{}), store.Config{}, f)
		expect(t, flow.Paused)(flow.NewEngine(st).Run(t.Context(), f, "one", nil))
		work := must(st.Decide(t.Context(), runtime.Approve(pending(t, st)[0].ID)))
		equal(t, stalled(t, st), 0)
		time.Sleep(2 * time.Hour)
		equal(t, []int{stalled(t, st), stalled(t, st)}, []int{1, 1})
		equal(t, must(st.Continue(t.Context(), work.ID)).State, store.Done)
	})
}

func TestARequestExpires(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var l till
		f := build(t, flow.Definition{Nodes: []flow.Node{l.payment()}})
		for _, notice := range []func(*store.Store, flow.Engine){
			func(st *store.Store, _ flow.Engine) { is(t, st.With(store.Config{}).Recover(t.Context()), nil) },
			func(st *store.Store, _ flow.Engine) { equal(t, stalled(t, st), 0) },
			func(_ *store.Store, engine flow.Engine) {
				if _, err := engine.Resume(t.Context(), f, "one", runtime.Approve("pay")); err == nil {
					t.Error("Resume took the approval")
				}
			},
		} {
			st := replica(store.InMemory(store.Config{}), store.Config{}, f)
			engine := flow.NewEngine(st, flow.PauseLifetime(time.Hour))
			expect(t, flow.Paused)(engine.Run(t.Context(), f, "one", nil))
			time.Sleep(time.Minute)
			expect(t, flow.Paused)(engine.Resume(t.Context(), f, "one"))
			request := pending(t, st)[0]
			time.Sleep(59 * time.Minute)
			_, err := st.Decide(t.Context(), runtime.Approve(request.ID))
			is(t, err, store.ErrExpired)
			notice(st, engine)
			expect(t, flow.Aborted)(engine.Status(t.Context(), "one"))
			equal(t, story(t, st), []string{"request pay", "expiry pay"})
		}
		equal(t, l.effects, nil)
	})
}

func TestAPrunedRunsRequestDoesNotDecideANewOne(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var l till
		f := build(t, flow.Definition{Nodes: []flow.Node{l.payment()}})
		st := replica(store.InMemory(store.Config{}), store.Config{}, f)
		expect(t, flow.Paused)(flow.NewEngine(st).Run(t.Context(), f, "one", nil))
		old := runtime.Approve(pending(t, st)[0].ID)
		must(st.Decide(t.Context(), old))
		time.Sleep(time.Hour)
		must(st.Prune(t.Context(), 0))
		expect(t, flow.Paused)(flow.NewEngine(st).Run(t.Context(), f, "one", nil))
		_, err := st.Decide(t.Context(), old)
		is(t, err, store.ErrNotFound)
	})
}

func TestADenialIsToldFromAFailureWithItsWords(t *testing.T) {
	var l till
	relay := runtime.NewTool(runtime.Tool{Name: "relay", InputSchema: []byte(paySchema)}, nil, func(context.Context, json.RawMessage) (runtime.Result, error) {
		return runtime.Result{}, errors.New("could not post that the user denied the call")
	})
	for denied, nodes := range map[bool][]flow.Node{
		true:  {l.payment()},
		false: {flow.InputNode{Name: "ok", ErrorHandler: flow.ErrorHandler{To: "relay"}}, flow.ToolNode{Tool: relay}},
	} {
		f := build(t, flow.Definition{Nodes: nodes})
		st := replica(store.InMemory(store.Config{}), store.Config{}, f)
		expect(t, flow.Paused)(flow.NewEngine(st).Run(t.Context(), f, "one", nil))
		work := must(st.Decide(t.Context(), runtime.Deny(pending(t, st)[0].ID, "")))
		equal(t, []bool{work.State == store.Failed, work.Denied}, []bool{true, denied})
		_, err := flow.NewEngine(st).Run(t.Context(), f, "one", nil)
		equal(t, []bool{runtime.KindOf(err) == runtime.Failed, errors.Is(err, runtime.ErrDenied)}, []bool{true, denied})
	}
}
