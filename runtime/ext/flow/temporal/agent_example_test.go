package temporal_test

import (
	"context"
	"log"

	"go.temporal.io/sdk/client"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/agent"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow/temporal"
	"github.com/toolgen-dev/toolgen/runtime/store"
	"github.com/toolgen-dev/toolgen/runtime/tooltest"
)

func ExampleAgents() {
	ctx := context.Background()
	refund := newTool("refund", runtime.Config{Approval: new(true)}, func(*runtime.Context) string { return "Refunded." })
	model := tooltest.Script(tooltest.CallTools(`refund {"order": 7}`), tooltest.Say("Order 7 is refunded."))
	support, err := agent.New(agent.Config{Name: "support", Model: model, Tools: []*runtime.Tool{refund}})
	if err != nil {
		log.Fatal(err)
	}
	c, err := client.Dial(client.Options{HostPort: "localhost:7233"})
	if err != nil {
		log.Fatal(err)
	}
	defer c.Close()

	options := temporal.AgentOptions{MayDecide: store.NotRequester}
	go func() { log.Print(temporal.ServeAgents(ctx, c, "agents", options, support)) }() // in this process or another

	agents := temporal.NewAgents(c, "agents")
	err = agents.Start(runtime.WithCaller(ctx, runtime.Caller{Subject: "ann"}), "support", "ticket-7", "Refund order 7.")
	if err != nil {
		log.Print(err)
		return
	}
	run, err := agents.Wait(ctx, "ticket-7")
	if err == nil && run.Paused() {
		err = agents.Decide(runtime.WithCaller(ctx, runtime.Caller{Subject: "bob"}), "ticket-7", runtime.Approve(run.Requests[0].ID))
	}
	log.Print(err)
}
