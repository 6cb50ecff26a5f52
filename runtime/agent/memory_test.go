package agent_test

import (
	"fmt"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/agent"
	"github.com/toolgen-dev/toolgen/runtime/tooltest"
)

func TestRecall(t *testing.T) {
	var memory agent.RAM
	ctx := runtime.WithScope(t.Context(), "one")
	for _, fact := range [][2]string{{"tea", "Likes coffee"}, {"pet", "Has a cat, and likes it"}, {"tea", "Likes GREEN tea"}, {"car", "Drives a green car"}, {"old", "green"}} {
		equal(t, nil, memory.Remember(ctx, fact[0], fact[1]))
	}
	equal(t, nil, memory.Forget(ctx, "old"))
	for query, want := range map[string][]string{"likes green?": {"tea", "car"}, "": {"car", "tea"}, "pet": {"pet"}, "coffee": nil, "?": nil} {
		var keys []string
		for _, fact := range must(memory.Recall(ctx, query, 2)) {
			keys = append(keys, fact.Key)
		}
		equal(t, want, keys)
	}
	equal(t, nil, must(memory.Recall(runtime.WithScope(ctx, "two"), "", 2)))
}

func TestMemoryOutlivesARunWithNoScope(t *testing.T) {
	note := tool("note", runtime.Config{}, func(ctx *runtime.Context) (string, error) {
		memory := ctx.Session().Memory
		facts := must(memory.Recall(ctx, "", 5))
		return fmt.Sprint(facts), memory.Remember(ctx, "key", "text")
	})
	model := tooltest.Script(tooltest.CallTools("note"), tooltest.Say("."), tooltest.CallTools("note"), tooltest.Say("."))
	a := must(agent.New(agent.Config{Name: "a", Model: model, Tools: []*runtime.Tool{note}, Memory: new(agent.RAM)}))
	for _, want := range []string{"tool: [[]]", "tool: [[{key text}]]"} {
		equal(t, want, transcript(must(a.Run(t.Context(), "Go.")).Messages)[2])
	}
}

func TestHistory(t *testing.T) {
	pay, _ := counter("pay", gated)
	history := new(agent.RAM)
	model := tooltest.Script(tooltest.Say("Hello."), tooltest.CallTools("pay"), tooltest.Say("Paid."))
	a := must(agent.New(agent.Config{Name: "a", Model: model, Tools: []*runtime.Tool{pay}, History: history}))
	ctx := runtime.WithSession(t.Context(), runtime.Session{ID: "chat"})

	must(a.Run(ctx, "Hi."))
	paused := must(a.Run(ctx, "Pay."))
	equal(t, 2, len(must(history.Messages(ctx, "chat"))))
	must(a.Resume(t.Context(), stored(paused), runtime.Approve("call_2_1")))
	if _, err := a.Run(ctx, "The script has ended."); err == nil {
		t.Error("the model did not fail")
	}
	equal(t, []string{"user: Hi.", "assistant: Hello.", "user: Pay.", "assistant: <pay>", "tool: [1]", "assistant: Paid."},
		transcript(must(history.Messages(ctx, "chat"))))
	equal(t, nil, must(history.Messages(runtime.WithScope(ctx, "other"), "chat")))
}
