package temporal_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/converter"
	"go.temporal.io/sdk/log"
	"go.temporal.io/sdk/worker"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/agent"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow/temporal"
	"github.com/toolgen-dev/toolgen/runtime/tooltest"
)

// A released history is never written again. For a new version of the format, add another.
const agentHistoryV1 = "testdata/agent-history-v1.json"

const sampleAnswer = "seen paid by bob"

func sampleAgent(t *testing.T) *agent.Agent {
	t.Helper()
	a, err := agent.New(agent.Config{
		Name: "main", Model: plan{calling("look", "pay")}, Options: []runtime.Option{runtime.PauseLifetime(100 * 365 * 24 * time.Hour)},
		Tools: []*runtime.Tool{
			newTool("look", runtime.Config{ReadOnly: true}, func(*runtime.Context) string { return "seen" }),
			newTool("pay", needsApproval, func(ctx *runtime.Context) string { return "paid by " + ctx.ApprovedBy() }),
		},
	})
	if err != nil {
		t.Fatal(err)
	}
	return a
}

func TestAStoredHistoryOfAnAgentReplays(t *testing.T) {
	replayer := worker.NewWorkflowReplayer()
	temporal.RegisterAgents(replayer, temporal.AgentOptions{HeartbeatTimeout: time.Minute}) // which is not what it was made with
	if err := replayer.ReplayWorkflowHistoryFromJSONFile(log.NewStructuredLogger(slog.New(slog.DiscardHandler)), agentHistoryV1); err != nil {
		t.Fatal(err)
	}
	var last agent.Stage
	if err := replayer.(interface{ GetWorkflowResult(string, any) error }).GetWorkflowResult("", &last); err != nil {
		t.Fatal(err)
	}
	if run, err := last.Result(); err != nil || run.Output != sampleAnswer {
		t.Errorf("got %+v and the error %v", run, err)
	}
}

// A replay runs no activity, so this takes each stored step again.
func TestTheStoredStepsOfAnAgentCanBeTaken(t *testing.T) {
	file, err := os.Open(agentHistoryV1)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	history, err := client.HistoryFromJSON(file, client.HistoryJSONOptions{})
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, event := range history.GetEvents() {
		scheduled := event.GetActivityTaskScheduledEventAttributes()
		if scheduled == nil {
			continue
		}
		var task struct{ Step agent.Step }
		if err := converter.GetDefaultDataConverter().FromPayloads(scheduled.GetInput(), &task); err != nil {
			t.Fatal(err)
		}
		task.Step.Save = func(json.RawMessage) error { return nil }
		stage, err := sampleAgent(t).Stepper().Take(t.Context(), task.Step)
		if err != nil {
			t.Fatal(err)
		}
		switch {
		case stage.End != nil:
			run, _ := stage.Result()
			got = append(got, run.Output)
		case stage.Record != nil:
			got = append(got, fmt.Sprint("ended ", strings.Contains(string(stage.Record), `"ending"`)))
		default:
			got = append(got, fmt.Sprintf("%d calls, %d requests", len(stage.Calls), len(stage.Requests)))
		}
	}
	want := []string{"2 calls, 0 requests", "ended true", "ended true", "0 calls, 1 requests", "1 calls, 0 requests", "1 calls, 0 requests", "ended true", sampleAnswer}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

// A plan is a model that goes by the conversation alone, so that any worker can take any turn.
// After its last reply, it says what the calls gave.
type plan []agent.Reply

func (p plan) Generate(_ context.Context, prompt agent.Prompt) (agent.Reply, error) {
	var turn int
	var outcomes []string
	for _, m := range prompt.Messages {
		if m.Role == runtime.RoleAssistant {
			turn++
		}
		for _, outcome := range m.Outcomes {
			outcomes = append(outcomes, fmt.Sprintf("%.200s", outcome.Text))
		}
	}
	reply := tooltest.Say(strings.Join(outcomes, " "))
	if turn < len(p) {
		reply = p[turn]
	}
	reply.Usage.InputTokens, reply.Message.Calls = 1, slices.Clone(reply.Message.Calls)
	for i := range reply.Message.Calls {
		reply.Message.Calls[i].ID = fmt.Sprint("c", i) // the same in each turn, as some providers' are
	}
	return reply, nil
}

var calling = tooltest.CallTools

func newTool(name string, config runtime.Config, run func(*runtime.Context) string) *runtime.Tool {
	return runtime.NewTool(runtime.Tool{Name: name, Config: config}, nil, func(ctx context.Context, _ json.RawMessage) (runtime.Result, error) {
		return runtime.TextResult(run(runtime.ContextOf(ctx))), nil
	})
}

var needsApproval = runtime.Config{Approval: new(true)}
