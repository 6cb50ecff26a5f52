package storetest

import (
	"context"
	"maps"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/agent"
	"github.com/toolgen-dev/toolgen/runtime/store"
)

func init() {
	maps.Copy(scenarios, map[string]scenario{
		"in doubt":            inDoubt,
		"idempotent":          idempotent,
		"never started":       neverStarted,
		"cancelled run":       cancelledRun,
		"agent":               agentGoesOn,
		"agent within agent":  agentWithinAgent,
		"paused run, history": pausedRunInHistory,
	})
}

func inDoubt(t *testing.T, st *store.Store) {
	for _, c := range []struct {
		decision runtime.Decision
		output   string
		effects  int
	}{
		{runtime.RunAgain(""), "refund 1 done", 2},
		{runtime.UseResult("", []byte(`"it went through"`)), "it went through", 1},
		{runtime.Deny("", "checked"), "refund: the call was cut off and may have taken effect, and the user chose not to run it again: checked", 1},
	} {
		var s shop
		must(s.set(st).Run(as(t, "ann"), []runtime.Call{call("refund", 1)}))
		_, err := st.Decide(s.cutOff(t.Context()), approve(only(t, st).ID, "bob"))
		is(t, err, store.ErrInterrupted)
		for range 2 {
			is(t, st.Recover(t.Context()), nil)
		}
		inquiry := only(t, st)
		equal(t, inquiry.IsInquiry() && string(inquiry.Args) == `{"order":1}`, true)
		_, err = st.Decide(t.Context(), approve(inquiry.ID, "bob"))
		is(t, err, runtime.ErrBadDecision)
		equal(t, len(s.did()), 1)

		c.decision.ID = inquiry.ID
		equal(t, must(st.Decide(t.Context(), c.decision)).Output, c.output)
		equal(t, len(s.did()), c.effects)
	}
}

func idempotent(t *testing.T, st *store.Store) {
	var (
		s    shop
		keys []string
	)
	noteKey := func(ctx context.Context, _ runtime.Call) error {
		keys = append(keys, runtime.IdempotencyKey(ctx))
		return nil
	}
	set := s.set(st, runtime.Defaults(runtime.Config{Before: noteKey}))
	for range 2 {
		batch := must(set.Run(as(t, "ann"), []runtime.Call{call("cancel", 1)}))
		_, err := set.Resume(s.cutOff(as(t, "ann")), batch, runtime.Approve("c1"))
		is(t, err, store.ErrInterrupted)
		_, err = set.Resume(as(t, "ann"), batch, runtime.Deny("c1", ""))
		is(t, err, runtime.ErrBatchResumed)
		equal(t, must(set.Resume(as(t, "ann"), batch, runtime.Approve("c1"))).Outcomes()[0].Text, "cancel 1 done")
	}
	equal(t, keys[0] != "" && keys[0] == keys[1] && keys[1] != keys[2] && keys[2] == keys[3], true)
}

func neverStarted(t *testing.T, st *store.Store) {
	var s shop
	ctx, cancel := context.WithCancel(t.Context())
	set := s.set(st, runtime.Defaults(runtime.Config{Before: func(context.Context, runtime.Call) error { cancel(); return nil }}))
	must(set.Run(as(t, "ann"), []runtime.Call{call("refund", 1)}))
	_, err := st.Decide(ctx, approve(only(t, st).ID, "bob"))
	is(t, err, store.ErrInterrupted)
	equal(t, s.did(), nil)
	is(t, st.Recover(t.Context()), nil)
	equal(t, story(t, st), []string{"request refund ann", "decision refund approved bob", "start refund bob", "outcome refund ok"})
}

// Whoever began the work has given it up, so nothing may take it on behind their back.
func cancelledRun(t *testing.T, st *store.Store) {
	var s shop
	_, err := s.set(st, runtime.Concurrency(1)).Run(s.cutOff(as(t, "ann")), []runtime.Call{call("note", 1), call("note", 2)})
	is(t, err, context.Canceled)
	is(t, st.Recover(t.Context()), nil)
	equal(t, s.did(), []string{"note 1"})
	equal(t, story(t, st), []string{"start note", "outcome note unknown", "outcome note failed"})
}

// A plan is a model that makes one call in each turn of a run, whichever process asks.
type plan struct {
	calls []runtime.Call
	asked int
}

func (p *plan) Generate(_ context.Context, prompt agent.Prompt) (agent.Reply, error) {
	p.asked++
	turn := 0
	for _, m := range prompt.Messages {
		if m.Role == runtime.RoleUser {
			turn = 0
		}
		if m.Role == runtime.RoleAssistant {
			turn++
		}
	}
	reply := agent.Reply{Message: runtime.Message{Text: "All done."}, Usage: runtime.Usage{InputTokens: 10}}
	if turn < len(p.calls) {
		reply.Message = runtime.Message{Calls: p.calls[turn : turn+1]}
	}
	return reply, nil
}

