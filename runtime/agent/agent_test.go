package agent_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/agent"
	"github.com/toolgen-dev/toolgen/runtime/tooltest"
)

func TestMistakesAndFailuresGoBackToTheModel(t *testing.T) {
	count, _ := counter("count", runtime.Config{})
	fail := tool("fail", runtime.Config{}, func(*runtime.Context) (string, error) { return "", errors.New("no luck") })
	model := tooltest.Script(costing(tooltest.CallTools("count", "cuont", "fail", `count {"a`), 10, 1), costing(tooltest.Say("One."), 20, 2))
	run := must(newAgent(model, count, fail).Run(t.Context(), "Count."))

	equal(t, "One.", run.Output)
	equal(t, runtime.Usage{InputTokens: 30, OutputTokens: 3}, run.Usage)
	var kinds []runtime.Kind
	for _, outcome := range model.Prompts()[1].Messages[2].Outcomes {
		kinds = append(kinds, runtime.KindOf(outcome.Err))
	}
	equal(t, []runtime.Kind{"", runtime.UnknownTool, runtime.Failed, runtime.BadArguments}, kinds)
	equal(t, 4, len(run.Messages))
}

func TestLimits(t *testing.T) {
	count, _ := counter("count", runtime.Config{})
	hint := tool("hint", runtime.Config{}, func(*runtime.Context) (string, error) { return "", runtime.Hint(errors.New("try a city")) })
	for _, c := range []struct {
		limits agent.Limits
		calls  []string
		turns  int
		want   error
	}{
		{agent.Limits{}, []string{"count"}, 10, &agent.TurnLimitError{Limit: 10}},
		{agent.Limits{Tokens: 2500}, []string{"count"}, 3, &agent.TokenLimitError{Limit: 2500, Used: 3000}},
		{agent.Limits{Cost: 3}, []string{"count"}, 2, &agent.CostLimitError{Limit: 3, Spent: 3.5}},
		{agent.Limits{}, []string{"hint"}, 4, &agent.RetryLimitError{Limit: 3, Last: "hint: try a city"}},
		{agent.Limits{Retries: -1}, []string{"hint"}, 1, &agent.RetryLimitError{Last: "hint: try a city"}},
		{agent.Limits{Retries: 1, Turns: 7}, []string{"hint", "count"}, 7, &agent.TurnLimitError{Limit: 7}},
	} {
		var replies []agent.Reply
		for i := range 20 {
			replies = append(replies, costing(tooltest.CallTools(c.calls[i%len(c.calls)]), 750, 250))
		}
		model := tooltest.Script(replies...)
		run, err := must(agent.New(agent.Config{
			Name: "helper", Model: model, Tools: []*runtime.Tool{count, hint}, Limits: c.limits, Prices: agent.Prices{Input: 1000, Output: 4000},
		})).Run(t.Context(), "Go.")
		equal(t, c.want, err)
		equal(t, c.turns, len(model.Prompts()))
		equal(t, runtime.RoleTool, run.Messages[len(run.Messages)-1].Role)
	}
}

func TestCachedTokensHaveTheirOwnPrice(t *testing.T) {
	reply := tooltest.Say("Hi.")
	reply.Usage = runtime.Usage{InputTokens: 3e6, CachedTokens: 2e6, OutputTokens: 1e6}
	a := must(agent.New(agent.Config{Name: "a", Model: tooltest.Script(reply), Prices: agent.Prices{Input: 2, Cached: 0.5, Output: 8}}))
	equal(t, 11, must(a.Run(t.Context(), "Hi.")).Cost)
}

func TestACacheWriteHasItsOwnPrice(t *testing.T) {
	reply := tooltest.Say("Hi.")
	reply.Usage, reply.CacheWriteTokens = runtime.Usage{InputTokens: 3e6}, 2e6
	for price, want := range map[float64]float64{0: 14, 8: 20} {
		a := must(agent.New(agent.Config{Name: "a", Model: tooltest.Script(reply), Prices: agent.Prices{Input: 4, CacheWrite: price}}))
		equal(t, want, must(a.Run(t.Context(), "Hi.")).Cost)
	}
}

