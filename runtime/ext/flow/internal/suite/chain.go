package suite

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow"
)

// Chain returns n nodes for benchmarks. Each adds one to the number before, through a tool that gives back its arguments.
func Chain(n int) []flow.Node {
	echo := runtime.NewTool(runtime.Tool{Name: "echo", InputSchema: Object("n:integer"), OutputSchema: Object("n:integer")}, nil,
		func(_ context.Context, args json.RawMessage) (runtime.Result, error) {
			return runtime.Result{JSON: args}, nil
		})
	nodes, sum := make([]flow.Node, n), "1"
	for i := range nodes {
		nodes[i] = flow.ToolNode{Name: fmt.Sprint("n", i), Tool: echo, InputMap: Set("n", sum)}
		sum = fmt.Sprintf("flow.n%d.output.n + 1", i)
	}
	return nodes
}
