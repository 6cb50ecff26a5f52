package agent_test

import (
	"errors"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/agent"
	"github.com/toolgen-dev/toolgen/runtime/store"
)

func TestAStoreAdoptsTheSampleRunOnce(t *testing.T) {
	for _, scope := range []string{"", runtime.Local} {
		st, ctx := store.InMemory(store.Config{}), runtime.WithScope(t.Context(), scope)
		pay, runs := counter("pay", gated)
		a := must(agent.New(agent.Config{
			Name: "helper", Model: silentModel{}, Tools: []*runtime.Tool{pay}, Store: st, Options: []runtime.Option{runtime.Claims(st.Claims())},
		}))
		run := must(approve(ctx, a, read(t, "testdata/run_v1.json")))
		equal(t, []string{
			"user: Pay.", "assistant: <pya>", `tool: [there is no tool named "pya"; did you mean "pay"?]`,
			"assistant: <pay>", "tool: [1]", "assistant: All at once.",
		}, transcript(run.Messages))
		equal(t, providersTurn, string(run.Messages[3].Raw))

		for _, pruned := range []int{1, 0} {
			if _, err := approve(ctx, a, read(t, "testdata/run_v1.json")); !errors.Is(err, runtime.ErrBatchResumed) || *runs != 1 {
				t.Errorf("in the scope %q, got %v after %d runs", scope, err, *runs)
			}
			equal(t, pruned, must(st.Prune(ctx, 0)).Work)
		}
	}
}