func chat(t testing.TB) context.Context {
	return runtime.WithSession(as(t, "ann"), runtime.Session{ID: "chat"})
}

func history(t testing.TB, st *store.Store) (lines []string) {
	for _, m := range must(st.History().Messages(chat(t), "chat")) {
		for _, c := range m.Calls {
			m.Text += c.Name + " " + string(c.Args)
		}
		for _, o := range m.Outcomes {
			if m.Text += o.Text; runtime.KindOf(o.Err) == runtime.Pending {
				m.Text = "pending"
			}
		}
		lines = append(lines, m.Text)
	}
	return lines
}

func agentGoesOn(t *testing.T, st *store.Store) {
	var s shop
	model, asked := &plan{calls: []runtime.Call{call("refund", 1), call("refund", 2), call("cancel", 3)}}, 0
	support := must(agent.New(agent.Config{Name: "support", Model: model, Tools: s.tools(), Store: st}))
	run := must(support.Run(chat(t), "Help."))

	ctx, cancel := context.WithCancel(t.Context())
	s.during = func(ctx context.Context) error {
		if runtime.ContextOf(ctx).CallID == "c3" {
			cancel()
		}
		return ctx.Err()
	}
	_, err := st.Decide(runtime.WithApprover(ctx, func(context.Context, runtime.Request) (runtime.Decision, error) {
		asked++
		return approve("", "bob"), nil
	}), approve(only(t, st).ID, "bob"))
	is(t, err, store.ErrInterrupted)
	equal(t, history(t, st)[4:], []string{"refund 2 done", `cancel {"order":3}`, "pending"})

	work := must(st.Continue(t.Context(), run.Work()))
	equal(t, work.Output, "All done.")
	equal(t, work.Value.(*agent.Run).Usage.InputTokens, 40)
	equal(t, []int{model.asked, asked}, []int{4, 2})
	equal(t, s.did(), []string{"cancel 3", "cancel 3", "refund 1", "refund 2"})
	equal(t, history(t, st), []string{"Help.", `refund {"order":1}`, "refund 1 done", `refund {"order":2}`, "refund 2 done", `cancel {"order":3}`, "cancel 3 done", "All done."})
}

func agentWithinAgent(t *testing.T, st *store.Store) {
	var s shop
	secret := runtime.Call{ID: "c2", Name: "refund", Args: []byte(`{"order":2,"pin":"hunter2"}`)}
	clerk := must(agent.New(agent.Config{Name: "clerk", Model: &plan{calls: []runtime.Call{call("note", 1), secret, call("note", 3)}}, Tools: s.tools()}))
	ask := runtime.Call{ID: "c", Name: "clerk", Args: []byte(`{"prompt":"Refund."}`)}
	must(must(agent.New(agent.Config{Name: "boss", Model: &plan{calls: []runtime.Call{ask}}, Tools: []*runtime.Tool{clerk.Tool("")}, Store: st})).Run(chat(t), "Help."))
	r := only(t, st)
	equal(t, r.Call+" "+string(r.Args), `c/c2 {"order":2,"pin":"***"}`)

	_, err := st.Decide(s.cutOff(t.Context()), approve(r.ID, "bob"))
	is(t, err, store.ErrInterrupted)
	inquiry := must(st.Decide(t.Context(), approve(r.ID, "bob"))).Requests[0]
	equal(t, inquiry.Tool, "refund")
	work := must(st.Decide(t.Context(), runtime.UseResult(inquiry.ID, []byte("null"))))
	equal(t, work.Output, "All done.")
	equal(t, work.Value.(*agent.Run).Usage.InputTokens, 60)
	equal(t, s.did(), []string{"note 1", "note 3", "refund 2hunter2"})
}

func pausedRunInHistory(t *testing.T, st *store.Store) {
	var s shop
	model := &plan{calls: []runtime.Call{{ID: "c", Name: "refund", Args: []byte(`{"order":1,"pin":"hunter2"}`)}}}
	support := must(agent.New(agent.Config{Name: "support", Model: model, Tools: s.tools(), Store: st}))
	paused := must(support.Run(chat(t), "My pin is hunter2."))
	model.calls = nil
	must(support.Run(chat(t), "Well?"))
	want := []string{"My pin is ***.", `refund {"order":1,"pin":"***"}`, "pending", "Well?", "All done."}
	equal(t, history(t, st), want)

	equal(t, must(support.Resume(chat(t), paused, runtime.Approve("c"))).Output, "All done.")
	equal(t, history(t, st), []string{want[0], want[1], "refund 1 done", "All done.", "Well?", "All done."})
}
