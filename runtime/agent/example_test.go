package agent_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/agent"
	"github.com/toolgen-dev/toolgen/runtime/store"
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

func ExampleHistory() {
	model := tooltest.Script(tooltest.Say("Hello, Ada."), tooltest.Say("You are Ada."))
	st := store.InMemory(store.Config{}) // or store.Open, with a *sql.DB
	support, err := agent.New(agent.Config{Name: "support", Model: model, Store: st})
	if err != nil {
		log.Fatal(err)
	}

	ctx := context.Background()
	ctx = runtime.WithScope(ctx, "user-17")
	ctx = runtime.WithSession(ctx, runtime.Session{ID: "chat-1"})
	for _, prompt := range []string{"I am Ada.", "Who am I?"} {
		run, err := support.Run(ctx, prompt)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(len(run.Messages), "messages:", run.Output)
	}
	// Output:
	// 2 messages: Hello, Ada.
	// 4 messages: You are Ada.
}

func ExampleWithAllEvents() {
	support, err := agent.New(agent.Config{Name: "support", Model: tooltest.Script(tooltest.Say("Hello."))})
	if err != nil {
		log.Fatal(err)
	}
	ctx, w := context.Background(), os.Stdout

	ctx = agent.WithAllEvents(ctx, func(event agent.Event) {
		if line, err := json.Marshal(event); err == nil {
			fmt.Fprintf(w, "data: %s\n\n", line)
		}
	})
	if _, err := support.Run(ctx, "Hi."); err != nil {
		log.Fatal(err)
	}
	// Output:
	// data: {"type":"text","agent":"support","step":1,"text":"Hello."}
	//
	// data: {"type":"usage","agent":"support","step":1,"usage":{"input_tokens":0,"cached_tokens":0,"output_tokens":0}}
}

func ExampleAgent_Tool() {
	clerk, err := agent.New(agent.Config{Name: "clerk", Model: tooltest.Script(tooltest.Say("Order 7 is lost."))})
	if err != nil {
		log.Fatal(err)
	}
	model := tooltest.Script(tooltest.CallTools(`clerk {"prompt": "Find order 7."}`), tooltest.Say("Sorry, it is lost."))
	support, err := agent.New(agent.Config{
		Name:  "support",
		Model: model,
		Tools: []*runtime.Tool{clerk.Tool("Looks up orders.")},
	})
	if err != nil {
		log.Fatal(err)
	}
	run, err := support.Run(context.Background(), "Where is order 7?")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(run.Messages[2].Outcomes[0].Text)
	fmt.Println(run.Output)
	// Output:
	// Order 7 is lost.
	// Sorry, it is lost.
}
