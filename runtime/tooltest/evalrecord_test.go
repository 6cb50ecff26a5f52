package tooltest_test

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/tooltest"
)

// sample returns the evaluation whose recording is testdata/recording-v1.json.
func sample(t *testing.T) (tooltest.Eval, []tooltest.Case) {
	t.Setenv("TOOLTEST_RECORD", "")
	booking := tooltest.CallTools(`book {"city":"Oslo","pin":"hunter22","note":"hunter22 at postgres://app:pw4db@db/shop"}`)
	model := tooltest.Script(booking, tooltest.CallTools(`book {"city":"Oslo","pin":"hunter22","nights":30}`, `bok {"pin":"other-pin"}`), booking,
		tooltest.Say("Your pin is hunter22."), tooltest.Say("Bye."), tooltest.Say("Bye."))
	eval := tooltest.Eval{Model: model, Tools: hotel(t), Instructions: "Be brief.\nBe kind.", Repeats: 3, Threshold: 0.6, Recording: "testdata/recording-v1.json"}
	return eval, []tooltest.Case{tooltest.Expect("Oslo, pin hunter22.", `book {"city":"Oslo","pin":"hunter22"}`), tooltest.Expect("Thanks.\nBye.")}
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestVersion1Replays(t *testing.T) {
	eval, cases := sample(t)
	eval.Model = nil
	if scores := eval.Run(t, cases...); scores[0].Passed != 2 || scores[1].Passed != 3 {
		t.Errorf("got %v", scores)
	}
}

func TestNoSecretIsRecordedOrReported(t *testing.T) {
	eval, cases := sample(t)
	t.Setenv("TOOLTEST_RECORD", "1")
	eval.Recording, eval.Threshold = filepath.Join(t.TempDir(), "new", "r.json"), 1
	report := failureOf(eval, cases...)
	wantFailure(t, report, "2 of 3")
	recorded := readFile(t, eval.Recording)
	for _, secret := range []string{"hunter22", "pw4db", "other-pin"} {
		if strings.Contains(report+recorded, secret) {
			t.Errorf("%s is in:\n%s\n%s", secret, report, recorded)
		}
	}

	wantFailure(t, failureOf(eval, cases...), "the model failed") // its script has ended
	if readFile(t, eval.Recording) != recorded {
		t.Error("a failure changed the recording")
	}
}

func TestWhatMakesARecordingStale(t *testing.T) {
	crlf := func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }
	for failure, change := range map[string]func(*tooltest.Eval, []tooltest.Case){
		"book: description changed":   func(e *tooltest.Eval, _ []tooltest.Case) { e.Tools[0].Description += " Now." },
		"cancel: schema changed":      func(e *tooltest.Eval, _ []tooltest.Case) { e.Tools[1].InputSchema = json.RawMessage(bookSchema) },
		"cancel: examples changed":    func(e *tooltest.Eval, _ []tooltest.Case) { e.Tools[1].Examples = []json.RawMessage{[]byte("{}")} },
		"cancel: deferred changed":    func(e *tooltest.Eval, _ []tooltest.Case) { e.Tools[1].Config.Deferred = new(true) },
		"cancel: removed\n  drop: ad": func(e *tooltest.Eval, _ []tooltest.Case) { e.Tools[1].Name = "drop" },
		"the instructions changed":    func(e *tooltest.Eval, _ []tooltest.Case) { e.Instructions = "" },
		"Repeats changed from 3 to 4": func(e *tooltest.Eval, _ []tooltest.Case) { e.Repeats = 4 },
		"there is no recording":       func(e *tooltest.Eval, _ []tooltest.Case) { e.Recording += "x" },
		"case 1 is new or has changed": func(_ *tooltest.Eval, c []tooltest.Case) {
			c[0].Earlier = []runtime.Message{{Role: runtime.RoleUser, Text: "Hi."}}
		},
		`case 2 is new or has changed: "Ta."` + "\nto record it again: TOOLTEST_RECORD=1 go test -count=1 -run '^TestPrompts$/^one$'": func(_ *tooltest.Eval, c []tooltest.Case) {
			c[1].Prompt = "Ta."
		},
		"": func(e *tooltest.Eval, c []tooltest.Case) {
			book := e.Tools[0]
			book.Description, book.InputSchema, book.Config.Approval = crlf(book.Description), []byte(crlf(bookSchema)), new(true)
			e.Instructions, c[1].Prompt, c[0].Calls = crlf(e.Instructions), crlf(c[1].Prompt), []string{"book"}
			c[0], c[1] = c[1], c[0]
		},
	} {
		eval, cases := sample(t)
		change(&eval, cases)
		wantFailure(t, failureOf(eval, cases...), failure)
	}
}

func TestRecordingsAsEditorsSaveThem(t *testing.T) {
	eval, cases := sample(t)
	text := readFile(t, eval.Recording)
	eval.Recording = filepath.Join(t.TempDir(), "r.json")
	for content, failure := range map[string]string{
		"\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"): "",
		`{"version": 2, "cases": {}}`:                     "version 2 of the format",
		"<<<<<<< HEAD\n" + text:                           "to record it again",
		"{}":                                              "no version",
		strings.Replace(text, `"times": `, `"times": -`, 1): `no valid "times"`,
	} {
		if err := os.WriteFile(eval.Recording, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		wantFailure(t, failureOf(eval, cases...), failure)
	}
}

func TestAReplayValidatesAgain(t *testing.T) {
	var refusal error
	tool := runtime.NewTool(runtime.Tool{Name: "ping"}, func(json.RawMessage) error { return refusal },
		func(context.Context, json.RawMessage) (runtime.Result, error) { panic("it ran") })
	eval := tooltest.Eval{Model: tooltest.Script(tooltest.CallTools("ping")), Tools: []*runtime.Tool{tool}, Recording: t.TempDir() + "/r.json"}
	t.Setenv("TOOLTEST_RECORD", "1")
	eval.Run(t, tooltest.Expect("Ping.", "ping"))

	t.Setenv("TOOLTEST_RECORD", "0")
	refusal = errors.New("name a host")
	wantFailure(t, failureOf(eval, tooltest.Expect("Ping.", "ping")), "name a host")
}
