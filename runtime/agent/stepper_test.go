package agent_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/agent"
	"github.com/toolgen-dev/toolgen/runtime/tooltest"
)

// byTurn is a model that goes by the conversation alone, as a step may be taken twice.
type byTurn []agent.Reply

func (replies byTurn) Generate(_ context.Context, prompt agent.Prompt) (agent.Reply, error) {
	turn := len(slices.DeleteFunc(slices.Clone(prompt.Messages), func(m runtime.Message) bool { return m.Role != runtime.RoleAssistant }))
	if turn >= len(replies) {
		return agent.Reply{}, errors.New("it has no more to say")
	}
	return costing(replies[turn], 10, 1), nil
}

// An executor takes a run to its end. It loses the result of step number cut, and takes that again from what it had saved.
type executor struct {
	stepper agent.Stepper
	decide  func(runtime.Request) runtime.Decision
	cut     int

	steps int
	due   []string // the tools of each stage with calls
}

func (e *executor) take(ctx context.Context, step agent.Step) agent.Stage {
	var saved json.RawMessage
	step.Save = func(progress json.RawMessage) error { saved = progress; return nil }
	stage := must(e.stepper.Take(ctx, step))
	if e.steps++; e.steps == e.cut {
		step.Saved = saved
		stage = must(e.stepper.Take(ctx, step))
	}
	return stage
}

func (e *executor) run(ctx context.Context, prompt string, earlier ...runtime.Message) (*agent.Run, error) {
	stage := must(agent.FirstStage(ctx, prompt, earlier...))
	for stage.End == nil {
		next, tools := agent.Step{State: stage.State}, []string{}
		for _, call := range stage.Calls {
			next.Records = append(next.Records, e.take(ctx, agent.Step{State: stage.State, Call: call.Key}).Record)
			tools = append(tools, call.Tool)
		}
		if len(tools) > 0 {
			e.due = append(e.due, strings.Join(tools, "+"))
		}
		for _, request := range stage.Requests {
			next.Decisions = append(next.Decisions, e.decide(request))
		}
		stage = e.take(ctx, next)
	}
	return stage.Result()
}

func takeAsDone(r runtime.Request) runtime.Decision {
	if r.IsInquiry() {
		return runtime.UseResult(r.ID, []byte(`"1"`))
	}
	return runtime.Approve(r.ID)
}

// bureau returns an agent with each way of calling, and how often its three writes have run.
func bureau(history agent.History) (*agent.Agent, func() []int) {
	pay, paid := counter("pay", runtime.Config{Approval: new(true)})
	file, filed := counter("file", runtime.Config{Sequential: new(true)})
	post, posted := counter("post", runtime.Config{Approval: new(true), ShowResult: new(true)})
	look := tool("look", runtime.Config{ReadOnly: true, Deferred: new(true)}, func(*runtime.Context) (string, error) { return "seen", nil })
	login := runtime.NewTool(runtime.Tool{
		Name: "login", Config: runtime.Config{Idempotent: true}, InputSchema: []byte(`{"type":"object","properties":{"key":{"type":"string","writeOnly":true}}}`),
	}, nil, func(context.Context, json.RawMessage) (runtime.Result, error) { return runtime.TextResult("in"), nil })
	clerk := must(agent.New(agent.Config{
		Name: "clerk", Tools: []*runtime.Tool{post, login},
		Model: byTurn{tooltest.CallTools(`login {"key":"open-sesame"}`), tooltest.CallTools("post"), tooltest.Say("Posted with open-sesame.")},
	}))
	return must(agent.New(agent.Config{
		Name: "office", History: history, Tools: []*runtime.Tool{pay, file, look, clerk.Tool("Posts.")}, Options: []runtime.Option{runtime.Concurrency(2)},
		Model: byTurn{
			tooltest.CallTools("look", `search_tools {"query":"look"}`, "look", "pay", "file", "look"), tooltest.CallTools("invented"),
			tooltest.CallTools(`clerk {"prompt":"Post."}`), tooltest.Say("Done, with open-sesame."),
		},
	})), func() []int { return []int{*paid, *filed, *posted} }
}

func TestARunInStepsEndsAsAnyOtherWhicheverStepIsCutOff(t *testing.T) {
	ctx := runtime.WithSession(runtime.WithScope(t.Context(), "ann"), runtime.Session{ID: "chat"})
	plain, _ := bureau(nil)
	want := must(plain.Run(runtime.WithApprover(ctx, func(_ context.Context, r runtime.Request) (runtime.Decision, error) { return takeAsDone(r), nil }), "Go."))
	equal(t, "Done, with ***.", want.Output)

	for cut, steps := 0, 0; cut <= steps; cut++ {
		t.Run(fmt.Sprint(cut), func(t *testing.T) {
			history := new(agent.RAM)
			a, writes := bureau(history)
			e := &executor{stepper: a.Stepper(), decide: takeAsDone, cut: cut}
			got := must(e.run(ctx, "Go."))
			if cut == 0 {
				steps = e.steps
				equal(t, []string{"look+look", "pay", "pay", "file", "look", "invented", "clerk", "clerk"}, e.due)
			}
			equal(t, []int{1, 1, 1}, writes())
			equal(t, transcript(want.Messages), transcript(got.Messages))
			equal(t, transcript(want.Messages), transcript(must(history.Messages(ctx, "chat"))))
			equal(t, []any{want.Output, want.Usage, want.Shown}, []any{got.Output, got.Usage, got.Shown})
		})
	}
}

