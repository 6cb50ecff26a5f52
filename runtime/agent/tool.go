package agent

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/codec"
)

const promptSchema = `{"type":"object","properties":{"prompt":{"type":"string","description":"The whole task. Nothing else of this conversation is passed on.","minLength":1}},"required":["prompt"],"additionalProperties":false}`

// Tool returns the agent as a tool of its name, for another agent to call. Each call is a new
// conversation, and its pauses reach the caller's host. It has no timeout, as the agent's limits bound it.
//
// The tool takes a prompt. Its shown results reach the caller's host too, and its events carry its own name. Its
// tokens and cost count towards the caller's limits.
func (a *Agent) Tool(description string) *runtime.Tool {
	return runtime.Bind(runtime.Tool{
		Name: a.config.Name, Description: description, TakesContext: true, MaySuspend: a.mayPause(),
		InputSchema: json.RawMessage(promptSchema), OutputSchema: json.RawMessage(`{"type":"string"}`),
		Config: runtime.Config{Timeout: new(time.Duration(0)), Retries: new(0)},
	}, runtime.Binding[*string]{Decode: codec.Arguments(decodePrompt), Run: a.call})
}

// mayPause goes by the tools at hand: with a context that has ended, no source opens.
func (a *Agent) mayPause() bool {
	ended, cancel := context.WithCancel(context.Background())
	cancel()
	tools, _ := a.set.Tools(runtime.AsOperator(ended))
	return slices.ContainsFunc(tools, (*runtime.Tool).MayPause)
}

func decodePrompt(d *codec.Decoder, prompt *string) {
	o := d.Object([]codec.Field{{Name: "prompt", Required: true}})
	for o.Next() {
		*prompt = codec.Chars(d, codec.String[string](d), 1, codec.Unbounded)
	}
}

func (a *Agent) call(ctx context.Context, prompt *string) (runtime.Result, error) {
	call := runtime.ContextOf(ctx)
	state, decisions := call.Resumed()
	ctx = runtime.WithSession(ctx, runtime.Session{Dependencies: call.Session().Dependencies})
	ctx, err := delegate(ctx)
	if err != nil {
		return runtime.Result{}, err
	}
	if state == nil {
		return resultOf(a.Run(ctx, *prompt))
	}
	var paused Run
	if err := json.Unmarshal(state, &paused); err != nil {
		return runtime.Result{}, err
	}
	run, err := a.Resume(ctx, &paused, decisions...)
	if run == nil {
		if again := runtime.AskAgain(ctx, paused.Requests(), decisions, err); again != nil {
			return runtime.Result{}, runtime.Suspend(state, again...)
		}
	}
	return resultOf(run, err)
}

// resultOf makes a run the outcome of a call.
func resultOf(run *Run, err error) (runtime.Result, error) {
	if err != nil {
		return runtime.Result{}, withWorkDone(err, run)
	}
	if run.forModel != nil {
		result := runtime.TextResult(run.forModel.Text())
		result.Partial = run.forModel.Partial
		return result, nil
	}
	if !run.Paused() {
		return runtime.TextResult(run.Output), nil
	}
	state, err := json.Marshal(run)
	if err != nil {
		return runtime.Result{}, err
	}
	return runtime.Result{}, runtime.Suspend(state, run.Requests()...)
}

// withWorkDone tells the caller's model which calls succeeded before a run failed, lest it ask for them again.
func withWorkDone(err error, run *Run) error {
	if run == nil {
		return err
	}
	var done []string
	for _, message := range run.Messages {
		for _, outcome := range message.Outcomes {
			if outcome.Err == nil && !slices.Contains(done, outcome.Call.Name) {
				done = append(done, outcome.Call.Name)
			}
		}
	}
	if done == nil {
		return err
	}
	err = fmt.Errorf("%w; before that, it had successfully called %s", err, strings.Join(done, ", "))
	if mark := runtime.MarkOf(err); mark == "" || mark == runtime.MarkTransient {
		return runtime.Permanent(err) // another attempt would make those calls again
	}
	return err
}
