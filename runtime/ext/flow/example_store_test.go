package flow_test

import (
	"context"
	"fmt"
	"log"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow"
	"github.com/toolgen-dev/toolgen/runtime/store"
)

func ExampleNewEngine() {
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	refund, err := flow.New(ctx, flow.Definition{Name: "refund", Nodes: []flow.Node{flow.InputNode{Name: "check", Prompt: "Refund the order?"}}})
	if err != nil {
		log.Fatal(err)
	}
	st := store.InMemory(store.Config{MayDecide: store.NotRequester}) // or store.Open, on your database

	engine := flow.NewEngine(st)
	defer engine.Close()
	engine.Register(refund)
	go st.Serve(ctx)

	if _, err := engine.Run(runtime.WithScope(ctx, "ann"), refund, "order-7", nil); err != nil {
		log.Fatal(err)
	}
	requests, _, err := st.Requests(ctx, store.Query{AllScopes: true})
	if err != nil {
		log.Fatal(err)
	}
	work, err := st.Decide(ctx, runtime.Decision{ID: requests[0].ID, Approve: true, By: "bob"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(requests[0].Requester, requests[0].Call, work.Run, work.State)
	// Output: ann check order-7 done
}