func TestStepsReportEachEventOnce(t *testing.T) {
	events := func(run func(context.Context, *agent.Agent)) (lines []string) {
		a, _ := bureau(nil)
		run(agent.WithAllEvents(t.Context(), func(e agent.Event) {
			lines = append(lines, fmt.Sprint(e.Agent, e.Step, e.Text, e.Type))
		}), a)
		return slices.Sorted(slices.Values(lines)) // as concurrent calls report in any order
	}
	want := events(func(ctx context.Context, a *agent.Agent) {
		for run := must(a.Run(ctx, "Go.")); run.Paused(); {
			run = must(a.Resume(ctx, run, takeAsDone(run.Requests()[0])))
		}
	})
	equal(t, want, events(func(ctx context.Context, a *agent.Agent) {
		must((&executor{stepper: a.Stepper(), decide: takeAsDone}).run(ctx, "Go."))
	}))
}

func TestALastStepThatIsTakenTwiceAppendsOnce(t *testing.T) {
	ctx := runtime.WithSession(runtime.WithScope(t.Context(), "ann"), runtime.Session{ID: "chat"})
	for name, test := range map[string]struct {
		model agent.Model
		cut   int
		want  []string
	}{
		"one turn": {tooltest.Script(tooltest.Say("One."), tooltest.Say("Two.")), 1, []string{"user: Go.", "assistant: One."}},
		"failure":  {byTurn{tooltest.CallTools("add")}, 3, []string{"user: Go.", "assistant: <add>", "tool: [1]"}},
	} {
		t.Run(name, func(t *testing.T) {
			add, _ := counter("add", runtime.Config{})
			history := new(agent.RAM)
			a := must(agent.New(agent.Config{Name: "helper", Model: test.model, History: history, Tools: []*runtime.Tool{add}}))
			run, err := (&executor{stepper: a.Stepper(), cut: test.cut}).run(ctx, "Go.")
			equal(t, name == "failure", err != nil)
			equal(t, test.want, transcript(run.Messages))
			equal(t, test.want, transcript(must(history.Messages(ctx, "chat"))))
		})
	}
}

func TestTheAnswersToAnInquiryOfAStep(t *testing.T) {
	for want, decide := range map[string]func(id string) runtime.Decision{
		"[2]":                   runtime.RunAgain,
		"[found]":               func(id string) runtime.Decision { return runtime.UseResult(id, []byte(`"found"`)) },
		"run it again: too old": func(id string) runtime.Decision { return runtime.Deny(id, "too old") },
	} {
		add, _ := counter("add", runtime.Config{})
		e := &executor{
			stepper: newAgent(byTurn{tooltest.CallTools("add"), tooltest.Say("Done.")}, add).Stepper(), cut: 2,
			decide: func(r runtime.Request) runtime.Decision { return decide(r.ID) },
		}
		if got := transcript(must(e.run(t.Context(), "Go.")).Messages)[2]; !strings.Contains(got, want) {
			t.Errorf("got %q, want %q in it", got, want)
		}
	}
}

func TestACallDoesNotStartUnlessItsStepIsSaved(t *testing.T) {
	add, runs := counter("add", runtime.Config{})
	stepper, full := newAgent(byTurn{tooltest.CallTools("add")}, add).Stepper(), errors.New("the disk is full")
	save := func(json.RawMessage) error { return full }
	stage := must(stepper.Take(t.Context(), agent.Step{State: must(agent.FirstStage(t.Context(), "Go.")).State, Save: save}))
	if _, err := stepper.Take(t.Context(), agent.Step{State: stage.State, Call: stage.Calls[0].Key, Save: save}); !errors.Is(err, full) || *runs != 0 {
		t.Errorf("got the error %v after %d calls", err, *runs)
	}
}

func TestAStateThatCannotBeReadIsRefused(t *testing.T) {
	for _, state := range []string{``, `null`, `{"version":1}`, `{"version":1,"opening":{},"records":null}`, `{"version":2,"opening":{}}`} {
		if _, err := newAgent(byTurn{}).Stepper().Take(t.Context(), agent.Step{State: []byte(state), Save: func(json.RawMessage) error { return nil }}); err == nil {
			t.Errorf("%q was taken", state)
		}
	}
}