func TestBadConfigurations(t *testing.T) {
	count, _ := counter("count", runtime.Config{})
	for want, config := range map[string]agent.Config{
		"needs a Name and a Model": {Name: "a"},
		"needs Prices":             {Name: "a", Model: tooltest.Script(), Limits: agent.Limits{Cost: 1}},
		"cannot be negative":       {Name: "a", Model: tooltest.Script(), Limits: agent.Limits{Turns: -1}},
		"two tools are named":      {Name: "a", Model: tooltest.Script(), Tools: []*runtime.Tool{count, count}},
	} {
		if _, err := agent.New(config); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestCutOffReplyRunsNoCall(t *testing.T) {
	count, runs := counter("count", runtime.Config{})
	cut, short := tooltest.CallTools("count {}", `count {"a`), tooltest.Say("The answer is")
	cut.Truncated, cut.Message.Text, cut.Message.Raw, short.Truncated = true, "Let me see.", []byte(`{}`), true
	run, err := newAgent(tooltest.Script(cut, short), count).Run(t.Context(), "Count.")

	if !errors.Is(err, agent.ErrTruncated) || *runs != 0 || run.Output != "The answer is" || run.Messages[1].Raw != nil {
		t.Errorf("%v after %d runs: %+v", err, *runs, run)
	}
	equal(t, []string{
		"user: Count.", "assistant: Let me see.",
		"user: Your reply was cut off by the token limit, so none of its calls ran. Make fewer or shorter calls.",
		"assistant: The answer is",
	}, transcript(run.Messages))
}

func TestShowResultAndStop(t *testing.T) {
	chart := tool("chart", runtime.Config{ShowResult: new(true)}, func(*runtime.Context) (string, error) { return "a chart", nil })
	finish := tool("finish", runtime.Config{Stop: new(true)}, func(ctx *runtime.Context) (string, error) {
		if ctx.Session().Step == 1 {
			return "", errors.New("not yet")
		}
		return "all done", nil
	})
	run := must(newAgent(tooltest.Script(tooltest.CallTools("chart", "finish"), tooltest.CallTools("finish")), chart, finish).Run(t.Context(), "Go."))
	equal(t, "all done", run.Output)
	equal(t, []runtime.Result{runtime.TextResult("a chart")}, run.Shown)
	equal(t, "tool: [Done. The result was shown to the user.] [finish: not yet]", transcript(run.Messages)[2])
	equal(t, run.Shown, stored(run).Shown)
}

func TestFatalErrorAndModelErrorEndTheRun(t *testing.T) {
	broken := errors.New("the database is gone")
	fatal := tool("fatal", runtime.Config{}, func(*runtime.Context) (string, error) { return "", runtime.Fatal(broken) })
	run, err := newAgent(tooltest.Script(tooltest.CallTools("fatal"), tooltest.Say("unreached")), fatal).Run(t.Context(), "Go.")
	if !errors.Is(err, broken) || len(run.Messages) != 3 {
		t.Errorf("%v: %v", err, transcript(run.Messages))
	}
	if _, err := newAgent(tooltest.Script()).Run(t.Context(), "Go."); err == nil || !strings.HasPrefix(err.Error(), "the model failed: ") {
		t.Errorf("got %v", err)
	}
}

func TestRunGoesOnAtADeadlineThatTheToolIgnores(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		slow := tool("slow", runtime.Config{Timeout: new(300 * time.Millisecond)}, func(*runtime.Context) (string, error) {
			time.Sleep(2 * time.Second)
			return "late", nil
		})
		start := time.Now()
		run := must(newAgent(tooltest.Script(tooltest.CallTools("slow"), tooltest.Say("It hung.")), slow).Run(t.Context(), "Go."))
		equal(t, 300*time.Millisecond, time.Since(start))
		equal(t, runtime.Timeout, runtime.KindOf(run.Messages[2].Outcomes[0].Err))
		time.Sleep(2 * time.Second)
	})
}

