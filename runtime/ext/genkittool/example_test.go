package genkittool_test

import (
	"context"
	"fmt"
	"log"

	"github.com/firebase/genkit/go/ai"
	"github.com/firebase/genkit/go/genkit"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/genkittool"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/bridge/bridgetest"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/bridge/shop"
)

func Example() {
	ctx := context.Background()
	g := scripted(ctx, bridgetest.Calls(`refund {"order":7}`)) // in place of genkit.Init with a provider
	set, err := runtime.NewToolset(shop.Tools())
	if err != nil {
		log.Fatal(err)
	}
	tools, err := genkittool.NewTools(ctx, set)
	if err != nil {
		log.Fatal(err)
	}
	withTools, middleware := ai.WithTools(tools.Refs()...), ai.WithMiddleware(tools.Middleware)
	reply, err := genkit.Generate(ctx, g, withTools, middleware, ai.WithPrompt("Refund order 7."))
	if err != nil {
		log.Fatal(err)
	}

	requests, err := tools.Requests(reply.History())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("Approving %s %s\n", requests[0].Tool, requests[0].Args)
	resumed, err := tools.Resume(ctx, reply.History(), runtime.Approve(requests[0].ID))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(resumed.Responses[0].ToolResponse.Output)

	reply, err = genkit.Generate(ctx, g, withTools, middleware,
		ai.WithMessages(resumed.History...), ai.WithToolResponses(resumed.Responses...))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(reply.Text())
	// Output:
	// Approving refund {"order":7}
	// Order 7 is refunded.
	// That is all.
}
