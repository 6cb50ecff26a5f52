package storetest

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/store"
)

func init() {
	maps.Copy(scenarios, map[string]scenario{
		"decided elsewhere":      decidedElsewhere,
		"one of many wins":       oneOfManyWins,
		"siblings":               siblings,
		"secrets and edits":      secretsAndEdits,
		"bad decision":           badDecision,
		"no worker":              noWorker,
		"rules":                  rules,
		"inline approver":        inlineApprover,
		"resume":                 resume,
		"batch from elsewhere":   batchFromElsewhere,
		"expiry":                 expiry,
		"notices":                notices,
		"pages and scopes":       pagesAndScopes,
		"requester's own values": requestersValues,
	})
}

func decidedElsewhere(t *testing.T, st *store.Store) {
	var s shop
	batch := must(s.set(st).Run(as(t, "ann"), []runtime.Call{call("note", 1), call("refund", 2)}))
	r := only(t, st)
	equal(t, []string{r.Tool, string(r.Args), r.Requester, r.Scope, r.Work, r.Call}, []string{"refund", `{"order":2}`, "ann", "ann", batch.Work(), "c2"})

	var ended *store.Work
	other := st.With(store.Config{OnEnd: func(_ context.Context, w *store.Work) { ended = w }})
	s.set(other)
	s.during = func(ctx context.Context) error {
		equal(t, runtime.ContextOf(ctx).ApprovedBy()+" for "+runtime.ScopeOf(ctx), "bob for ann")
		return nil
	}
	work := must(other.Decide(as(t, "bob"), approve(r.ID, "bob")))
	equal(t, work.State, store.Done)
	equal(t, ended == work, true)
	equal(t, must(st.Work(t.Context(), r.Work)).Output, "note 1 done\nrefund 2 done")
	equal(t, s.did(), []string{"note 1", "refund 2"})
	equal(t, story(t, st), []string{"start note", "outcome note ok", "request refund ann", "decision refund approved bob", "start refund bob", "outcome refund ok"})
	equal(t, must(st.Request(t.Context(), r.ID)).By, "bob")
	equal(t, len(pending(t, st)), 0)
	_, err := st.Decide(t.Context(), approve("no such\x00id", "bob"))
	is(t, err, store.ErrNotFound)
}

func oneOfManyWins(t *testing.T, st *store.Store) {
	var s shop
	must(s.set(st).Run(as(t, "ann"), []runtime.Call{call("refund", 1)}))
	id := only(t, st).ID
	var (
		wins atomic.Int32
		all  sync.WaitGroup
	)
	for range 8 {
		replica := st.With(store.Config{})
		s.set(replica)
		all.Go(func() {
			if _, err := replica.Decide(t.Context(), approve(id, "bob")); err == nil {
				wins.Add(1)
			} else if !errors.Is(err, store.ErrDecided) {
				t.Error(err)
			}
		})
	}
	all.Wait()
	equal(t, wins.Load(), 1)
	equal(t, s.did(), []string{"refund 1"})
}

func siblings(t *testing.T, st *store.Store) {
	var s shop
	batch := must(s.set(st).Run(as(t, "ann"), []runtime.Call{call("refund", 1), call("refund", 2), call("refund", 3)}))
	var all sync.WaitGroup
	for _, r := range pending(t, st) {
		all.Go(func() {
			d := approve(r.ID, "bob")
			if r.Call == "c2" {
				d = runtime.Deny(r.ID, "too old")
			}
			must(st.Decide(t.Context(), d))
		})
	}
	all.Wait()
	equal(t, must(st.Work(t.Context(), batch.Work())).Output, "refund 1 done\nrefund: the user denied the call: too old\nrefund 3 done")
	equal(t, s.did(), []string{"refund 1", "refund 3"})
}

func secretsAndEdits(t *testing.T, st *store.Store) {
	var s shop
	must(s.set(st).Run(as(t, "ann"), []runtime.Call{{ID: "c", Name: "refund", Args: []byte(`{"order":1,"pin":"hunter2"}`)}}))
	r := only(t, st)
	equal(t, string(r.Args), `{"order":1,"pin":"***"}`)
	work := must(st.Decide(t.Context(), runtime.Decision{ID: r.ID, By: "bob", Approve: true, Args: []byte(`{"order": 9, "pin": "***"}`)}))
	equal(t, s.did(), []string{"refund 9hunter2"})
	equal(t, story(t, st)[2], "edit refund bob order")
	log, _, err := st.Log(t.Context(), store.Query{Scope: "ann", Work: work.ID})
	equal(t, string(must(log, err)[3].Args), `{"order":9,"pin":"***"}`)
	equal(t, strings.Contains(string(must(json.Marshal([]any{log, work}))), "hunter2"), false)
}

