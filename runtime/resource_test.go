package runtime_test

import (
	"context"
	"encoding/json"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/dialect"
)

func TestResourcesAndPromptsAreNoTools(t *testing.T) {
	runs := 0
	count := func(context.Context, json.RawMessage) (runtime.Result, error) {
		runs++
		return runtime.TextResult("text"), nil
	}
	all := []*runtime.Tool{
		runtime.NewTool(runtime.Tool{Name: "note", Resource: &runtime.Resource{URI: "n://note"}, Config: runtime.Config{ReadOnly: true}}, nil, count),
		runtime.NewTool(runtime.Tool{Name: "review", Prompt: true}, nil, count),
	}
	inner, err := runtime.NewToolset(all, runtime.Defaults(runtime.Config{Cache: new(true)}))
	if err != nil {
		t.Fatal(err)
	}
	outer, err := runtime.NewToolset(nil, runtime.Sources(inner))
	if err != nil {
		t.Fatal(err)
	}
	ctx, calls := runtime.WithScope(t.Context(), "user"), []runtime.Call{{Name: "note"}, {Name: "review"}}
	for _, set := range []*runtime.Toolset{inner, outer} {
		if tools, err := set.Tools(ctx); len(tools) > 0 || err != nil {
			t.Errorf("the tools are %v, %v", tools, err)
		}
		batch, _ := set.Run(ctx, calls)
		for _, outcome := range batch.Outcomes() {
			if runtime.KindOf(outcome.Err) != runtime.UnknownTool {
				t.Errorf("calling %s gave %v", outcome.Call.Name, outcome.Err)
			}
		}
		if batch, _ = set.Resources().Run(ctx, calls[:1]); batch.Outcomes()[0].Text != "text" {
			t.Errorf("reading gave %q", batch.Outcomes()[0].Text)
		}
	}
	if runs != 2 {
		t.Errorf("two reads ran the function %d times", runs)
	}
	if lowered, _ := dialect.Lower(dialect.OpenAI, all); len(lowered.Definitions) > 0 {
		t.Errorf("a provider gets %s", lowered.Definitions)
	}
}
