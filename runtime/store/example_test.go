package store_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/store"
)

func Example() {
	refund := runtime.NewTool(runtime.Tool{Name: "refund", Config: runtime.Config{Approval: new(true)}}, nil,
		func(ctx context.Context, _ json.RawMessage) (runtime.Result, error) {
			return runtime.TextResult("Refunded, on the word of " + runtime.ContextOf(ctx).ApprovedBy()), nil
		})
	st := store.InMemory(store.Config{MayDecide: store.NotRequester}) // or store.Open, with a *sql.DB
	set, err := runtime.NewToolset([]*runtime.Tool{refund}, st.Keep("shop"))
	if err != nil {
		log.Fatal(err)
	}
	ctx := context.Background()
	if _, err := set.Run(runtime.WithScope(ctx, "customer-42"), []runtime.Call{{Name: "refund"}}); err != nil {
		log.Fatal(err)
	}

	// Later, in any process:
	requests, _, err := st.Requests(ctx, store.Query{AllScopes: true})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(requests[0].Requester, "asks for", requests[0].Tool)
	work, err := st.Decide(ctx, runtime.Decision{ID: requests[0].ID, Approve: true, By: "the manager"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(work.Output)
	// Output:
	// customer-42 asks for refund
	// Refunded, on the word of the manager
}
