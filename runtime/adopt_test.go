package runtime_test

import (
	"encoding/json"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/store"
)

func TestAStoreAdoptsTheSampleBatchOnce(t *testing.T) {
	for name, claims := range map[string]func(*store.Store) runtime.ClaimStore{
		"with claims in files":    func(*store.Store) runtime.ClaimStore { return runtime.DirClaims(t.TempDir()) },
		"with the store's claims": (*store.Store).Claims,
	} {
		t.Run(name, func(t *testing.T) {
			st, ctx := store.InMemory(store.Config{}), runtime.WithScope(t.Context(), "ada")
			set, _ := mixedBatch(t, st.Keep("mixed"), runtime.Claims(claims(st)))
			finishMixedBatch(t, set, sampleBatch())

			for _, pruned := range []int{1, 0} {
				set, _ = mixedBatch(t, st.Keep("mixed"), runtime.Claims(claims(st)))
				_, err := set.Resume(ctx, sampleBatch(), runtime.Approve("3"))
				wantIs(t, err, runtime.ErrBatchResumed)
				if got := must(st.Prune(ctx, 0)); got.Work != pruned {
					t.Errorf("pruned %+v", got)
				}
			}
		})
	}
}

func TestAnAdoptedBatchIsDecidedInTheStore(t *testing.T) {
	st, ctx := store.InMemory(store.Config{}), runtime.WithScope(t.Context(), "ada")
	set, _ := mixedBatch(t, st.Keep("mixed"), runtime.Claims(st.Claims()))
	work := must(st.Work(ctx, must(set.Resume(ctx, sampleBatch(), runtime.Approve("3"))).Work()))
	answers := map[string]runtime.Decision{
		"4": {Input: json.RawMessage(`{"pin":"4711"}`)}, "5": {Result: new(runtime.TextResult("sent"))}, "6/a": {Approve: true}, "6/b": {Deny: true},
	}
	for range answers {
		decision := answers[work.Requests[0].Call]
		decision.ID = work.Requests[0].ID
		work = must(st.Decide(t.Context(), decision))
	}
	wantOutcomes(t, work.Value.(*runtime.Batch),
		"Done. The result was shown to the user.", "<failed>", "9007199254740993 to Zoë", "10 to ada ***", "sent", "a=true b=false ", "last")
}

// It may have run under claims that the toolset no longer has.
func TestAStoreAloneDoesNotAdoptAnotherProcessesBatch(t *testing.T) {
	set, _ := mixedBatch(t, store.InMemory(store.Config{}).Keep("mixed"))
	_, err := set.Resume(runtime.WithScope(t.Context(), "ada"), sampleBatch(), runtime.Approve("3"))
	wantIs(t, err, runtime.ErrBatchForeign)
}

func TestTheSampleClaimHoldsBesideAStore(t *testing.T) {
	set, _ := mixedBatch(t, store.InMemory(store.Config{}).Keep("mixed"), runtime.Claims(runtime.DirClaims(copyOfSample(t, "claims"))))
	_, err := set.Resume(runtime.WithScope(t.Context(), "ada"), sampleBatch(), runtime.Approve("3"))
	wantIs(t, err, runtime.ErrBatchResumed)
}
