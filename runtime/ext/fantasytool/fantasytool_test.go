package fantasytool_test

import (
	"context"
	"errors"
	"net"
	"strings"
	"testing"
	"time"

	"charm.land/fantasy"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/fantasytool"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/bridge/bridgetest"
)

func TestGenerate(t *testing.T) { bridgetest.Run(t, agent(false)) }

func TestStream(t *testing.T) { bridgetest.Run(t, agent(true)) }

func TestGatedCallWithNobodyToAsk(t *testing.T) {
	undecided := func(context.Context, runtime.Request) (runtime.Decision, error) { return runtime.Decision{}, nil }
	for _, approver := range []runtime.Approver{nil, undecided} {
		r := bridgetest.NewRig(t, agent(false))
		r.Ctx = runtime.WithApprover(r.Ctx, approver)
		r.Read(r.Answers(bridgetest.Calls(`pay {"invoice":1}`)), "c1", "needs an answer from a person")
		r.Wrote()
	}
}

func TestArgumentsAreJudgedAsWritten(t *testing.T) {
	echo := fantasy.NewAgentTool("echo", "Echoes.", func(_ context.Context, in struct{ Text string }, _ fantasy.ToolCall) (fantasy.ToolResponse, error) {
		return fantasy.NewTextResponse(in.Text), nil
	})
	for _, streaming := range []bool{false, true} {
		r := bridgetest.NewRig(t, agent(streaming, fantasy.WithTools(echo)))
		model := r.Answers(bridgetest.Calls(
			`book {"nights":2,"city":"Os`, `draw {"cut`, `book {"nights":2}`,
			`book "{\"nights\":2,\"city\":\"Oslo\"}"`, `draw `, `echo {"text":"mended`,
		))
		r.Read(model, "c1", "invalid arguments")
		r.Read(model, "c2", "invalid arguments")
		r.Read(model, "c3", "book: invalid arguments: city")
		r.Read(model, "c5", "A chart.")
		r.Read(model, "c6", "mended")
		r.Wrote("bob booked 2 in Oslo for ann")
	}
}

func TestFatalErrorKeepsItsCause(t *testing.T) {
	r := bridgetest.NewRig(t, agent(false))
	if _, err := r.Framework.Run(r.Ctx, r.Set(), bridgetest.Calls(`burn {}`)); !errors.Is(err, bridgetest.ErrFire) {
		t.Errorf("got %v", err)
	}
}

func TestStreamDoesNotRetryAFatalError(t *testing.T) {
	r := bridgetest.NewRig(t, bridgetest.Framework{})
	down := &net.OpError{Op: "dial", Err: errors.New("the database is down")}
	r.Options = []runtime.Option{runtime.Use(func(next runtime.Handler) runtime.Handler {
		return func(ctx context.Context, call runtime.Call) (runtime.Result, error) {
			_, _ = next(ctx, call)
			return runtime.Result{}, runtime.Fatal(down)
		}
	})}
	model := scripted{script: bridgetest.Calls(`book {"city":"Oslo","nights":2}`)}
	plain := fantasy.NewAgent(model, fantasy.WithTools(bridgetest.Must(fantasytool.Tools(r.Ctx, r.Set()))...))
	for _, a := range []fantasy.Agent{plain, bridgetest.Must(fantasytool.NewAgent(r.Ctx, model, r.Set()))} {
		retried := func(*fantasy.ProviderError, time.Duration) { t.Fatal("the turn is retried") }
		if _, err := a.Stream(r.Ctx, fantasy.AgentStreamCall{Prompt: "Go.", OnRetry: retried}); !errors.Is(err, down) {
			t.Errorf("got %v", err)
		}
	}
	r.Wrote("bob booked 2 in Oslo for ann", "bob booked 2 in Oslo for ann")
}

func TestWrappedToolGetsNoGuess(t *testing.T) {
	r := bridgetest.NewRig(t, bridgetest.Framework{})
	tools := bridgetest.Must(fantasytool.Tools(r.Ctx, r.Set()))
	for i, tool := range tools {
		tools[i] = struct{ fantasy.AgentTool }{tool}
	}
	wrap := fantasy.WithPrepareStep(func(ctx context.Context, _ fantasy.PrepareStepFunctionOptions) (context.Context, fantasy.PrepareStepResult, error) {
		return ctx, fantasy.PrepareStepResult{Tools: tools}, nil
	})
	for _, streaming := range []bool{false, true} {
		r.Framework = agent(streaming, wrap)
		r.Read(r.Answers(bridgetest.Calls(`book {"nights":2,"city":"Os`)), "c1", "invalid JSON")
	}
	r.Wrote()
}

func TestStopEndsTheRunAfterASuccess(t *testing.T) {
	r := bridgetest.NewRig(t, agent(false))
	r.Options = []runtime.Option{runtime.Defaults(runtime.Config{Stop: new(true)})}
	r.Answers(bridgetest.Script([]string{`crash {}`}, []string{`book {"city":"Oslo","nights":1}`}, []string{`book {"city":"Oslo","nights":2}`}))
	r.Wrote("bob booked 1 in Oslo for ann")
}

func TestToolsInAPlainAgent(t *testing.T) {
	r := bridgetest.NewRig(t, bridgetest.Framework{})
	model := bridgetest.Calls(`book {"city":"Oslo","nights":2}`, `audit {}`, `pay {"invoice":1}`)
	tools := bridgetest.Must(fantasytool.Tools(runtime.WithCaller(r.Ctx, runtime.Caller{Operator: true}), r.Set()))
	bridgetest.Must(fantasy.NewAgent(scripted{script: model}, fantasy.WithTools(tools...)).Generate(r.Ctx, fantasy.AgentCall{Prompt: "Go."}))
	r.Read(model, "c2", "permission")
	r.Wrote("bob booked 2 in Oslo for ann")
	if schema := model.Schemas["draw"]; !strings.Contains(schema, `"properties":{},"required":[]`) {
		t.Errorf("a tool with no parameters has the schema %s", schema)
	}
}
