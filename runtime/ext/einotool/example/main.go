// This program runs an Eino agent with toolgen's tools, and approves the call that interrupts it.
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/cloudwego/eino/adk"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/einotool"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/bridge/shop"
)

func main() {
	if err := run(runtime.WithScope(context.Background(), "customer-1")); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	set, err := runtime.NewToolset(shop.Tools())
	if err != nil {
		return err
	}
	config, err := einotool.ToolsNodeConfig(ctx, set)
	if err != nil {
		return err
	}
	agent, err := adk.NewChatModelAgent(ctx, &adk.ChatModelAgentConfig{
		Name:        "support",
		Model:       scriptedModel{},
		ToolsConfig: adk.ToolsConfig{ToolsNodeConfig: config},
	})
	if err != nil {
		return err
	}
	runner := adk.NewRunner(ctx, adk.RunnerConfig{Agent: agent, CheckPointStore: checkpoints{}})
	interrupts, err := follow(runner.Query(ctx, "Where is order 7?", adk.WithCheckPointID("chat-1")))
	if err != nil {
		return err
	}

	targets := map[string]any{}
	for _, interrupt := range interrupts {
		if pause, ok := interrupt.Info.(*einotool.Pause); ok {
			request := pause.Requests[0]
			fmt.Printf("Approving %s %s\n", request.Tool, request.Args)
			targets[interrupt.ID] = runtime.Approve(request.ID)
		}
	}
	events, err := runner.ResumeWithParams(ctx, "chat-1", &adk.ResumeParams{Targets: targets})
	if err != nil {
		return err
	}
	_, err = follow(events)
	return err
}

// follow prints what the tools say, and returns the interrupts that end the run.
func follow(events *adk.AsyncIterator[*adk.AgentEvent]) (interrupts []*adk.InterruptCtx, _ error) {
	for event, ok := events.Next(); ok; event, ok = events.Next() {
		switch {
		case event.Err != nil:
			return nil, event.Err
		case event.Action != nil && event.Action.Interrupted != nil:
			interrupts = event.Action.Interrupted.InterruptContexts
		case event.Output != nil && event.Output.MessageOutput.ToolName != "":
			fmt.Println(event.Output.MessageOutput.Message.Content)
		}
	}
	return interrupts, nil
}

// checkpoints stands in for a database.
type checkpoints map[string][]byte

func (c checkpoints) Get(_ context.Context, id string) ([]byte, bool, error) {
	data, ok := c[id]
	return data, ok, nil
}

func (c checkpoints) Set(_ context.Context, id string, data []byte) error {
	c[id] = data
	return nil
}
