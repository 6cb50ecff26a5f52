package storetest

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/agent"
	"github.com/toolgen-dev/toolgen/runtime/store"
)

// A released sample is never written again. For a new version of the format, add another. Package flow has those with flows' runs.
const sampleV1 = "testdata/v1"

func openSample(t *testing.T, dir string, s *shop) (*store.Store, *runtime.Toolset, *agent.Agent) {
	st := openStore(t, "sqlite", filepath.Join(dir, "store.db"))
	model := &plan{calls: []runtime.Call{call("note", 4), call("refund", 5), call("note", 6)}}
	return st, s.set(st), must(agent.New(agent.Config{Name: "support", Model: model, Tools: s.tools(), Store: st}))
}

// recordSample leaves a batch that has ended, one that waits, and an agent's run that was cut off inside an approved call.
func recordSample(t *testing.T) {
	var s shop
	is(t, os.MkdirAll(sampleV1, 0o755), nil)
	st, set, support := openSample(t, sampleV1, &s)
	ann := runtime.WithCaller(as(t, "ann"), runtime.Caller{Subject: "ann", Permissions: []string{"orders"}})
	must(support.Run(chat(t), "Help."))
	_, err := st.Decide(s.cutOff(t.Context()), approve(only(t, st).ID, "bob"))
	is(t, err, store.ErrInterrupted)
	must(set.Run(ann, []runtime.Call{call("note", 1)}))
	must(set.Run(ann, []runtime.Call{call("note", 2), {ID: "c3", Name: "refund", Args: []byte(`{"order":3,"pin":"hunter2"}`)}}))
	must(st.Claims().Claim(ann, "spent", time.Time{}))
	is(t, errors.Join(
		st.Memory().Remember(ann, "tea", "Likes green tea"),
		st.Cache().Set(ann, "key", []byte("entry"), 0),
		st.Values("kind").Put(ann, "ann", "key", store.Value{Data: []byte{0, 255}, Expires: time.Date(2200, 1, 1, 0, 0, 0, 0, time.UTC)}),
	), nil)
}

func TestTheSampleOpens(t *testing.T) {
	if _, err := os.Stat(sampleV1); err != nil && os.Getenv("UPDATE") != "" {
		recordSample(t)
	}
	var s shop
	dir, ann := t.TempDir(), as(t, "ann")
	is(t, os.CopyFS(dir, os.DirFS(sampleV1)), nil)
	st, _, _ := openSample(t, dir, &s)
	equal(t, story(t, st), []string{
		"start note", "outcome note ok", "request refund ann", "decision refund approved bob", "start refund bob",
		"start note", "outcome note ok", "start note", "outcome note ok", "request refund ann",
	})
	equal(t, recalled(ann, st.Memory(), "tea", 1), []string{"tea"})
	equal(t, string(must(st.Cache().Get(ann, "key"))), "entry")
	equal(t, must(st.Values("kind").Get(ann, "ann", "key")).Data, []byte{0, 255})
	equal(t, must(st.Claims().Claim(ann, "spent", time.Time{})), false)

	s.during = func(ctx context.Context) error {
		if runtime.ContextOf(ctx).CallID == "c3" && !runtime.CallerOf(ctx).Has("orders") {
			return errors.New("the requester's permission is lost")
		}
		return nil
	}
	equal(t, must(st.Decide(t.Context(), approve(only(t, st).ID, "bob"))).Output, "note 2 done\nrefund 3 done")
	cutOff := must(st.Unfinished(t.Context(), store.Query{Scope: "ann"}))[0]
	inquiry := must(st.Continue(t.Context(), cutOff.ID)).Requests[0]
	equal(t, must(st.Decide(t.Context(), runtime.UseResult(inquiry.ID, []byte(`"paid"`)))).Output, "All done.")
	equal(t, s.did(), []string{"note 6", "refund 3hunter2"})
	equal(t, history(t, st), []string{"Help.", `note {"order":4}`, "note 4 done", `refund {"order":5}`, "paid", `note {"order":6}`, "note 6 done", "All done."})
}
