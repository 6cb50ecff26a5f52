package flow_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow/internal/suite"
	"github.com/toolgen-dev/toolgen/runtime/store"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func equal[T any](t testing.TB, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("(-want +got):\n%s", diff)
	}
}

func is(t testing.TB, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Fatalf("got the error %v, want %v", err, want)
	}
}

// A till has tools that note their effects, and who approved each.
type till struct {
	mu      sync.Mutex
	effects []string
	// cut, if set, is called inside the call that has the effect cutAt, which then waits for its context to end.
	cutAt string
	cut   func()
}

const paySchema = `{"type":"object","properties":{"n":{"type":"integer"},"pin":{"type":"string","writeOnly":true}}}`

func (l *till) tool(name string, approval bool) *runtime.Tool {
	definition := runtime.Tool{Name: name, InputSchema: []byte(paySchema), Config: runtime.Config{Approval: &approval}}
	return runtime.NewTool(definition, nil, func(ctx context.Context, _ json.RawMessage) (runtime.Result, error) {
		l.mu.Lock()
		l.effects = append(l.effects, strings.TrimSpace(name+" "+runtime.ContextOf(ctx).ApprovedBy()))
		cut := l.cutAt == name
		if cut {
			l.cutAt = ""
		}
		l.mu.Unlock()
		if cut {
			l.cut()
			<-ctx.Done()
			return runtime.Result{}, ctx.Err()
		}
		return runtime.TextResult(name + " done"), nil
	})
}

// cutOff returns a context that ends inside the next call of the named tool, after its effect.
func (l *till) cutOff(ctx context.Context, name string) context.Context {
	ctx, l.cut = context.WithCancel(ctx)
	l.cutAt = name
	return ctx
}

func (l *till) payment() flow.Node {
	return flow.ToolNode{Tool: l.tool("pay", true), InputMap: suite.Set("n", "1", "pin", `"hunter2"`)}
}

func pending(t testing.TB, st *store.Store) []store.Request {
	requests, _, err := st.Requests(t.Context(), store.Query{AllScopes: true})
	return must(requests, err)
}

// only returns the store's one request, which must read as "name call args".
func only(t testing.TB, st *store.Store, want string) store.Request {
	t.Helper()
	var got []string
	requests := pending(t, st)
	for _, r := range requests {
		got = append(got, fmt.Sprintf("%s %s %s", r.Name, r.Call, r.Args))
	}
	equal(t, got, []string{want})
	return requests[0]
}

func story(t testing.TB, st *store.Store) (lines []string) {
	entries, _, err := st.Log(t.Context(), store.Query{AllScopes: true})
	for _, e := range must(entries, err) {
		lines = append(lines, strings.Join(strings.Fields(fmt.Sprint(e.Event, " ", e.Tool, " ", e.Result, " ", e.By)), " "))
	}
	return lines
}

func approve(id, by string) runtime.Decision { return runtime.Decision{ID: id, Approve: true, By: by} }

// replica returns another process's handle on st, with these flows.
func replica(st *store.Store, config store.Config, flows ...*flow.Flow) *store.Store {
	other := st.With(config)
	flow.NewEngine(other).Register(flows...)
	return other
}

const maskedPayment = `{"n":1,"pin":"***"}`

func TestBehaviourInMemory(t *testing.T) {
	suite.Run(t, func(t *testing.T) (flow.Engine, func(...*flow.Flow)) {
		engine := flow.NewEngine(store.InMemory(store.Config{}))
		t.Cleanup(func() { engine.Close() })
		return engine, engine.Register
	})
}

func TestAPauseIsARequestThatAnotherProcessDecides(t *testing.T) {
	var (
		l           till
		told, ended []string
	)
	st := store.InMemory(store.Config{OnRequest: func(_ context.Context, r store.Request) error { told = append(told, r.Run+" "+r.Requester); return nil }})
	f, ann := build(t, flow.Definition{Nodes: []flow.Node{l.payment()}}), runtime.WithScope(t.Context(), "ann")
	expect(t, flow.Paused)(flow.NewEngine(st).Run(ann, f, "one", nil))
	request := only(t, st, "flow main pay "+maskedPayment)
	equal(t, told, []string{"one ann"})

	other := replica(st, store.Config{MayDecide: store.NotRequester, OnEnd: func(_ context.Context, w *store.Work) { ended = append(ended, w.Run) }}, f)
	_, err := other.Decide(t.Context(), approve(request.ID, "ann"))
	is(t, err, store.ErrNotAllowed)
	work := must(other.Decide(t.Context(), approve(request.ID, "bob")))
	equal(t, []string{string(work.State), work.Output, string(work.Value.(*flow.Run).State)}, []string{"done", `"pay done"`, "done"})
	_, err = other.Decide(t.Context(), approve(request.ID, "bob"))
	is(t, err, store.ErrDecided)
	equal(t, l.effects, []string{"pay bob"})
	equal(t, ended, []string{"one"})
	equal(t, story(t, st), []string{"request pay ann", "decision pay approved bob", "start pay bob", "outcome pay ok"})
}

