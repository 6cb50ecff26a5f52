// Search is an agent that finds its tools as it needs them. Its model follows a script.
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/toolgen-dev/toolgen/docs/examples/notes"
	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/agent"
	"github.com/toolgen-dev/toolgen/runtime/tooltest"
)

func main() {
	model := tooltest.Script(
		tooltest.CallTools(`search_tools {"query": "add a note", "limit": 1}`),
		tooltest.CallTools(`notes_add {"text": "buy milk"}`),
		tooltest.Say("Noted."),
	)
	if err := converse(runtime.Provide(context.Background(), notes.User("user-17")), model); err != nil {
		log.Fatal(err)
	}
	for _, prompt := range model.Prompts() {
		var names []string
		for _, tool := range prompt.Tools {
			names = append(names, tool.Name)
		}
		fmt.Println(names)
	}
}

func converse(ctx context.Context, model agent.Model) error {
	// Every tool of this toolset is deferred, with those of any source that it has.
	library, err := runtime.NewToolset(notes.NewStore().Tools(), runtime.Defaults(runtime.Config{Deferred: new(true)}))
	if err != nil {
		return err
	}
	assistant, err := agent.New(agent.Config{
		Name:    "assistant",
		Model:   model,
		Options: []runtime.Option{runtime.Sources(library), runtime.Filter(readFirst)},
	})
	if err != nil {
		return err
	}
	defer assistant.Close()
	_, err = assistant.Run(ctx, "Remember that I need milk.")
	return err
}

// readFirst hides the tools that destroy something until the model has had two turns.
func readFirst(ctx context.Context, tool *runtime.Tool) bool {
	return !tool.Config.Destructive || runtime.ContextOf(ctx).Session().Step > 2
}