func TestToolsAddedDuringARun(t *testing.T) {
	var a *agent.Agent
	count, _ := counter("count", runtime.Config{})
	learn := tool("learn", runtime.Config{}, func(*runtime.Context) (string, error) { return "ok", a.Add(count) })
	model := tooltest.Script(tooltest.CallTools("learn"), tooltest.CallTools("count"), tooltest.Say("Done."))
	a = newAgent(model, learn)
	equal(t, "tool: [1]", transcript(must(a.Run(t.Context(), "Go.")).Messages)[4])
	equal(t, []string{"count", "learn"}, slices.Sorted(maps.Keys(must(a.Tools(t.Context())))))
	if prompts := model.Prompts(); len(prompts[0].Tools) != 1 || !slices.Equal(prompts[1].Tools, prompts[2].Tools) {
		t.Error("the tools are not the same pointers from turn to turn")
	}
	if err := a.Add(learn); err == nil {
		t.Error("a name was added twice")
	}
}

type brokenSource struct{}

func (brokenSource) Tools(context.Context) ([]*runtime.Tool, error) {
	return nil, errors.New("no server")
}
func (brokenSource) Close() error { return nil }

func TestSourceThatCannotOpenFailsBeforeTheModelIsAsked(t *testing.T) {
	a := must(agent.New(agent.Config{Name: "a", Model: tooltest.Script(), Options: []runtime.Option{runtime.Sources(brokenSource{})}}))
	defer a.Close()
	if run, err := a.Run(t.Context(), "Go."); run != nil || fmt.Sprint(err) != "no server" {
		t.Errorf("got %v, %v", run, err)
	}
}

func TestContextIsFilled(t *testing.T) {
	var seen runtime.Session
	look := tool("look", runtime.Config{}, func(ctx *runtime.Context) (string, error) {
		seen = ctx.Session()
		return ctx.CallID + " " + runtime.ScopeOf(ctx), nil
	})
	ctx := runtime.WithSession(runtime.WithScope(t.Context(), "tenant"), runtime.Session{ID: "chat", Dependencies: 7})
	run := must(newAgent(tooltest.Script(costing(tooltest.CallTools("look"), 5, 1), tooltest.Say("Done.")), look).Run(ctx, "Go."))
	equal(t, "tool: [call_1_1 tenant]", transcript(run.Messages)[2])
	equal(t, runtime.Session{ID: "chat", Step: 1, Usage: runtime.Usage{InputTokens: 5, OutputTokens: 1}, Messages: run.Messages[:2], Dependencies: 7}, seen)
}

func TestRunsWithNoScopeShareNoCache(t *testing.T) {
	count, _ := counter("count", runtime.Config{Cache: new(true)})
	turns := []agent.Reply{tooltest.CallTools("count"), tooltest.CallTools("count"), tooltest.Say("Done.")}
	a := newAgent(tooltest.Script(slices.Concat(turns, turns)...), count)
	for _, want := range []string{"tool: [1]", "tool: [2]"} {
		equal(t, want, transcript(must(a.Run(t.Context(), "Go.")).Messages)[4])
	}
}

// record returns a context whose events are written to the list.
func record(ctx context.Context) (context.Context, *[]string) {
	events := new([]string)
	return agent.WithEvents(ctx, func(e agent.Event) {
		what := e.Text
		switch {
		case e.Call != nil:
			what = "<" + e.Call.Name + ">"
		case e.Outcome != nil:
			what = "[" + e.Outcome.Text + "]"
		case e.Usage != nil:
			return
		}
		*events = append(*events, fmt.Sprint(e.Agent, " ", e.Step, " ", what))
	}), events
}

type silentModel struct{}

func (silentModel) Generate(context.Context, agent.Prompt) (agent.Reply, error) {
	return tooltest.Say("All at once."), nil
}

func TestEvents(t *testing.T) {
	count, _ := counter("count", runtime.Config{})
	ctx, events := record(t.Context())
	must(newAgent(tooltest.Script(tooltest.CallTools("count"), tooltest.Say("It is one.")), count).Run(ctx, "Go."))
	must(newAgent(silentModel{}).Run(ctx, "Go."))
	equal(t, []string{"helper 1 <count>", "helper 1 [1]", "helper 2 It ", "helper 2 is ", "helper 2 one.", "helper 1 All at once."}, *events)
}