func badDecision(t *testing.T, st *store.Store) {
	var s shop
	must(s.set(st).Run(as(t, "ann"), []runtime.Call{call("refund", 1)}))
	id := only(t, st).ID
	for _, d := range []runtime.Decision{{}, {Approve: true, Deny: true}, {Approve: true, Args: []byte(`{"order":"x"}`)}, {Approve: true, Args: []byte(`{`)}} {
		d.ID = id
		_, err := st.Decide(t.Context(), d)
		is(t, err, runtime.ErrBadDecision)
	}
	equal(t, story(t, st), []string{"request refund ann"})
	equal(t, must(st.Decide(t.Context(), approve(id, "bob"))).State, store.Done)
}

func noWorker(t *testing.T, st *store.Store) {
	var s shop
	must(s.set(st).Run(as(t, "ann"), []runtime.Call{call("refund", 1)}))
	admin, first := st.With(store.Config{}), only(t, st)
	equal(t, must(admin.Decide(t.Context(), runtime.Decision{ID: first.ID, Approve: true, Args: []byte(`{"order":"x"}`)})).State, store.Running)
	is(t, st.Recover(t.Context()), nil)
	second := only(t, st)
	equal(t, second.ID != first.ID && strings.Contains(second.Problem, "invalid arguments"), true)

	must(admin.Decide(t.Context(), approve(second.ID, "bob")))
	_, err := admin.Decide(t.Context(), approve(second.ID, "eve"))
	is(t, err, store.ErrDecided)
	is(t, admin.Recover(t.Context()), nil)
	equal(t, s.did(), nil)
	is(t, st.Recover(t.Context()), nil)
	equal(t, s.did(), []string{"refund 1"})
}

func rules(t *testing.T, st *store.Store) {
	var s shop
	st = st.With(store.Config{MayDecide: store.All(store.NotRequester, store.Holders("refunds"))})
	set, ann := s.set(st), runtime.WithCaller(as(t, "acme"), runtime.Caller{Subject: "ann", Permissions: []string{"refunds"}})
	yes := runtime.WithApprover(ann, func(context.Context, runtime.Request) (runtime.Decision, error) { return runtime.Approve(""), nil })
	batch := must(set.Run(yes, []runtime.Call{call("refund", 1)}))
	_, err := set.Resume(ann, batch, runtime.Approve("c1"))
	is(t, err, store.ErrNotAllowed)
	_, err = set.Resume(ann, batch, approve("c1", "bob")) // the permission is not his
	is(t, err, store.ErrNotAllowed)
	id := only(t, st).ID
	for _, ctx := range []context.Context{ann, t.Context(), runtime.WithCaller(t.Context(), runtime.Caller{Subject: "eve"})} {
		_, err := st.Decide(ctx, runtime.Approve(id))
		is(t, err, store.ErrNotAllowed)
	}
	equal(t, s.did(), nil)
	s.during = func(ctx context.Context) error {
		equal(t, runtime.CallerOf(ctx).Subject, "ann")
		return nil
	}
	must(st.Decide(runtime.WithCaller(t.Context(), runtime.Caller{Subject: "bob", Permissions: []string{"refunds"}}), runtime.Approve(id)))
	equal(t, story(t, st), []string{"request refund ann", "decision refund approved bob", "start refund bob", "outcome refund ok"})
}

func inlineApprover(t *testing.T, st *store.Store) {
	var s shop
	ctx := runtime.WithApprover(as(t, "ann"), func(context.Context, runtime.Request) (runtime.Decision, error) { return approve("", "bob"), nil })
	equal(t, must(s.set(st).Run(ctx, []runtime.Call{call("refund", 1)})).Paused(), false)
	equal(t, story(t, st), []string{"request refund ann", "decision refund approved bob", "start refund bob", "outcome refund ok"})
	equal(t, len(pending(t, st)), 0)
}

func resume(t *testing.T, st *store.Store) {
	var s shop
	set := s.set(st)
	first := must(set.Run(as(t, "ann"), []runtime.Call{call("refund", 1), call("refund", 2)}))
	before := pending(t, st)
	_, err := set.Resume(as(t, "eve"), first, runtime.Approve("c1"))
	is(t, err, runtime.ErrBatchForeign)
	_, err = must(runtime.NewToolset(s.tools(), runtime.Claims(runtime.DirClaims(t.TempDir())))).Resume(as(t, "ann"), first, runtime.Approve("c1"))
	is(t, err, runtime.ErrBatchForeign)

	second := must(set.Resume(as(t, "ann"), first, runtime.Approve("c1")))
	equal(t, only(t, st).ID, before[1].ID)
	_, err = set.Resume(as(t, "ann"), first, runtime.Approve("c1"))
	is(t, err, runtime.ErrBatchResumed)
	must(st.Decide(t.Context(), approve(before[1].ID, "bob")))
	_, err = set.Resume(as(t, "ann"), second, runtime.Approve("c2"))
	is(t, err, runtime.ErrBatchResumed)
	equal(t, s.did(), []string{"refund 1", "refund 2"})
}

