package tooltest_test

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/agent"
	"github.com/toolgen-dev/toolgen/runtime/schema"
	"github.com/toolgen-dev/toolgen/runtime/tooltest"
)

func (r *recorder) Name() string        { return "TestPrompts/one" }
func (r *recorder) Logf(string, ...any) {}

const bookSchema = `{"type":"object","properties":{
	"city":{"type":"string"}, "nights":{"type":"integer","maximum":14,"default":1}, "price":{"type":"number"},
	"at":{"type":"string","format":"date-time"}, "hold":{"type":"string","pattern":"^([0-9]+(ns|us|ms|s|m|h))+$"},
	"guests":{"type":"array","items":{"$ref":"#/$defs/guest"}}, "note":{"type":"string"},
	"pin":{"type":"string","minLength":6,"writeOnly":true}},
	"required":["city"], "additionalProperties":false,
	"$defs":{"guest":{"type":"object","properties":{"name":{"type":"string"},"adult":{"type":"boolean","default":true}}}}}`

// hotel returns tools that fail the test if they, or their hooks, run.
func hotel(t testing.TB) []*runtime.Tool {
	hook := func(context.Context, runtime.Call) error { t.Errorf("a hook ran"); return nil }
	run := func(context.Context, json.RawMessage) (runtime.Result, error) {
		t.Errorf("a tool ran")
		return runtime.Result{}, nil
	}
	book := runtime.Tool{Name: "book", Description: "Books a room.\nPay later.", InputSchema: json.RawMessage(bookSchema), Config: runtime.Config{Guard: hook, Before: hook}}
	return []*runtime.Tool{
		runtime.NewTool(book, schema.Validator(book.InputSchema), run),
		runtime.NewTool(runtime.Tool{Name: "cancel", Description: "Cancels the booking."}, nil, run),
	}
}

func failureOf(eval tooltest.Eval, cases ...tooltest.Case) string {
	return failuresOf(func(t testing.TB) { eval.Run(t, cases...) })
}

func wantFailure(t *testing.T, got, want string) {
	t.Helper()
	if (got == "") != (want == "") || !strings.Contains(got, want) {
		t.Errorf("the failure is:\n%s\nwant it to have:\n%s", got, want)
	}
}

func ExampleEval() {
	model := tooltest.Script(tooltest.CallTools(`greet {"name": "Ada"}`), tooltest.Say("It is four."))
	scores := tooltest.Eval{Model: model, Tools: []*runtime.Tool{GreetTool()}}.Run(t,
		tooltest.Expect("Say hello to Ada.", `greet {"name": "Ada"}`),
		tooltest.Expect("What is two and two?"),
	)
	fmt.Println(scores)
	// Output: [1 of 1 right (100%) 1 of 1 right (100%)]
}

func TestCallsAreComparedByMeaning(t *testing.T) {
	for _, c := range []struct{ want, got, failure string }{
		{`book`, `book {"city":"Oslo"}`, ""},
		{`book {"nights":1}`, `book {"city":"Oslo"}`, ""},
		{`book {"nights":2}`, `book {"city":"Oslo"}`, "wrong: nights"},
		{`book {"nights":2,"price":100}`, `book {"price":1e2,"nights":"2","city":"Oslo"}`, ""},
		{`book {"price":9007199254740993}`, `book {"city":"Oslo","price":9007199254740992}`, "wrong: price"},
		{`book {"at":"2030-01-01T12:00:00Z","hold":"90s"}`, `book {"city":"Oslo","at":"2030-01-01T13:00:00+01:00","hold":"1m30s"}`, ""},
		{`book {"note":"90s"}`, `book {"city":"Oslo","note":"1m30s"}`, "wrong: note"},
		{`book {"city":"Oslo"}`, `book {"city":"***"}`, "wrong: city"},
		{`book {"guests":[{"adult":true}]}`, `book {"city":"Oslo","guests":[{"name":"Ada"}]}`, ""},
		{`book {"guests":[{"name":"Bo"}]}`, `book {"city":"Oslo","guests":[{"name":"Ada"}]}`, "wrong: guests[0].name"},
		{`book {"guests":[]}`, `book {"city":"Oslo","guests":[{}]}`, "wrong: guests"},
		{`book {"note":null,"nights":null}`, `book {"city":"Oslo","note":null}`, ""},
		{`book {"nights":null}`, `book {"city":"Oslo","nights":2}`, "wrong: nights"},
		{`book {"pin":"123456"}`, `book {"city":"Oslo"}`, "wrong: pin"},
		{`book {"city":"Oslo"}`, `book {"city":"Oslo","nights":30}`, "refused: invalid arguments"},
		{`book`, `book {"city":`, "refused: invalid arguments"},
		{`book`, `rent`, "no such tool"},
		{`book`, `cancel`, "cancel {}"},
		{`book;book {"city":"Oslo"}`, `book {"city":"Oslo"};book {"city":"Rome"}`, ""},
		{`book;book`, `book {"city":"Oslo"}`, "0 of 1"},
		{`book`, `book {"city":"Oslo"};cancel`, "0 of 1"},
		{``, ``, ""},
		{``, `cancel`, "want    no call"},
		{`cancel`, ``, `no call: ""`},
	} {
		t.Run(c.want+" "+c.got, func(t *testing.T) {
			split := func(calls string) []string { return strings.FieldsFunc(calls, func(r rune) bool { return r == ';' }) }
			eval := tooltest.Eval{Model: tooltest.Script(tooltest.CallTools(split(c.got)...)), Tools: hotel(t), Recording: t.TempDir() + "/r.json"}
			for _, record := range []string{"1", ""} {
				t.Setenv("TOOLTEST_RECORD", record)
				wantFailure(t, failureOf(eval, tooltest.Expect("Go.", split(c.want)...)), c.failure)
			}
		})
	}
}

