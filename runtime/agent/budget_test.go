package agent_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/agent"
	"github.com/toolgen-dev/toolgen/runtime/store"
	"github.com/toolgen-dev/toolgen/runtime/tooltest"
)

type modelFunc func(agent.Prompt) (agent.Reply, error)

func (f modelFunc) Generate(_ context.Context, prompt agent.Prompt) (agent.Reply, error) {
	return f(prompt)
}

func inSession(ctx context.Context, id string) context.Context {
	return runtime.WithSession(runtime.WithScope(ctx, "ann"), runtime.Session{ID: id})
}

func page(bytes int) *runtime.Tool {
	text := strings.Repeat("x", bytes)
	return tool("page", runtime.Config{ReadOnly: true}, func(*runtime.Context) (string, error) { return text, nil })
}

func tokensIn(messages []runtime.Message) (tokens int) {
	for _, m := range messages {
		tokens += runtime.EstimateTokens(m.Text) + runtime.EstimateTokens(m.Raw)
		for _, o := range m.Outcomes {
			tokens += runtime.EstimateTokens(o.Text) + runtime.EstimateTokens(o.Call.Args)
		}
	}
	return tokens
}

func isSummary(prompt agent.Prompt) bool { return strings.Contains(prompt.Instructions, "Summarize") }

// An auditor is a model that answers after every so many calls, and checks each request.
type auditor struct {
	t             *testing.T
	budget, calls int

	turns, misses, summaries int // misses counts the requests that do not begin with the one before
	last                     []string
}

func (a *auditor) Generate(_ context.Context, prompt agent.Prompt) (agent.Reply, error) {
	if tokens := tokensIn(prompt.Messages); tokens > a.budget {
		a.t.Fatalf("turn %d has %d tokens", a.turns, tokens)
	}
	if isSummary(prompt) {
		a.summaries++
		return costing(tooltest.Say(fmt.Sprint("Summary ", a.summaries, strings.Repeat(" and so on", 500))), 1, 0), nil
	}
	for i, m := range prompt.Messages {
		if (m.Role == runtime.RoleTool) != (i > 0 && len(prompt.Messages[i-1].Calls) > 0) || m.Role == runtime.RoleAssistant && m.Raw == nil {
			a.t.Fatalf("in turn %d, message %d lacks its other half or its reasoning", a.turns, i)
		}
	}
	lines := transcript(prompt.Messages)
	if !slices.Contains(lines, fmt.Sprintf("user: Task %d.", a.turns/(a.calls+1))) || strings.Contains(lines[len(lines)-1], "cleared") {
		a.t.Fatalf("turn %d lacks its task or its last result: %q", a.turns, lines)
	}
	if len(lines) < len(a.last) || !slices.Equal(lines[:len(a.last)], a.last) {
		a.misses++
	}
	a.last = lines
	if a.turns++; a.turns%(a.calls+1) == 0 {
		return withRaw(tooltest.Say("Done."), `["thought"]`), nil
	}
	return withRaw(tooltest.CallTools("page"), `["thought"]`), nil
}

func TestALongConversationStaysInItsBudget(t *testing.T) {
	for name, c := range map[string]struct {
		runs, calls int
		config      agent.Config
	}{
		"one run": {1, 499, agent.Config{History: new(agent.RAM)}}, "one stored run": {1, 499, agent.Config{Store: store.InMemory(store.Config{})}},
		"runs": {500, 1, agent.Config{History: new(agent.RAM)}}, "stored runs": {500, 1, agent.Config{Store: store.InMemory(store.Config{})}},
	} {
		for _, summarize := range []bool{false, true} {
			t.Run(fmt.Sprint(name, " ", summarize), func(t *testing.T) {
				model, config, ctx := &auditor{t: t, budget: 6000, calls: c.calls}, c.config, inSession(t.Context(), t.Name())
				config.Name, config.Model, config.Tools, config.Limits.Turns = "helper", model, []*runtime.Tool{page(450)}, 500
				config.Budget = agent.Budget{Tokens: model.budget, Summarize: summarize}
				var run *agent.Run
				paid := 0
				for i := range c.runs {
					run = must(must(agent.New(config)).Run(ctx, fmt.Sprintf("Task %d.", i)))
					paid += run.Usage.InputTokens
				}
				if model.misses > model.turns/10 || (model.summaries > 0) != summarize || paid != model.summaries {
					t.Errorf("%d turns had %d misses and %d summaries, of which %d were counted", model.turns, model.misses, model.summaries, paid)
				}
				if note := model.last[0]; !strings.Contains(note, "left out") || summarize && !strings.Contains(note, fmt.Sprint("Summary ", model.summaries)) {
					t.Errorf("the model was told %q", note)
				}
				history := config.History
				if history == nil {
					history = config.Store.With(store.Config{}).History()
				}
				whole := transcript(run.Messages)
				equal(t, whole, transcript(must(history.Messages(ctx, t.Name()))))
				equal(t, []int{2 * c.runs * (c.calls + 1), c.runs * c.calls}, []int{len(whole), strings.Count(strings.Join(whole, ""), strings.Repeat("x", 450))})
			})
		}
	}
}

