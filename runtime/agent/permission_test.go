package agent_test

import (
	"testing"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/tooltest"
)

func TestAnAgentAsAToolHasOnlyItsCallersPermissions(t *testing.T) {
	for permission, want := range map[string]int{"pay": 1, "read": 0} {
		pay, runs := counter("pay", runtime.Config{Requires: []string{"pay"}})
		model := tooltest.Script(tooltest.CallTools("pay"), tooltest.Say("Done."))
		ctx := runtime.WithCaller(t.Context(), runtime.Caller{Permissions: []string{permission}})
		must(newAgent(model, pay).Tool("Pays.").Invoke(ctx, []byte(`{"prompt":"Pay."}`)))
		equal(t, [2]int{want, want}, [2]int{len(model.Prompts()[0].Tools), *runs})
	}
}

func TestAnAgentMayPauseForAToolThatFewMayUse(t *testing.T) {
	pay, _ := counter("pay", runtime.Config{Requires: []string{"pay"}, Approval: new(true)})
	equal(t, true, newAgent(tooltest.Script(), pay).Tool("Pays.").MayPause())
}