func TestThresholdAndReport(t *testing.T) {
	right, wrong := tooltest.CallTools(`book {"city":"Oslo"}`), tooltest.CallTools(`book {"city":"Rome"}`)
	cut := right
	cut.Truncated = true
	for threshold, failure := range map[float64]string{0.2: "", 0.21: `below 21%: 1 of 5 right (20%): "A room in Oslo."
  want    book {"city":"Oslo"}
  got 2×  book {"city":"Rome","nights":1}
          wrong: city
  got 1×  a reply that was cut off by the token limit
  got 1×  no call: "When?"`} {
		eval := tooltest.Eval{Model: tooltest.Script(wrong, right, tooltest.Say("When?"), wrong, cut), Tools: hotel(t), Repeats: 5, Threshold: threshold}
		wantFailure(t, failureOf(eval, tooltest.Expect("A room in Oslo.", `book {"city":"Oslo"}`)), failure)
	}
}

func TestMistakesCostNoRequest(t *testing.T) {
	model := tooltest.Script()
	eval, fine := tooltest.Eval{Model: model, Tools: hotel(t)}, tooltest.Expect("Hi.")
	for call, failure := range map[string]string{
		`bok`:                           `case 2: the caller has no tool named "bok"; did you mean "book"?`,
		`book city=Oslo`:                "not a JSON object",
		`book {"guests":[{"nam":"A"}]}`: `did you mean "name"?`,
	} {
		wantFailure(t, failureOf(eval, fine, tooltest.Expect("Go.", call)), failure)
	}
	wantFailure(t, failureOf(eval), "no cases")
	wantFailure(t, failureOf(eval, fine, fine), "the prompt of case 1")
	wantFailure(t, failureOf(eval, tooltest.Case{}), "no prompt")
	wantFailure(t, failureOf(tooltest.Eval{Model: model, Threshold: 80}, fine), "such as 0.8")
	wantFailure(t, failureOf(tooltest.Eval{Model: model}, fine), "no Tools")
	wantFailure(t, failureOf(tooltest.Eval{Tools: eval.Tools}, fine), "no Model")
	if n := len(model.Prompts()); n > 0 {
		t.Errorf("the model was asked %d times", n)
	}
}

func TestTheModelReadsWhatAnAgentWouldSend(t *testing.T) {
	tools := hotel(t)
	tools[0].Config.Deferred = new(true)
	model := tooltest.Script(tooltest.CallTools(`search_tools {"query":"book a room"}`), tooltest.CallTools(`book {"city":"Oslo"}`))
	earlier := []runtime.Message{{Role: runtime.RoleUser, Text: "I go to Oslo."}, {Role: runtime.RoleAssistant, Text: "A room?"}}
	tooltest.Eval{Model: model, Tools: tools, Instructions: "Be brief."}.Run(t, tooltest.Case{Prompt: "Yes.", Earlier: earlier, Calls: []string{"book"}})

	first, second := model.Prompts()[0], model.Prompts()[1]
	isBook := func(tool *runtime.Tool) bool { return tool.Name == "book" }
	if first.Instructions != "Be brief." || len(first.Messages) != 3 || slices.ContainsFunc(first.Tools, isBook) || !slices.ContainsFunc(second.Tools, isBook) {
		t.Errorf("the model read %+v, and then %+v", first, second)
	}
}

type slowModel struct{ requests atomic.Int32 }

func (m *slowModel) Generate(context.Context, agent.Prompt) (agent.Reply, error) {
	m.requests.Add(1)
	time.Sleep(time.Second)
	return tooltest.Say("Hello."), nil
}

func TestParallelBoundsTheRequests(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		model, start := new(slowModel), time.Now()
		tooltest.Eval{Model: model, Tools: hotel(t), Repeats: 12, Parallel: 4}.Run(t, tooltest.Expect("Hi."))
		if took := time.Since(start); took != 3*time.Second || model.requests.Load() != 12 {
			t.Errorf("%d requests took %v", model.requests.Load(), took)
		}
	})
}
