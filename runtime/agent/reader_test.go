package agent_test

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/agent"
	"github.com/toolgen-dev/toolgen/runtime/store"
	"github.com/toolgen-dev/toolgen/runtime/tooltest"
)

var resultID = regexp.MustCompile(`read_result with id (\w+)`)

// archive returns an agent whose prompts are the calls to make, with ID for that of the last cut result, and how often it has listed.
// It answers with the first result of its last calls.
func archive(name string, st *store.Store) (*agent.Agent, *int) {
	runs := new(0)
	list := runtime.NewTool(runtime.Tool{
		Name: "list", Config: runtime.Config{Requires: []string{"read"}},
		OutputSchema: []byte(`{"type":"object","properties":{"pin":{"type":"string","writeOnly":true}}}`),
	}, nil, func(context.Context, json.RawMessage) (runtime.Result, error) {
		*runs++
		return runtime.Result{JSON: []byte(`{"rows":[` + strings.Repeat(`{"name":"a row"},`, 200) + `{"name":"open-sesame"}],"pin":"4711"}`)}, nil
	})
	login := runtime.NewTool(runtime.Tool{Name: "login", InputSchema: []byte(`{"type":"object","properties":{"key":{"type":"string","writeOnly":true}}}`)},
		nil, func(context.Context, json.RawMessage) (runtime.Result, error) { return runtime.TextResult("in"), nil })
	pay, _ := counter("pay", runtime.Config{Approval: new(true)})
	model := modelFunc(func(prompt agent.Prompt) (agent.Reply, error) {
		var id string
		var turns []string
		for _, m := range prompt.Messages {
			if m.Role == runtime.RoleUser {
				turns = strings.Split(m.Text, "; ")
			} else if len(m.Calls) > 0 {
				turns = turns[1:]
			}
			if found := resultID.FindStringSubmatch(fmt.Sprint(transcript([]runtime.Message{m}))); found != nil {
				id = found[1]
			}
		}
		if offered := prompt.Tools[len(prompt.Tools)-1].Name == "read_result"; offered != (id != "") {
			return agent.Reply{}, fmt.Errorf("the reader is offered: %t, with the id %q", offered, id)
		}
		if len(turns) == 0 {
			return tooltest.Say(lastText(prompt)), nil
		}
		return tooltest.CallTools(strings.Split(strings.ReplaceAll(turns[0], "ID", id), " + ")...), nil
	})
	return must(agent.New(agent.Config{
		Name: name, Model: model, Store: st, Tools: []*runtime.Tool{list, login, pay}, Options: []runtime.Option{runtime.TextLimit(1000)},
	})), runs
}

func asReader(ctx context.Context, scope string) context.Context {
	return runtime.WithCaller(runtime.WithScope(ctx, scope), runtime.Caller{Subject: scope, Permissions: []string{"read"}})
}

const readLast = `read_result {"id":"ID","path":"/rows/200/name"}`

func TestTheModelReadsOnInACutResult(t *testing.T) {
	for name, st := range map[string]func() *store.Store{"memory": func() *store.Store { return nil }, "store": func() *store.Store { return store.InMemory(store.Config{}) }} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				st, ann := st(), asReader(t.Context(), "ann")
				a, runs := archive(t.Name(), st)
				first := must(a.Run(ann, "list"))
				if !json.Valid([]byte(first.Output)) || len(first.Output) > 1000 || !strings.Contains(first.Output, "of 201 items are left out") {
					t.Errorf("the model read %s", first.Output)
				}
				if st != nil {
					a, _ = archive(t.Name(), st.With(store.Config{}))
				}
				says := func(ctx context.Context, prompt, want string) {
					t.Helper()
					if got := must(a.Run(ctx, prompt, first.Messages...)).Output; !strings.Contains(got, want) {
						t.Errorf("%s: got %q, want %q", prompt, got, want)
					}
				}
				says(ann, readLast, "open-sesame")
				says(ann, `read_result {"id":"ID","path":"/rows","offset":199}`, `[{"name":"a row"},{"name":"open-sesame"}]`)
				says(ann, `read_result {"id":"ID","path":"/pin"}`, "***")
				says(ann, `read_result {"id":"ID","path":"/row"}`, `such as "pin", "rows"`)
				says(ann, `read_result {"id":"m99.0"}`, "no result has that id")
				says(asReader(t.Context(), "bob"), readLast, "no result is kept")
				says(runtime.WithScope(t.Context(), "ann"), readLast, "lacks the permission read")
				says(runtime.WithScope(t.Context(), "ann"), `read_result {"id":"m2.0"}`, "lacks the permission read")
				time.Sleep(24 * time.Hour)
				says(ann, readLast, "expired")
				equal(t, 1, *runs)
			})
		})
	}
}

func TestACutResultOutlastsAPauseAndSteps(t *testing.T) {
	a, runs := archive(t.Name(), nil)
	ctx := asReader(t.Context(), "ann")
	paused := must(a.Run(ctx, "list + pay; "+readLast))
	equal(t, "open-sesame", must(a.Resume(ctx, stored(paused), takeAsDone(paused.Requests()[0]))).Output)
	equal(t, "open-sesame", must((&executor{stepper: a.Stepper(), decide: takeAsDone}).run(asReader(t.Context(), "bob"), "list + pay; "+readLast)).Output)
	equal(t, 2, *runs)
}

func TestWhatIsKeptHasNoSecretOfItsRun(t *testing.T) {
	const login = `login {"key":"open-sesame"}`
	for _, prompt := range []string{login + "; list", "list; " + login} {
		a, _ := archive(t.Name()+prompt, nil)
		ctx := asReader(t.Context(), "ann")
		equal(t, "***", must(a.Run(ctx, readLast, must(a.Run(ctx, prompt)).Messages...)).Output)
	}
}

func TestTheReaderGivesWayToAToolOfItsName(t *testing.T) {
	own, ran := counter("read_result", runtime.Config{})
	model := tooltest.Script(tooltest.CallTools("page"), tooltest.CallTools(`toolgen_read_result {"id":"m2.0","offset":8998}`, "read_result"), tooltest.Say("Done."))
	run := must(withBudget(model, agent.Budget{Tokens: 1000}, page(9000), own).Run(t.Context(), "Go."))
	equal(t, []any{"tool: [xx] [1]", 1}, []any{transcript(run.Messages)[4], *ran})
}

func TestAPartialResultThatTheBudgetCutsStaysJSON(t *testing.T) {
	rows := runtime.NewTool(runtime.Tool{Name: "rows"}, nil, func(ctx context.Context, _ json.RawMessage) (runtime.Result, error) {
		runtime.ContextOf(ctx).Partial("the first 1001 rows")
		return runtime.Result{JSON: []byte("[" + strings.Repeat(`"a row",`, 1000) + `"last"]`)}, nil
	})
	model := tooltest.Script(tooltest.CallTools("rows"), tooltest.CallTools(`read_result {"id":"m2.0","path":"/1000"}`), tooltest.Say("Done."))
	a := must(agent.New(agent.Config{Name: "helper", Model: model, Tools: []*runtime.Tool{rows}, Budget: agent.Budget{Tokens: 1000}}))
	must(a.Run(t.Context(), "Go."))

	const note = "\n[this is only a part: the first 1001 rows]"
	if cut, noted := strings.CutSuffix(lastText(model.Prompts()[1]), note); !noted || !json.Valid([]byte(cut)) || len(cut) > 1500 {
		t.Errorf("the model read %s", cut)
	}
	equal(t, "last"+note, lastText(model.Prompts()[2]))
}
