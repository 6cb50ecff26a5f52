package agent_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.uber.org/goleak"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/agent"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func equal[T any](t *testing.T, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

// tool returns a tool that takes any arguments and answers with text.
func tool(name string, config runtime.Config, run func(*runtime.Context) (string, error)) *runtime.Tool {
	return runtime.NewTool(runtime.Tool{Name: name, Config: config}, nil, func(ctx context.Context, _ json.RawMessage) (runtime.Result, error) {
		text, err := run(runtime.ContextOf(ctx))
		return runtime.TextResult(text), err
	})
}

// counter returns a tool that answers with how often it has run.
func counter(name string, config runtime.Config) (*runtime.Tool, *int) {
	runs := new(0)
	return tool(name, config, func(*runtime.Context) (string, error) {
		*runs++
		return fmt.Sprint(*runs), nil
	}), runs
}

func newAgent(model agent.Model, tools ...*runtime.Tool) *agent.Agent {
	return must(agent.New(agent.Config{Name: "helper", Model: model, Tools: tools}))
}

// transcript gives a line for each message.
func transcript(messages []runtime.Message) (lines []string) {
	for _, m := range messages {
		words := []string{string(m.Role) + ":", m.Text}
		for _, call := range m.Calls {
			words = append(words, "<"+call.Name+">")
		}
		for _, outcome := range m.Outcomes {
			words = append(words, "["+outcome.Text+"]")
		}
		lines = append(lines, strings.Join(strings.Fields(strings.Join(words, " ")), " "))
	}
	return lines
}

func costing(reply agent.Reply, input, output int) agent.Reply {
	reply.Usage = runtime.Usage{InputTokens: input, OutputTokens: output}
	return reply
}

// stored takes a run through a database that reorders keys.
func stored(run *agent.Run) *agent.Run {
	var document any
	if err := json.Unmarshal(must(json.Marshal(run)), &document); err != nil {
		panic(err)
	}
	var read agent.Run
	if err := json.Unmarshal(must(json.MarshalIndent(document, "", " ")), &read); err != nil {
		panic(err)
	}
	return &read
}