func TestResumeAndAnApproverAreUnderTheRule(t *testing.T) {
	var l till
	st := store.InMemory(store.Config{MayDecide: store.NotRequester})
	engine, f := flow.NewEngine(st), build(t, flow.Definition{Nodes: []flow.Node{l.payment()}})
	ann := runtime.WithCaller(t.Context(), runtime.Caller{Subject: "ann"})
	yes := runtime.WithApprover(ann, func(context.Context, runtime.Request) (runtime.Decision, error) { return runtime.Approve(""), nil })
	expect(t, flow.Paused)(engine.Run(yes, f, "one", nil))
	for _, d := range []runtime.Decision{runtime.Approve("pay"), {ID: "pay", Approve: true, Failure: "of the wrong kind"}} {
		_, err := engine.Resume(ann, f, "one", d)
		is(t, err, store.ErrNotAllowed)
	}
	expect(t, flow.Done)(engine.Resume(t.Context(), f, "one", approve("pay", "bob")))
	equal(t, story(t, st), []string{"request pay ann", "decision pay approved bob", "start pay bob", "outcome pay ok"})
}

func TestADecisionWaitsForAProcessThatHasTheFlow(t *testing.T) {
	var l till
	st, f := store.InMemory(store.Config{}), build(t, flow.Definition{Nodes: []flow.Node{l.payment()}})
	expect(t, flow.Paused)(flow.NewEngine(st).Run(t.Context(), f, "one", nil))
	id := pending(t, st)[0].ID
	_, err := replica(st, store.Config{}, build(t, flow.Definition{Nodes: suite.Chain(1)})).Decide(t.Context(), approve(id, "bob"))
	is(t, err, flow.ErrChanged)
	equal(t, must(st.Decide(t.Context(), approve(id, "bob"))).State, store.Running)
	is(t, replica(st, store.Config{}, f).Recover(t.Context()), nil)
	expect(t, flow.Done)(flow.NewEngine(st).Status(t.Context(), "one"))
	equal(t, l.effects, []string{"pay bob"})
}

func TestRequestsOfOtherItemsKeepTheirIDs(t *testing.T) {
	var l till
	f := build(t, flow.Definition{Nodes: []flow.Node{each(8, 8, l.payment())}})
	st := replica(store.InMemory(store.Config{}), store.Config{}, f)
	expect(t, flow.Paused)(flow.NewEngine(st).Run(t.Context(), f, "one", nil))
	var deciders sync.WaitGroup
	for _, r := range pending(t, st) {
		for range 2 {
			deciders.Go(func() {
				if _, err := st.Decide(t.Context(), approve(r.ID, "bob")); err != nil && !errors.Is(err, store.ErrDecided) {
					t.Error(err)
				}
			})
		}
	}
	deciders.Wait()
	expect(t, flow.Done)(flow.NewEngine(st).Status(t.Context(), "one"))
	equal(t, len(l.effects), 8)
}

func TestServeWakesATimerThatNobodyHolds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var l till
		f := build(t, flow.Definition{Nodes: []flow.Node{flow.InputNode{Name: "ok"}, flow.TimerNode{Name: "hour", Duration: time.Hour}, flow.ToolNode{Tool: l.tool("ship", false)}}})
		st, begun := replica(store.InMemory(store.Config{}), store.Config{}, f), time.Now()
		engine := flow.NewEngine(st)
		expect(t, flow.Paused)(engine.Run(t.Context(), f, "one", nil))
		equal(t, must(st.Decide(t.Context(), runtime.Approve(pending(t, st)[0].ID))).State, store.Running)
		equal(t, time.Since(begun), 0)
		go replica(st, store.Config{}, f).Serve(t.Context())
		time.Sleep(time.Hour - time.Second)
		expect(t, flow.Running)(engine.Status(t.Context(), "one"))
		time.Sleep(3 * time.Second)
		expect(t, flow.Done)(engine.Status(t.Context(), "one"))
	})
}

func TestEndedRunsArePruned(t *testing.T) {
	st := store.InMemory(store.Config{})
	engine, f := flow.NewEngine(st), build(t, flow.Definition{Nodes: []flow.Node{flow.InputNode{Name: "ok"}}})
	for _, id := range []string{"done", "failed", "aborted", "paused"} {
		expect(t, flow.Paused)(engine.Run(t.Context(), f, id, nil))
	}
	is(t, st.Abort(t.Context(), pending(t, st)[2].Work), nil)
	expect(t, flow.Aborted)(engine.Status(t.Context(), "aborted"))
	expect(t, flow.Done)(engine.Resume(t.Context(), f, "done", runtime.Approve("ok")))
	run, _ := engine.Resume(t.Context(), f, "failed", runtime.Deny("ok", ""))
	equal(t, run.State, flow.Failed)
	equal(t, must(st.Prune(t.Context(), 0)), store.Pruned{Work: 3, KeptWork: 1})
	_, err := engine.Retry(t.Context(), f, "failed")
	is(t, err, flow.ErrNoRun)
	equal(t, story(t, st), []string{"request ok"})
	expect(t, flow.Paused)(engine.Run(t.Context(), f, "done", nil)) // none of its steps is left
	expect(t, flow.Done)(engine.Resume(t.Context(), f, "paused", runtime.Approve("ok")))
}
