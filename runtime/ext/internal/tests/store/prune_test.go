package storetest

import (
	"context"
	"maps"
	"sync"
	"testing"
	"time"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/agent"
	"github.com/toolgen-dev/toolgen/runtime/store"
)

func init() {
	maps.Copy(scenarios, map[string]scenario{
		"prune":               prune,
		"prune conversations": pruneConversations,
		"prune inner agent":   pruneInnerAgent,
		"prune claims":        pruneClaims,
		"prune while decided": pruneWhileDecided,
		"erase":               erase,
	})
}

func prune(t *testing.T, st *store.Store) {
	var s shop
	set := s.set(st)
	spent := must(set.Run(as(t, "ann"), []runtime.Call{call("refund", 1)}))
	decided := only(t, st)
	must(st.Decide(t.Context(), approve(decided.ID, "bob")))
	must(set.Run(as(t, "ann"), []runtime.Call{call("refund", 2)}))

	_, err := st.Prune(t.Context(), -time.Hour)
	equal(t, err != nil, true)
	equal(t, must(st.Prune(t.Context(), time.Hour)), store.Pruned{})
	equal(t, must(st.Prune(t.Context(), 0)), store.Pruned{Work: 1, KeptWork: 1})
	equal(t, story(t, st), []string{"request refund ann"})
	_, err = st.Request(t.Context(), decided.ID)
	is(t, err, store.ErrNotFound)
	_, err = set.Resume(as(t, "ann"), spent, runtime.Approve("c1"))
	is(t, err, runtime.ErrBatchForeign)

	must(st.Decide(t.Context(), approve(only(t, st).ID, "bob")))
	equal(t, s.did(), []string{"refund 1", "refund 2"})
}

func pruneConversations(t *testing.T, st *store.Store) {
	var s shop
	model := new(plan)
	support := must(agent.New(agent.Config{Name: "support", Model: model, Tools: s.tools(), Store: st}))
	must(support.Run(chat(t), "Hi."))
	must(support.Run(runtime.WithSession(chat(t), runtime.Session{ID: "chat2"}), "Hi."))
	model.calls = []runtime.Call{call("refund", 1)}
	must(support.Run(chat(t), "Help."))

	equal(t, must(st.Prune(t.Context(), 0)), store.Pruned{Work: 2, Conversations: 1, KeptWork: 1, KeptConversations: 1})
	must(st.Decide(t.Context(), approve(only(t, st).ID, "bob")))
	equal(t, history(t, st), []string{"Hi.", "All done.", "Help.", `refund {"order":1}`, "refund 1 done", "All done."})
	equal(t, must(st.Prune(t.Context(), 0)), store.Pruned{Work: 1, Conversations: 1})
	equal(t, history(t, st), nil)
}

// The agent is one step of other work, as it is in a flow.
func pruneInnerAgent(t *testing.T, st *store.Store) {
	var s shop
	support, set := must(agent.New(agent.Config{Name: "support", Model: new(plan), Store: st})), s.set(st)
	work := must(st.Start(chat(t), "steps", nil, func(ctx context.Context, _ *store.Job) (*store.Stop, error) {
		must(support.Run(ctx, "Hi."))
		batch, err := set.Run(ctx, []runtime.Call{call("refund", 1)})
		return &store.Stop{Pause: &store.Pause{Batch: batch}}, err
	}))
	equal(t, must(st.Prune(t.Context(), 0)), store.Pruned{KeptWork: 1, KeptConversations: 1})
	equal(t, history(t, st), []string{"Hi.", "All done."})
	is(t, st.Abort(t.Context(), work.ID), nil)
	equal(t, must(st.Prune(t.Context(), 0)), store.Pruned{Work: 1, Conversations: 1})
}

func pruneClaims(t *testing.T, st *store.Store) {
	expiries := map[string]time.Time{"never": {}, "later": time.Now().Add(time.Hour), "just now": time.Now(), "long ago": time.Now().Add(-2 * time.Hour)}
	for id, expires := range expiries {
		equal(t, must(st.Claims().Claim(t.Context(), id, expires)), true)
	}
	equal(t, must(st.Erase(t.Context(), "")), store.Pruned{})
	equal(t, must(st.Prune(t.Context(), 0)), store.Pruned{Claims: 1})
	for id, expires := range expiries {
		equal(t, must(st.Claims().Claim(t.Context(), id, expires)), id == "long ago")
	}
}

func pruneWhileDecided(t *testing.T, st *store.Store) {
	const batches = 12
	var (
		s        shop
		deciders sync.WaitGroup
	)
	set := s.set(st)
	for i := range batches {
		must(set.Run(as(t, "ann"), []runtime.Call{call("refund", i)}))
	}
	for _, r := range pending(t, st) {
		deciders.Go(func() {
			if work, err := st.Decide(t.Context(), approve(r.ID, "bob")); err != nil || work.State != store.Done {
				t.Errorf("got %+v, %v", work, err)
			}
		})
	}
	removed := 0
	for removed < batches && !t.Failed() {
		removed += must(st.Prune(t.Context(), 0)).Work
	}
	deciders.Wait()
	equal(t, len(s.did()), batches)
	equal(t, story(t, st), nil)
}

func erase(t *testing.T, st *store.Store) {
	var s shop
	set, users := s.set(st), []string{"ann", "ann/chat", "anna", runtime.Local}
	for _, user := range users {
		ctx := as(t, user)
		must(set.Run(ctx, []runtime.Call{call("note", 1)}))
		must(set.Run(ctx, []runtime.Call{call("refund", 2)}))
		is(t, st.History().Append(ctx, "chat", []runtime.Message{{Role: runtime.RoleUser, Text: "Hi."}}), nil)
		is(t, st.Cache().Set(ctx, user+" lasting", []byte("1"), 0), nil)
		is(t, st.Cache().Set(ctx, user+" expiring", []byte("1"), time.Hour), nil)
	}
	for _, user := range users {
		equal(t, len(must(st.History().Messages(as(t, user), "chat"))), 1)
		equal(t, must(st.Erase(t.Context(), user)), store.Pruned{Work: 1, Conversations: 1, CacheEntries: 2, KeptWork: 1})
		equal(t, must(st.History().Messages(as(t, user), "chat")), nil)
	}
	equal(t, len(pending(t, st)), len(users))
}
