package agent

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/internal/conform"
)

// A Typed is an agent whose answer is a T. The model gives it by calling one more tool, final_answer,
// and is told what is wrong with it as with any other arguments.
type Typed[T any] struct {
	agent  *Agent
	answer *answerTool
	decode func([]byte) (T, error)
}

// NewTyped returns a, answering with a T. For a type Report marked //toolgen:type, pass ReportSchema() and ReportFromJSON.
func NewTyped[T any](a *Agent, schema json.RawMessage, decode func(data []byte) (T, error)) *Typed[T] {
	answer := newAnswerTool(schema, func(data []byte) error {
		_, err := decode(data)
		return err
	})
	a.register(answer)
	return &Typed[T]{a, answer, decode}
}

// Run is [Agent.Run]. The answer is the zero T if the run has paused, and the run's Output is its JSON.
// Secret arguments are masked in that, but not in the answer.
func (t *Typed[T]) Run(ctx context.Context, prompt string, earlier ...runtime.Message) (T, *Run, error) {
	return t.result(t.agent.start(ctx, t.answer, prompt, earlier))
}

// Resume is [Agent.Resume].
func (t *Typed[T]) Resume(ctx context.Context, paused *Run, decisions ...runtime.Decision) (T, *Run, error) {
	return t.result(t.agent.resume(ctx, t.answer, paused, decisions))
}

func (t *Typed[T]) result(run *Run, err error) (answer T, _ *Run, _ error) {
	if run == nil {
		return answer, nil, err
	}
	unmasked := run.answer
	if run.answer = ""; err != nil || run.Paused() {
		return answer, run, err
	}
	if answer, err = t.decode([]byte(unmasked)); err != nil {
		err = fmt.Errorf("a tool stopped the run with a result that is not the answer wanted: %w", err)
	}
	return answer, run, err
}

const answerName = "final_answer"

// An answerTool stays outside the agent's toolset, whose defaults and filters are not meant for it.
// Its methods take nil for an agent that answers in text.
type answerTool struct {
	tool   *runtime.Tool
	check  func(answer []byte) error
	digest string // of the schema without its descriptions, to tell the stored runs of one agent's Typed apart
}

func newAnswerTool(schema json.RawMessage, check func([]byte) error) *answerTool {
	schema, wrapped := asArguments(schema)
	unwrap := func(args json.RawMessage) json.RawMessage {
		if !wrapped {
			return args
		}
		var wrapper struct{ Answer json.RawMessage }
		_ = json.Unmarshal(args, &wrapper) // check refuses an answer that is missing
		return wrapper.Answer
	}
	tool := runtime.NewTool(
		runtime.Tool{
			Name: answerName, Description: "Gives your final answer and ends the conversation. Call it once, on its own.", InputSchema: schema,
			Config: runtime.Config{Deferred: new(false)},
		},
		func(args json.RawMessage) error { return check(unwrap(args)) },
		func(_ context.Context, args json.RawMessage) (runtime.Result, error) {
			return runtime.Result{JSON: unwrap(args)}, nil
		},
	)
	return &answerTool{tool, check, fmt.Sprintf("%.4x", sha256.Sum256(conform.Rules(schema)))}
}

// asArguments puts a schema that providers would not take as a tool's under the key "answer".
func asArguments(schema json.RawMessage) (_ json.RawMessage, wrapped bool) {
	var keywords map[string]json.RawMessage
	if json.Unmarshal(schema, &keywords) != nil || keywords["properties"] != nil {
		return schema, false
	}
	defs := ""
	if keywords["$defs"] != nil { // references to them start at the root
		defs = `,"$defs":` + string(keywords["$defs"])
		delete(keywords, "$defs")
		schema, _ = json.Marshal(keywords)
	}
	return fmt.Appendf(nil, `{"type":"object","properties":{"answer":%s},"required":["answer"],"additionalProperties":false%s}`, schema, defs), true
}

func (a *answerTool) offer(tools []*runtime.Tool) []*runtime.Tool {
	if a == nil {
		return tools
	}
	return append(slices.DeleteFunc(slices.Clone(tools), func(tool *runtime.Tool) bool { return tool.Name == answerName }), a.tool)
}

// others returns the calls that are for the toolset.
func (a *answerTool) others(calls []runtime.Call) []runtime.Call {
	if a == nil {
		return calls
	}
	return slices.DeleteFunc(slices.Clone(calls), func(call runtime.Call) bool { return call.Name == answerName })
}

var errNotAlone = runtime.Hint(errors.New("it was not taken, as it came beside other calls; read their results and call it again, on its own"))

// merge returns an outcome for each call: those of others, and the answer's, which it also reports.
func (a *answerTool) merge(ctx context.Context, calls []runtime.Call, others []runtime.Outcome, report func(runtime.Outcome)) []runtime.Outcome {
	if a == nil || len(others) == len(calls) {
		return others
	}
	for i, call := range calls {
		if call.Name != answerName {
			continue
		}
		outcome := runtime.Outcome{Call: call, Err: &runtime.CallError{Kind: runtime.Failed, Tool: answerName, Err: errNotAlone}}
		if len(calls) == 1 {
			outcome.Result, outcome.Err = a.tool.Invoke(ctx, call.Args)
		}
		if outcome.Text, outcome.Stop = "Done.", outcome.Err == nil; outcome.Err != nil {
			outcome.Text = outcome.Err.Error()
		}
		report(outcome)
		others = slices.Insert(others, i, outcome)
	}
	return others
}