func withBudget(model agent.Model, budget agent.Budget, tools ...*runtime.Tool) *agent.Agent {
	return must(agent.New(agent.Config{Name: "helper", Model: model, Tools: tools, Budget: budget, Limits: agent.Limits{Turns: 100}}))
}

func lastText(prompt agent.Prompt) string {
	return prompt.Messages[len(prompt.Messages)-1].Outcomes[0].Text
}

func TestOldResultsAreClearedFirstAndCanBeReadAgain(t *testing.T) {
	call := tooltest.CallTools("page")
	model := tooltest.Script(call, call, call, call, tooltest.CallTools(`read_result {"id":"m2.0","offset":2390}`), tooltest.Say("Done."))
	must(withBudget(model, agent.Budget{Tokens: 3000, Summarize: true}, page(2400)).Run(t.Context(), "Go."))
	prompts := model.Prompts()
	equal(t, []int{1, 2}, []int{len(prompts[3].Tools), len(prompts[4].Tools)})
	equal(t, []string{"user: Go.", "assistant: <page>", "tool: [[cleared; call read_result with id m2.0]]"}, transcript(prompts[4].Messages)[:3])
	equal(t, "xxxxxxxxxx", lastText(prompts[5]))
}

func TestResultsLargerThanTheBudgetAreCutToIt(t *testing.T) {
	model := tooltest.Script(tooltest.CallTools("page", "page", "page"), tooltest.Say("Done."))
	must(withBudget(model, agent.Budget{Tokens: 3000}, page(50_000)).Run(t.Context(), "Go."))
	if last := model.Prompts()[1]; tokensIn(last.Messages) > 3000 || !strings.Contains(lastText(last), "call read_result with id m2.0 and offset") {
		t.Errorf("got %q", transcript(last.Messages))
	}
}

func TestAPromptLargerThanTheBudgetIsSentWhole(t *testing.T) {
	model, long := tooltest.Script(tooltest.CallTools("page"), tooltest.CallTools("page"), tooltest.Say("Done.")), strings.Repeat("Go. ", 9000)
	run := must(withBudget(model, agent.Budget{Tokens: 1000}, page(100)).Run(t.Context(), long))
	equal(t, transcript(run.Messages[:5]), transcript(model.Prompts()[2].Messages))
}

func chat(exchanges int) (messages []runtime.Message) {
	for i := range exchanges {
		messages = append(messages, runtime.Message{Role: runtime.RoleUser, Text: fmt.Sprint("Question ", i)},
			runtime.Message{Role: runtime.RoleAssistant, Text: strings.Repeat("Answer. ", 40)})
	}
	return messages
}

func TestATooLongErrorLeadsToOneShorterTry(t *testing.T) {
	for _, c := range []struct {
		room, stated, exchanges, tries int
		fails                          bool
	}{{6000, 0, 90, 2, false}, {2000, 2000, 90, 2, false}, {10, 0, 90, 2, true}, {0, 0, 0, 1, true}} {
		tries := 0
		model := modelFunc(func(prompt agent.Prompt) (agent.Reply, error) {
			if tries++; tokensIn(prompt.Messages) > c.room {
				return agent.Reply{}, &agent.TooLongError{Limit: c.stated, Err: errors.New("no room")}
			}
			return tooltest.Say("Done."), nil
		})
		_, err := withBudget(model, agent.Budget{Tokens: -1}).Run(t.Context(), "Go.", chat(c.exchanges)...)
		if _, tooLong := errors.AsType[*agent.TooLongError](err); tooLong != c.fails || tries != c.tries {
			t.Errorf("%+v: got %v after %d tries", c, err, tries)
		}
	}
}

func TestASummaryThatFailsDoesNotEndTheRun(t *testing.T) {
	model := modelFunc(func(prompt agent.Prompt) (agent.Reply, error) {
		if isSummary(prompt) {
			return agent.Reply{}, errors.New("busy")
		}
		return tooltest.Say(prompt.Messages[0].Text), nil
	})
	if told := must(withBudget(model, agent.Budget{Tokens: 2000, Summarize: true}).Run(t.Context(), "Go.", chat(90)...)).Output; !strings.Contains(told, "left out") {
		t.Errorf("the model was told %q", told)
	}
}