func batchFromElsewhere(t *testing.T, st *store.Store) {
	var s shop
	claims := runtime.Claims(runtime.DirClaims(t.TempDir()))
	plain, kept := must(runtime.NewToolset(s.tools(), claims)), s.set(st, claims)
	used := must(plain.Run(as(t, "ann"), []runtime.Call{call("refund", 1)}))
	must(plain.Resume(as(t, "ann"), used, runtime.Approve("c1")))
	_, err := kept.Resume(as(t, "ann"), used, runtime.Approve("c1"))
	is(t, err, runtime.ErrBatchResumed)

	fresh := must(plain.Run(as(t, "ann"), []runtime.Call{call("refund", 2)}))
	equal(t, must(kept.Resume(as(t, "ann"), fresh, runtime.Approve("c2"))).Outcomes()[0].Text, "refund 2 done")
	for _, set := range []*runtime.Toolset{plain, kept} {
		_, err = set.Resume(as(t, "ann"), fresh, runtime.Approve("c2"))
		is(t, err, runtime.ErrBatchResumed)
	}
	equal(t, s.did(), []string{"refund 1", "refund 2"})
}

func expiry(t *testing.T, st *store.Store) {
	var s shop
	batch := must(s.set(st, runtime.PauseLifetime(time.Nanosecond)).Run(as(t, "ann"), []runtime.Call{call("refund", 1)}))
	time.Sleep(time.Millisecond) // the store's clock counts microseconds
	equal(t, len(pending(t, st)), 0)
	for range 2 {
		_, err := st.Decide(t.Context(), approve(batch.Work()+"-1", "bob"))
		is(t, err, store.ErrExpired)
		is(t, st.Recover(t.Context()), nil)
	}
	equal(t, story(t, st), []string{"request refund ann", "expiry refund"})
	equal(t, must(st.Work(t.Context(), batch.Work())).State, store.Failed)
	equal(t, s.did(), nil)
}

func notices(t *testing.T, st *store.Store) {
	var (
		s    shop
		told []string
	)
	must(s.set(st).Run(as(t, "ann"), []runtime.Call{call("refund", 1)})) // in a process with no hook
	server := st.With(store.Config{OnRequest: func(_ context.Context, r store.Request) error {
		if told = append(told, r.Call); r.Call == "c3" {
			panic("the chat is down")
		}
		return nil
	}})
	for range 2 {
		is(t, server.Recover(t.Context()), nil)
	}
	must(s.set(server).Run(as(t, "ann"), []runtime.Call{call("refund", 2), call("refund", 3)}))
	equal(t, told, []string{"c1", "c2", "c3"})
	equal(t, len(pending(t, st)), 3)
}

func pagesAndScopes(t *testing.T, st *store.Store) {
	var s shop
	set, scopes := s.set(st), []string{"ann", "ann/\x00", strings.Repeat("ü", 3000), ""}
	for i := range 20 {
		must(set.Run(as(t, scopes[i%4]), []runtime.Call{call("refund", i)}))
	}
	for i, scope := range scopes {
		var calls []string
		for q, more := (store.Query{Scope: scope, Limit: 2}), true; more; more = q.After != "" {
			requests, next, err := st.Requests(t.Context(), q)
			for _, r := range must(requests, err) {
				calls = append(calls, r.Call)
			}
			q.After = next
		}
		equal(t, calls, []string{call("", i).ID, call("", i+4).ID, call("", i+8).ID, call("", i+12).ID, call("", i+16).ID})
	}
	log, _, err := st.Log(t.Context(), store.Query{Scope: "eve", Work: pending(t, st)[0].Work})
	equal(t, len(must(log, err)), 0)
}

type user string

func requestersValues(t *testing.T, st *store.Store) {
	var ranAs []user
	tool := runtime.Bind(runtime.Tool{Name: "pay", InputSchema: []byte(`{}`), Config: runtime.Config{Approval: new(true)}}, runtime.Binding[*user]{
		Decode: func([]byte, bool) (*user, error) { return new(user), nil },
		Inject: func(ctx context.Context, u *user) error {
			var ok bool
			if *u, ok = runtime.Provided[user](ctx); !ok {
				return errors.New("no user")
			}
			return nil
		},
		Run: func(_ context.Context, u *user) (runtime.Result, error) {
			ranAs = append(ranAs, *u)
			return runtime.Result{}, nil
		},
	})
	must(must(runtime.NewToolset([]*runtime.Tool{tool}, st.Keep("pay"))).Run(runtime.Provide(as(t, "ann"), user("ann")), []runtime.Call{{Name: "pay"}}))
	bob, id := runtime.Provide(as(t, "bob"), user("bob")), only(t, st).ID
	_, err := st.Decide(bob, approve(id, "bob"))
	is(t, err, runtime.ErrBatchForeign)

	st = st.With(store.Config{Restore: func(ctx context.Context) (context.Context, error) {
		return runtime.Provide(ctx, user(runtime.ScopeOf(ctx))), nil
	}})
	must(runtime.NewToolset([]*runtime.Tool{tool}, st.Keep("pay")))
	must(st.Decide(bob, approve(id, "bob")))
	equal(t, ranAs, []user{"ann"})
}
