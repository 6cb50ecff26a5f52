package agent_test

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/agent"
	"github.com/toolgen-dev/toolgen/runtime/tooltest"
)

type rating struct{ Stars int }

var ratingSchema = json.RawMessage(`{"type":"object","properties":{"stars":{"type":"integer","maximum":5}}}`)

func decodeRating(data []byte) (r rating, err error) {
	if err = json.Unmarshal(data, &r); err == nil && r.Stars > 5 {
		err = errors.New("stars: want at most 5")
	}
	return r, err
}

func TestTypedAnswerIsCorrectedLikeAnyCall(t *testing.T) {
	pay, _ := counter("pay", runtime.Config{})
	model := tooltest.Script(
		tooltest.CallTools(`final_answer {"stars":1}`, "pay"), tooltest.Say("Four stars."), tooltest.CallTools(`final_answer {"stars":9}`), tooltest.CallTools(`final_answer {"stars":"4"}`),
	)
	typed := agent.NewTyped(must(agent.New(agent.Config{
		Name: "a", Model: model, Tools: []*runtime.Tool{pay}, Options: []runtime.Option{runtime.Defaults(gated)},
	})), ratingSchema, decodeRating)
	_, run, err := typed.Run(t.Context(), "Rate it.")
	if err != nil || !run.Paused() {
		t.Fatal(run, err)
	}
	if _, err := must(agent.New(agent.Config{Name: "a", Model: model})).Resume(t.Context(), stored(run)); err == nil || !strings.Contains(err.Error(), "Typed") {
		t.Errorf("an agent that answers in text took the run: %v", err)
	}
	answer, run, err := typed.Resume(t.Context(), stored(run), runtime.Approve("call_1_2"))
	if err != nil {
		t.Fatal(err)
	}
	equal(t, rating{4}, answer)
	equal(t, []string{
		"tool: [final_answer: it was not taken, as it came beside other calls; read their results and call it again, on its own] [1]",
		"assistant: Four stars.", "user: Give your answer by calling the tool final_answer.",
		"assistant: <final_answer>", "tool: [final_answer: invalid arguments: stars: want at most 5]",
		"assistant: <final_answer>", "tool: [Done.]",
	}, transcript(run.Messages)[2:])
}

func TestTypedAnswerInPlainJSON(t *testing.T) {
	answer, _, err := agent.NewTyped(newAgent(tooltest.Script(tooltest.Say(`{"stars":2}`))), ratingSchema, decodeRating).Run(t.Context(), "Rate it.")
	equal(t, nil, err)
	equal(t, rating{2}, answer)
}

func TestTypedAnswerThatIsNoObjectIsWrapped(t *testing.T) {
	model := tooltest.Script(tooltest.CallTools(`final_answer {}`), tooltest.CallTools(`final_answer {"answer":["a"]}`))
	schema := json.RawMessage(`{"type":"array","items":{"$ref":"#/$defs/S"},"$defs":{"S":{"type":"string"}}}`)
	answer, _, err := agent.NewTyped(newAgent(model), schema, func(data []byte) (words []string, err error) {
		err = json.Unmarshal(data, &words)
		return words, err
	}).Run(t.Context(), "List them.")
	equal(t, nil, err)
	equal(t, []string{"a"}, answer)
	equal(t, `{"type":"object","properties":{"answer":{"items":{"$ref":"#/$defs/S"},"type":"array"}},"required":["answer"],`+
		`"additionalProperties":false,"$defs":{"S":{"type":"string"}}}`, string(model.Prompts()[0].Tools[0].InputSchema))
}