func TestAViewOutlastsPausesAndSteps(t *testing.T) {
	requests := func(run func(*agent.Agent)) (all [][]string) {
		pay, _ := counter("pay", runtime.Config{Approval: new(true)})
		replies := []agent.Reply{tooltest.CallTools("page", "pay"), tooltest.CallTools(`read_result {"id":"m182.0","offset":8000}`, "pay"), tooltest.Say("Done.")}
		run(withBudget(modelFunc(func(prompt agent.Prompt) (reply agent.Reply, _ error) {
			if all = append(all, transcript(prompt.Messages)); isSummary(prompt) {
				return tooltest.Say("They talked."), nil
			}
			reply, replies = replies[0], replies[1:]
			return reply, nil
		}), agent.Budget{Tokens: 3000, Summarize: true}, page(8009), pay))
		return all
	}
	want := requests(func(a *agent.Agent) {
		must(a.Run(runtime.WithApprover(t.Context(), func(_ context.Context, r runtime.Request) (runtime.Decision, error) { return takeAsDone(r), nil }), "Go.", chat(90)...))
	})
	last := want[len(want)-1]
	equal(t, "tool: [xxxxxxxxx] [2]", last[len(last)-1])
	equal(t, want, requests(func(a *agent.Agent) {
		for run := must(a.Run(t.Context(), "Go.", chat(90)...)); run.Paused(); {
			run = must(a.Resume(t.Context(), stored(run), takeAsDone(run.Requests()[0])))
		}
	}))
	equal(t, want, requests(func(a *agent.Agent) {
		must((&executor{stepper: a.Stepper(), decide: takeAsDone}).run(t.Context(), "Go.", chat(90)...))
	}))
}

func TestASummaryIsMasked(t *testing.T) {
	login := runtime.NewTool(runtime.Tool{Name: "login", InputSchema: []byte(`{"type":"object","properties":{"key":{"type":"string","writeOnly":true}}}`)},
		nil, func(context.Context, json.RawMessage) (runtime.Result, error) { return runtime.TextResult("in"), nil })
	model := tooltest.Script(tooltest.Say("The key is open-sesame."), tooltest.CallTools(`login {"key":"open-sesame"}`), tooltest.Say("Done."))
	run := must(withBudget(modelFunc(func(prompt agent.Prompt) (agent.Reply, error) {
		if isSummary(prompt) && len(model.Prompts()) > 0 {
			return tooltest.Say("The key is open-sesame."), nil
		}
		return model.Generate(t.Context(), prompt)
	}), agent.Budget{Tokens: 2000, Summarize: true}, login).Run(t.Context(), "Go.", chat(20)...))
	equal(t, "The key is ***.", run.Messages[41].View.Summary)
}

func TestAProcessSeesWhatAnEarlierRunSavesLate(t *testing.T) {
	here, ctx := store.InMemory(store.Config{}), inSession(t.Context(), "chat")
	pay, _ := counter("pay", runtime.Config{Approval: new(true)})
	payer := must(agent.New(agent.Config{
		Name: "payer", Store: here.With(store.Config{}), Tools: []*runtime.Tool{pay}, Model: tooltest.Script(tooltest.CallTools("pay"), tooltest.Say("Paid.")),
	}))
	talker := must(agent.New(agent.Config{Name: "talker", Store: here, Model: silentModel{}}))
	paused := must(payer.Run(ctx, "Pay."))
	for range 3 {
		must(talker.Run(ctx, "Hello."))
	}
	must(payer.Resume(ctx, paused, takeAsDone(paused.Requests()[0])))
	equal(t, []string{"user: Pay.", "assistant: <pay>", "tool: [1]", "assistant: Paid.", "user: Hello."}, transcript(must(talker.Run(ctx, "Hello.")).Messages)[:5])

	for range 2 { // the second time, the session has no revision to lose
		must(here.With(store.Config{}).Erase(ctx, "ann"))
		for runs := range 3 {
			equal(t, 2*runs+2, len(must(talker.Run(ctx, "Hello.")).Messages))
		}
	}
}

// BenchmarkLongConversation reports what a turn takes in the second and the last fifth of a conversation that outgrows its budget in the first.
func BenchmarkLongConversation(b *testing.B) {
	const length = 500
	for name, keep := range map[string]func(*agent.Config){
		"memory": func(c *agent.Config) { c.History = new(agent.RAM) }, "store": func(c *agent.Config) { c.Store = store.InMemory(store.Config{}) },
	} {
		for _, runs := range []int{1, length} {
			b.Run(fmt.Sprintf("%s/runs=%d", name, runs), func(b *testing.B) {
				var early, late []time.Duration
				for b.Loop() {
					turns, total := 0, max(length, 2*runs)
					var marks []time.Time
					config := agent.Config{Name: "helper", Tools: []*runtime.Tool{page(600)}, Budget: agent.Budget{Tokens: 4000}, Limits: agent.Limits{Turns: length}}
					config.Model = modelFunc(func(agent.Prompt) (agent.Reply, error) {
						if turns++; turns%(total/5) == 0 {
							marks = append(marks, time.Now())
						}
						if turns%(total/runs) == 0 {
							return tooltest.Say("Done."), nil
						}
						return tooltest.CallTools("page"), nil
					})
					keep(&config)
					a := must(agent.New(config))
					for range runs {
						must(a.Run(inSession(b.Context(), "chat"), "Go on."))
					}
					fifth := time.Duration(total / 5)
					early, late = append(early, marks[1].Sub(marks[0])/fifth), append(late, marks[4].Sub(marks[3])/fifth)
				}
				slices.Sort(early)
				slices.Sort(late)
				b.ReportMetric(float64(early[len(early)/2]), "ns/early-turn")
				b.ReportMetric(float64(late[len(late)/2]), "ns/late-turn")
			})
		}
	}
}
