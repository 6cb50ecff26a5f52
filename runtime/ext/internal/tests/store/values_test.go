package storetest

import (
	"context"
	"encoding/json"
	"maps"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/store"
)

func init() {
	maps.Copy(scenarios, map[string]scenario{"values": values, "rival updates": rivalUpdates, "followed batch": followedBatch, "cancelled work": cancelledWork})
}

func values(t *testing.T, st *store.Store) {
	ctx, notes, later := t.Context(), st.Values("notes"), time.Now().Add(time.Hour).UTC().Truncate(time.Second)
	for _, key := range oddKeys {
		is(t, notes.Put(ctx, "ann", key, store.Value{Data: []byte(key), Expires: later}), nil)
	}
	for _, key := range oddKeys {
		value := must(notes.Get(ctx, "ann", key))
		equal(t, string(value.Data), key)
		equal(t, value.Expires, later)
		equal(t, must(notes.Get(ctx, "bob", key)), nil)
		equal(t, must(st.Values("others").Get(ctx, "ann", key)), nil)
	}
	is(t, notes.Put(ctx, "bob", "old", store.Value{Expires: time.Now().Add(-time.Second)}), nil)
	is(t, notes.Put(ctx, "bob", "new", store.Value{Expires: later}), nil)
	equal(t, must(notes.Get(ctx, "bob", "old")), nil)
	equal(t, must(st.Prune(ctx, time.Hour)), store.Pruned{Values: 1})
	equal(t, must(st.Erase(ctx, "ann")), store.Pruned{Values: len(oddKeys)})
	equal(t, must(notes.Get(ctx, "bob", "new")).Expires, later)
	is(t, notes.Delete(ctx, "bob", "new"), nil)
	equal(t, must(notes.Get(ctx, "bob", "new")), nil)
}

func rivalUpdates(t *testing.T, st *store.Store) {
	tally := st.Values("tally")
	is(t, tally.Put(t.Context(), "", "n", store.Value{Data: []byte("expired")}), nil)
	var rivals sync.WaitGroup
	for range 8 {
		rivals.Go(func() {
			err := tally.Update(t.Context(), "", "n", func(old *store.Value) (*store.Value, error) {
				if old == nil {
					old = &store.Value{Expires: time.Now().Add(time.Hour)}
				}
				old.Data = append(old.Data, '|')
				return old, nil
			})
			if err != nil {
				t.Error(err)
			}
		})
	}
	rivals.Wait()
	equal(t, string(must(tally.Get(t.Context(), "", "n")).Data), "||||||||")
}

func followedBatch(t *testing.T, st *store.Store) {
	long, picture := strings.Repeat("x", 5000), runtime.Media{MIMEType: "image/png", Data: []byte("\x89PNG")}
	report := runtime.NewTool(runtime.Tool{
		Name: "report", InputSchema: json.RawMessage(`{"type":"object"}`), Config: runtime.Config{Approval: new(true)},
		OutputSchema: json.RawMessage(`{"type":"object","properties":{"pin":{"type":"string","writeOnly":true}}}`),
	}, nil, func(context.Context, json.RawMessage) (runtime.Result, error) {
		return runtime.Result{JSON: json.RawMessage(`{"text":"` + long + `","pin":"1234"}`), Media: []runtime.Media{picture}}, nil
	})
	set := must(runtime.NewToolset([]*runtime.Tool{report}, st.Keep("shop"), runtime.TextLimit(1000)))
	ctx, work := store.Follow(runtime.WithScope(t.Context(), "ann"), time.Hour)
	batch := must(set.Run(ctx, []runtime.Call{{ID: "1", Name: "report"}}))
	equal(t, must(st.PausedBatch(t.Context(), work)).ID(), batch.ID())

	must(st.Decide(t.Context(), runtime.Approve(must(st.Work(t.Context(), work)).Requests[0].ID)))
	whole := must(st.WholeResults(t.Context(), "ann", work))[0]
	equal(t, whole.JSON, `{"pin":"***","text":"`+long+`"}`)
	equal(t, whole.Media, []runtime.Media{picture})
	equal(t, must(st.WholeResults(t.Context(), "bob", work)), nil)
}

func cancelledWork(t *testing.T, st *store.Store) {
	started, ended := make(chan struct{}), make(chan struct{})
	s := &shop{during: func(ctx context.Context) error {
		close(started)
		<-ctx.Done()
		return ctx.Err()
	}}
	set := must(runtime.NewToolset([]*runtime.Tool{s.tool("ship", runtime.Config{})}, st.With(store.Config{Lease: 300 * time.Millisecond}).Keep("shop")))
	ctx, work := store.Follow(t.Context(), time.Hour)
	go func() {
		defer close(ended)
		_, _ = set.Run(ctx, []runtime.Call{{ID: "1", Name: "ship", Args: json.RawMessage(`{"order":1}`)}}) // the store says how it ended
	}()
	<-started
	equal(t, must(st.Cancel(t.Context(), work)), true)
	<-ended
	equal(t, must(st.Work(t.Context(), work)).Error, "it was cancelled")
	equal(t, must(st.Cancel(t.Context(), work)), false)
}
