// Assistant is an agent that keeps notes. It follows a script, unless OPENAI_API_KEY and MODEL
// name a real model. OPENAI_BASE_URL points it at any compatible server.
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"

	"github.com/openai/openai-go/v3"

	"github.com/toolgen-dev/toolgen/docs/examples/notes"
	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/agent"
	"github.com/toolgen-dev/toolgen/runtime/ext/openaitool"
	"github.com/toolgen-dev/toolgen/runtime/tooltest"
)

//go:generate go tool toolgen

// Shopping is what there is to buy.
//
//toolgen:type
type Shopping struct {
	//toolgen:field minlen=1
	Items []string `json:"items"`
}

func main() {
	if err := converse(context.Background(), chooseModel(), os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func chooseModel() agent.Model {
	if os.Getenv("OPENAI_API_KEY") != "" && os.Getenv("MODEL") != "" {
		if os.Getenv("OPENAI_BASE_URL") == "" { // OpenAI's models take tools with reasoning only on Responses
			return openaitool.NewResponsesModel(openai.NewClient(), os.Getenv("MODEL"))
		}
		return openaitool.NewModel(openai.NewClient(), os.Getenv("MODEL"))
	}
	return tooltest.Script(
		tooltest.CallTools(`notes_add {"text": "buy milk"}`),
		tooltest.Say("Noted."),
		tooltest.CallTools(`final_answer {"items": ["milk"]}`),
	)
}

func converse(ctx context.Context, model agent.Model, out io.Writer) error {
	assistant, err := agent.New(agent.Config{
		Name:         "assistant",
		Instructions: "Keep the user's notes. Be brief.",
		Model:        model,
		Tools:        notes.NewStore().Tools(),
	})
	if err != nil {
		return err
	}
	ctx = runtime.Provide(ctx, notes.User("user-17"))
	ctx = agent.WithEvents(ctx, func(event agent.Event) {
		if event.Call != nil {
			fmt.Fprintf(out, "calling %s %s\n", event.Call.Name, event.Call.Args)
		}
	})

	run, err := assistant.Run(ctx, "Remember that I need milk.")
	if err != nil {
		return err
	}
	fmt.Fprintln(out, run.Output)

	list, _, err := agent.NewTyped(assistant, ShoppingSchema(), ShoppingFromJSON).Run(ctx, "What must I buy?", run.Messages...)
	if err != nil {
		return err
	}
	fmt.Fprintln(out, "to buy:", list.Items)
	return nil
}
