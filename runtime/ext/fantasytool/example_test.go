package fantasytool_test

import (
	"context"
	"fmt"
	"log"

	"charm.land/fantasy"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/fantasytool"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/bridge/bridgetest"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/bridge/shop"
)

// model stands in for a provider's.
var model fantasy.LanguageModel = scripted{script: bridgetest.Calls(`refund {"order":7}`)}

func ExampleNewAgent() {
	ctx := context.Background()
	set, err := runtime.NewToolset(shop.Tools())
	if err != nil {
		log.Fatal(err)
	}
	agent, err := fantasytool.NewAgent(ctx, model, set, fantasy.WithSystemPrompt("You help with orders."))
	if err != nil {
		log.Fatal(err)
	}
	ctx = runtime.WithApprover(ctx, func(_ context.Context, request runtime.Request) (runtime.Decision, error) {
		fmt.Printf("Approving %s %s\n", request.Tool, request.Args)
		return runtime.Approve(request.ID), nil
	})
	result, err := agent.Generate(ctx, fantasy.AgentCall{Prompt: "Refund order 7."})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Steps[0].Content.ToolResults()[0].Result.(fantasy.ToolResultOutputContentText).Text)
	// Output:
	// Approving refund {"order":7}
	// Order 7 is refunded.
}
