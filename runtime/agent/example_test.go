package agent_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/agent"
	"github.com/toolgen-dev/toolgen/runtime/tooltest"
)

func ExampleAgent_Resume() {
	refund := runtime.NewTool(runtime.Tool{Name: "refund", Config: runtime.Config{Approval: new(true)}}, nil,
		func(context.Context, json.RawMessage) (runtime.Result, error) {
			return runtime.TextResult("refunded"), nil
		})
	model := tooltest.Script(tooltest.CallTools(`refund {"order": 7}`), tooltest.Say("Order 7 is refunded."))
	support, err := agent.New(agent.Config{Name: "support", Model: model, Tools: []*runtime.Tool{refund}})
	if err != nil {
		log.Fatal(err)
	}

	ctx := context.Background()
	run, err := support.Run(ctx, "Refund order 7.")
	for err == nil && run.Paused() {
		request := run.Requests()[0]
		fmt.Printf("approving %s %s\n", request.Tool, request.Args)
		run, err = support.Resume(ctx, run, runtime.Approve(request.ID))
	}
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(run.Output)
	// Output:
	// approving refund {"order":7}
	// Order 7 is refunded.
}
