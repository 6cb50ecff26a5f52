package flow_test

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/agent"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow/internal/suite"
	"github.com/toolgen-dev/toolgen/runtime/tooltest"
)

func TestAToolsProgressRisesAcrossPauses(t *testing.T) {
	var counts []float64
	listen := func(ctx context.Context) context.Context {
		return runtime.WithProgress(ctx, func(p runtime.Progress) { counts = append(counts, p.Done) })
	}
	f := build(t, flow.Definition{Nodes: []flow.Node{flow.InputNode{Name: "ok"}}})
	tooltest.Call[any](t, f.Tool(open(t, t.TempDir())), "{}", listen, tooltest.Decide(t, runtime.Approve("")))
	if !slices.Equal(counts, []float64{1, 2, 3}) {
		t.Errorf("got %v", counts)
	}
}

func TestAToolGivesUpOnUselessAnswers(t *testing.T) {
	f := build(t, flow.Definition{Nodes: []flow.Node{flow.InputNode{Name: "ask", OutputSchema: suite.Object("n:integer")}}})
	set, _ := runtime.NewToolset([]*runtime.Tool{f.Tool(open(t, t.TempDir()))})
	answers := 0
	asking := runtime.WithApprover(t.Context(), func(context.Context, runtime.Request) (runtime.Decision, error) {
		answers++
		return runtime.Approve(""), nil
	})
	batch, err := set.Run(asking, []runtime.Call{{ID: "call", Name: "main"}})
	if err != nil || !batch.Paused() || answers != 3 {
		t.Fatalf("after %d answers from the approver, got %+v and the error %v", answers, batch, err)
	}
	for ; batch.Paused() && answers < 100; answers++ {
		if batch, err = set.Resume(t.Context(), batch, runtime.Approve("call/ask")); err != nil {
			t.Fatal(err)
		}
	}
	if err := batch.Outcomes()[0].Err; answers != 10 || err == nil || !strings.Contains(err.Error(), "no decision that could be used") {
		t.Errorf("after %d answers, got %v", answers, err)
	}
}

// Some models give every turn's call the same id.
func TestAStaleApprovalDoesNotCoverTheNextCall(t *testing.T) {
	pay := typed("pay", suite.Object("n:integer"), nil)
	pay.Config.Approval = new(true)
	turn := func(args string) agent.Reply {
		return agent.Reply{Message: runtime.Message{Calls: []runtime.Call{{ID: "same", Name: "pay", Args: []byte(args)}}}}
	}
	helper, _ := agent.New(agent.Config{Name: "helper", Tools: []*runtime.Tool{pay}, Model: tooltest.Script(turn(`{"n":1}`), turn(`{"n":1000}`))})
	engine := open(t, t.TempDir())
	f := build(t, flow.Definition{Nodes: []flow.Node{flow.AgentNode{Agent: helper, Message: "Pay."}}})
	set, _ := runtime.NewToolset([]*runtime.Tool{f.Tool(named{engine, "one"})})
	batch, err := set.Run(t.Context(), []runtime.Call{{ID: "call", Name: "main"}})
	if err != nil {
		t.Fatal(err)
	}
	expect(t, flow.Paused)(engine.Resume(t.Context(), f, "one", runtime.Approve("helper/same")))

	batch, err = set.Resume(t.Context(), batch, runtime.Approve("call/helper/same"))
	if err != nil || !batch.Paused() || string(batch.Requests()[0].Args) != `{"n":1000}` {
		t.Errorf("got %+v and the error %v", batch, err)
	}
}

// named is an engine that chooses the id of its runs.
type named struct {
	flow.Engine
	id string
}

func (n named) Run(ctx context.Context, f *flow.Flow, _ string, input json.RawMessage) (*flow.Run, error) {
	return n.Engine.Run(ctx, f, n.id, input)
}
