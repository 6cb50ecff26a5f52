package flow_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow"
)

// pay stands for a tool from generated code.
var pay = runtime.NewTool(
	runtime.Tool{Name: "pay", InputSchema: json.RawMessage(`{"properties":{"cents":{"type":"integer"}},"required":["cents"]}`)}, nil,
	func(ctx context.Context, args json.RawMessage) (runtime.Result, error) {
		return runtime.TextResult(fmt.Sprintf("paid %s as %s", args, flow.IdempotencyKey(ctx))), nil
	})

var refund = flow.Definition{
	Name:        "refund",
	InputSchema: json.RawMessage(`{"properties":{"cents":{"type":"integer"}},"required":["cents"]}`),
	Nodes: []flow.Node{
		flow.BranchNode{Name: "size", Cases: []flow.Case{{When: "flow.input.cents > 5000", To: "review"}}},
		flow.InputNode{Name: "review", Prompt: "Refund {{ flow.input.cents / 100 }} euros?"},
		flow.ToolNode{Tool: pay},
	},
}

func Example() {
	ctx := context.Background()
	dir, _ := os.MkdirTemp("", "flows")
	defer os.RemoveAll(dir)
	engine, err := flow.Open(ctx, dir)
	if err != nil {
		log.Fatal(err)
	}
	defer engine.Close()
	f, err := flow.New(ctx, refund)
	if err != nil {
		log.Fatal(err)
	}

	run, err := engine.Run(ctx, f, "order-17", json.RawMessage(`{"cents":9900}`))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(run.State, string(run.Requests[0].Args))

	run, err = engine.Resume(ctx, f, "order-17", runtime.Approve("review"))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(run.State, string(run.Output))
	// Output:
	// paused {"prompt":"Refund 99 euros?"}
	// done "paid {\"cents\":9900} as order-17/pay"
}

func ExampleNew_mistakes() {
	_, err := flow.New(context.Background(), flow.Definition{Name: "broken", Nodes: []flow.Node{
		flow.ToolNode{Name: "first", Tool: pay},
		flow.ToolNode{Name: "second", Tool: pay, InputMap: []flow.Assignment{{Target: "cents", Expression: "flow.frist.output"}}},
	}})
	fmt.Println(err)
	// Output:
	// nodes[0]: first needs "cents", which has no assignment and no source of that name
	// nodes[1].input_map.cents: there is no node "frist"; did you mean "first"?
}

func ExampleFlow_Mermaid() {
	f, err := flow.New(context.Background(), refund)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(f.Mermaid())
	// Output:
	// flowchart TD
	//   n0(["start"])
	//   n1{"size"}
	//   n2[/"review"/]
	//   n3["pay"]
	//   n4(["end"])
	//   n0 --> n1
	//   n1 -->|"flow.input.cents #62; 5000"| n2
	//   n1 -->|"otherwise"| n3
	//   n2 --> n3
	//   n3 --> n4
}
