package storetest

import (
	"context"
	"encoding/json"
	"maps"
	"testing"
	"time"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/agent"
	"github.com/toolgen-dev/toolgen/runtime/store"
)

func init() {
	maps.Copy(scenarios, map[string]scenario{
		"another's decision after the first": anotherDecision,
		"approver of the decider":            approverOfTheDecider,
		"approver from Restore":              approverFromRestore,
		"answer that the store refuses":      answerThatTheStoreRefuses,
		"expiry without Serve":               expiryWithoutServe,
		"secret in a result":                 secretInAResult,
		"denied work":                        deniedWork,
	})
}

func anotherDecision(t *testing.T, st *store.Store) {
	var s shop
	must(s.set(st).Run(as(t, "ann"), []runtime.Call{call("refund", 1000)}))
	first := approve(only(t, st).ID, "bob")
	equal(t, must(st.With(store.Config{}).Decide(t.Context(), first)).State, store.Running)
	edited := first
	edited.Args = []byte(`{"order":10}`)
	for _, d := range []runtime.Decision{approve(first.ID, "cy"), edited} {
		_, err := st.Decide(t.Context(), d)
		is(t, err, store.ErrDecided)
	}
	equal(t, s.did(), nil)
	equal(t, must(st.Decide(t.Context(), first)).Output, "refund 1000 done")
}

func yes(context.Context, runtime.Request) (runtime.Decision, error) { return runtime.Approve(""), nil }

// twoRefunds leaves ann's run paused at the first of two refunds.
func twoRefunds(t *testing.T, st *store.Store) *shop {
	s := &shop{}
	model := &plan{calls: []runtime.Call{call("refund", 1), call("refund", 2)}}
	must(must(agent.New(agent.Config{Name: "support", Model: model, Tools: s.tools(), Store: st})).Run(as(t, "ann"), "Refund both."))
	return s
}

func approverOfTheDecider(t *testing.T, st *store.Store) {
	twoRefunds(t, st)
	bob := runtime.WithApprover(runtime.WithCaller(t.Context(), runtime.Caller{Subject: "bob"}), yes)
	must(st.Decide(bob, runtime.Approve(only(t, st).ID)))
	equal(t, story(t, st)[5:], []string{"decision refund approved bob", "start refund bob", "outcome refund ok"})
}

func approverFromRestore(t *testing.T, st *store.Store) {
	st = st.With(store.Config{MayDecide: store.NotRequester, Restore: func(ctx context.Context) (context.Context, error) {
		return runtime.WithApprover(ctx, yes), nil
	}})
	s := twoRefunds(t, st)
	equal(t, must(st.Decide(t.Context(), approve(only(t, st).ID, "bob"))).State, store.Paused)
	equal(t, s.did(), []string{"refund 1"})
}

// An answer whose JSON is blank cannot be stored, though a call takes it as left out.
func answerThatTheStoreRefuses(t *testing.T, st *store.Store) {
	var s shop
	ctx := runtime.WithApprover(as(t, "ann"), func(context.Context, runtime.Request) (runtime.Decision, error) {
		return runtime.Decision{Approve: true, By: "ann", Args: json.RawMessage(" ")}, nil
	})
	batch := must(s.set(st.With(store.Config{MayDecide: store.NotRequester})).Run(ctx, []runtime.Call{call("refund", 1)}))
	equal(t, s.did(), nil)
	equal(t, batch.Paused(), true)
}

func expiryWithoutServe(t *testing.T, st *store.Store) {
	var s shop
	pause := func() {
		must(s.set(st, runtime.PauseLifetime(time.Nanosecond)).Run(as(t, "ann"), []runtime.Call{call("refund", 1)}))
		time.Sleep(time.Millisecond) // the store counts in microseconds
	}
	pause()
	equal(t, len(must(st.Stalled(t.Context(), store.Query{AllScopes: true}))), 0)
	equal(t, story(t, st), []string{"request refund ann", "expiry refund"})
	pause()
	equal(t, must(st.Erase(t.Context(), "ann")), store.Pruned{Work: 2})
}

func secretInAResult(t *testing.T, st *store.Store) {
	echo := runtime.NewTool(runtime.Tool{Name: "echo", InputSchema: json.RawMessage(orderSchema)}, nil,
		func(_ context.Context, args json.RawMessage) (runtime.Result, error) {
			return runtime.Result{JSON: args}, nil
		})
	const args = `{"order":1,"pin":"hunter2"}`
	batch := must(must(runtime.NewToolset([]*runtime.Tool{echo}, st.Keep("echo"))).Run(as(t, "ann"), []runtime.Call{{Name: "echo", Args: []byte(args)}}))
	equal(t, batch.Outcomes()[0].Text, args)
	entries, _, err := st.Log(t.Context(), store.Query{Scope: "ann"})
	work := must(st.Work(t.Context(), must(entries, err)[0].Work))
	equal(t, []string{work.Output, work.Results[0].Text}, []string{`{"order":1,"pin":"***"}`, `{"order":1,"pin":"***"}`})
}

func deniedWork(t *testing.T, st *store.Store) {
	var s shop
	deny := func(calls ...runtime.Call) bool {
		must(s.set(st).Run(as(t, "ann"), calls))
		return must(st.Decide(t.Context(), runtime.Deny(only(t, st).ID, ""))).Denied
	}
	equal(t, deny(call("refund", 1), call("note", 2)), true)
	equal(t, deny(call("refund", 1), call("missing", 2)), false)

	must(s.set(st).Run(as(t, "ann"), []runtime.Call{call("refund", 1)}))
	_, err := st.Decide(s.cutOff(t.Context()), approve(only(t, st).ID, "bob"))
	is(t, err, store.ErrInterrupted)
	is(t, st.Recover(t.Context()), nil)
	equal(t, must(st.Decide(t.Context(), runtime.Deny(only(t, st).ID, ""))).Denied, true)
}
