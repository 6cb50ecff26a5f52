package wiki_test

import (
	"context"
	"fmt"
	"log"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen-dev/toolgen/docs/examples/wiki"
	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/mcptool"
)

func Example() {
	set, err := runtime.NewToolset(slices.Concat(wiki.Tools(), wiki.Resources(), wiki.Prompts()))
	if err != nil {
		log.Fatal(err)
	}
	server := mcp.NewServer(&mcp.Implementation{Name: "wiki", Version: "1.0.0"}, nil)
	if err := mcptool.Add(server, set, mcptool.Config{}); err != nil {
		log.Fatal(err)
	}

	ctx := context.Background()
	near, far := mcp.NewInMemoryTransports()
	must(server.Connect(ctx, far, nil))
	client := must(mcp.NewClient(&mcp.Implementation{Name: "reader"}, nil).Connect(ctx, near, nil))
	defer client.Close()

	wiki.Save(2, "# Holidays")
	page := must(client.ReadResource(ctx, &mcp.ReadResourceParams{URI: "wiki://page/2"})).Contents[0]
	fmt.Println(page.MIMEType, page.Text)
	review := must(client.GetPrompt(ctx, &mcp.GetPromptParams{Name: "review", Arguments: map[string]string{"draft": "Hello.", "tone": "kind"}}))
	fmt.Println(review.Messages[0].Content.(*mcp.TextContent).Text)
	// Output:
	// text/markdown # Holidays
	// Review this draft, and be kind:
	//
	// Hello.
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
