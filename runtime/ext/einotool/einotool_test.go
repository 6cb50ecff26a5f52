package einotool_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/cloudwego/eino/components/tool"
	"github.com/cloudwego/eino/compose"
	"github.com/cloudwego/eino/schema"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/einotool"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/bridge/bridgetest"
)

func TestAgent(t *testing.T) { bridgetest.Run(t, chatAgent(false, einotool.WithMedia())) }

func TestStreamingAgent(t *testing.T) { bridgetest.Run(t, chatAgent(true, einotool.WithMedia())) }

func TestTextTools(t *testing.T) {
	r := bridgetest.NewRig(t, chatAgent(false))
	model := bridgetest.Calls(`draw {}`, `book {"city":"Oslo","nig`, `bookk {}`, `pay {"invoice":1}`)
	pause := r.Pauses(model, 1)
	r.Resumes(model, pause, 0, runtime.Approve(pause.Requests[0].ID))
	r.Read(model, "c1", "A chart.\n[attachment not shown: image/png]")
	r.Read(model, "c2", "invalid arguments")
	r.Read(model, "c3", `did you mean "book"`)
	r.Wrote("bob paid 1")
}

func TestFatalErrorKeepsItsCause(t *testing.T) {
	r := bridgetest.NewRig(t, chatAgent(false))
	if _, err := r.Framework.Run(r.Ctx, r.Set(), bridgetest.Calls(`burn {}`)); !errors.Is(err, bridgetest.ErrFire) {
		t.Errorf("got %v", err)
	}
}

func TestNodeRunsOnlyItsToolsForTheirCaller(t *testing.T) {
	r := bridgetest.NewRig(t, bridgetest.Framework{})
	operator := runtime.WithCaller(r.Ctx, runtime.Caller{Operator: true})
	config := bridgetest.Must(einotool.ToolsNodeConfig(operator, r.Set()))
	config.Tools = slices.DeleteFunc(config.Tools, func(t tool.BaseTool) bool { return bridgetest.Must(t.Info(r.Ctx)).Name == "book" })
	node := bridgetest.Must(compose.NewToolNode(r.Ctx, &config))

	replies := bridgetest.Must(node.Invoke(r.Ctx, assistant(bridgetest.Calls(`book {"city":"Oslo","nights":2}`, `audit {}`).Turns[0])))
	if !strings.Contains(replies[0].Content, "not available") || !strings.Contains(replies[1].Content, "permission") {
		t.Errorf("the model read %q and %q", replies[0].Content, replies[1].Content)
	}
	r.Wrote()
}

// A graph has a serializer of its own, and no agent's state.
func TestGraph(t *testing.T) {
	r := bridgetest.NewRig(t, bridgetest.Framework{})
	r.Sequential = true
	config := bridgetest.Must(einotool.ToolsNodeConfig(r.Ctx, r.Set()))
	chain := compose.NewChain[*schema.Message, []*schema.Message]().AppendToolsNode(bridgetest.Must(compose.NewToolNode(r.Ctx, &config)))
	graph := bridgetest.Must(chain.Compile(r.Ctx, compose.WithCheckPointStore(&checkpoint{})))

	_, err := graph.Invoke(r.Ctx, assistant(bridgetest.Calls(`pay {"invoice":1}`).Turns[0]), compose.WithCheckPointID("run"))
	for _, round := range []struct {
		problem string
		data    any
	}{
		{"", "yes"},
		{"give a runtime.Decision", nil},
		{"", []runtime.Decision{runtime.Approve("c9")}},
		{`no request of the batch has the id "c9"`, runtime.Decision{Approve: true}},
	} {
		info, interrupted := compose.ExtractInterruptInfo(err)
		if !interrupted {
			t.Fatalf("before %v: %v", round.data, err)
		}
		interrupt := info.InterruptContexts[0]
		if got := interrupt.Info.(*einotool.Pause).Requests[0].Problem; !strings.Contains(got, round.problem) {
			t.Errorf("the problem is %q, want %q", got, round.problem)
		}
		r.Wrote()
		_, err = graph.Invoke(compose.ResumeWithData(r.Ctx, interrupt.ID, round.data), nil, compose.WithCheckPointID("run"))
	}
	if err != nil {
		t.Error(err)
	}
	r.Wrote("bob paid 1")
}

func TestInterruptPrintsNoArguments(t *testing.T) {
	r := bridgetest.NewRig(t, bridgetest.Framework{})
	set := bridgetest.Must(runtime.NewToolset([]*runtime.Tool{bridgetest.LoginTool()}, runtime.Defaults(runtime.Config{Approval: new(true)})))
	login := bridgetest.Must(einotool.ToolsNodeConfig(r.Ctx, set)).Tools[0].(tool.InvokableTool)
	_, err := login.InvokableRun(r.Ctx, `{"password":"opensesame"}`)
	if err == nil || !strings.Contains(err.Error(), "Info=the call waits for a decision") || !strings.Contains(err.Error(), "State=a paused batch") {
		t.Errorf("got %v", err)
	}
}

func TestRunGoesOnIfAMiddlewareHandlesTheError(t *testing.T) {
	asText := func(next compose.InvokableToolEndpoint) compose.InvokableToolEndpoint {
		return func(ctx context.Context, input *compose.ToolInput) (*compose.ToolOutput, error) {
			output, err := next(ctx, input)
			if _, paused := compose.IsInterruptRerunError(err); err != nil && !paused {
				return &compose.ToolOutput{Result: err.Error()}, nil
			}
			return output, err
		}
	}
	r := bridgetest.NewRig(t, chatAgentWith([]compose.ToolMiddleware{{Invokable: asText}}, false))
	r.Sequential = true
	model := r.Answers(bridgetest.Script([]string{`burn {}`, `step {"name":"one","wait":"0s"}`}, []string{`step {"name":"two","wait":"0s"}`}))
	r.Read(model, "c2", "did not run")
	r.Wrote("two")
}

// Eino's Ollama model gives calls no ids. On resuming, Eino would take the result of one for that of the other.
func TestCallsWithOneID(t *testing.T) {
	undecided := func(context.Context, runtime.Request) (runtime.Decision, error) { return runtime.Decision{}, nil }
	for _, approver := range []runtime.Approver{nil, undecided} {
		r := bridgetest.NewRig(t, chatAgent(false))
		r.Ctx = runtime.WithApprover(r.Ctx, approver)
		model := bridgetest.Script([]string{`book {"city":"Oslo","nights":2}`, `pay {"invoice":1}`}, []string{`pay {"invoice":1}`})
		model.Turns[0][1].ID = "c1"
		pause := r.Pauses(model, 1)
		r.Read(model, "c1", "the only call of a turn")
		r.Resumes(model, pause, 0, runtime.Approve(pause.Requests[0].ID))
		r.Wrote("bob booked 2 in Oslo for ann", "bob paid 1")
	}
}
