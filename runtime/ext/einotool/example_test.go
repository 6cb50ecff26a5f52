package einotool_test

import (
	"context"
	"fmt"
	"log"

	"github.com/cloudwego/eino/compose"
	"github.com/cloudwego/eino/schema"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/einotool"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/bridge/shop"
)

func ExampleToolsNodeConfig() {
	ctx := context.Background()
	set, err := runtime.NewToolset(shop.Tools())
	if err != nil {
		log.Fatal(err)
	}
	config, err := einotool.ToolsNodeConfig(ctx, set)
	if err != nil {
		log.Fatal(err)
	}
	node, err := compose.NewToolNode(ctx, &config)
	if err != nil {
		log.Fatal(err)
	}
	replies, err := node.Invoke(ctx, schema.AssistantMessage("", []schema.ToolCall{
		{ID: "a", Function: schema.FunctionCall{Name: "find_order", Arguments: `{"order":0}`}},
		{ID: "b", Function: schema.FunctionCall{Name: "find_order", Arguments: `{"order":7}`}},
	}))
	if err != nil {
		log.Fatal(err)
	}
	for _, reply := range replies {
		fmt.Println(reply.Content)
	}
	// Output:
	// find_order: invalid arguments: order: want at least 1, got 0
	// Order 7 was lost in the post.
}
