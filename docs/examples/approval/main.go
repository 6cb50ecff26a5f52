// Approval pauses a model's turn in one process and resumes it in another.
//
//	approval start
//	approval approve ID
//	approval deny ID REASON
//
// It keeps the paused batch, the claims and the shop's ledger in the current folder.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/toolgen-dev/toolgen/runtime"
)

// turn stands for the calls that a model made.
var turn = []runtime.Call{
	{ID: "call_1", Name: "order_status", Args: []byte(`{"order":7}`)},
	{ID: "call_2", Name: "refund", Args: []byte(`{"order":6,"euros":5}`)},
	{ID: "call_3", Name: "refund", Args: []byte(`{"order":7,"euros":120}`)},
}

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(args []string) error {
	shop := &Shop{Ledger: "ledger.txt"}
	set, err := runtime.NewToolset(shop.Tools(),
		runtime.Claims(runtime.DirClaims("claims")),
		runtime.PauseLifetime(72*time.Hour),
	)
	if err != nil {
		return err
	}
	defer set.Close()
	ctx := runtime.WithScope(context.Background(), "customer-42")

	switch {
	case len(args) == 1 && args[0] == "start":
		return start(ctx, set)
	case len(args) == 2 && args[0] == "approve":
		return resume(ctx, set, runtime.Approve(args[1]))
	case len(args) == 3 && args[0] == "deny":
		return resume(ctx, set, runtime.Deny(args[1], args[2]))
	}
	return errors.New("usage: approval start | approve ID | deny ID REASON")
}

func start(ctx context.Context, set *runtime.Toolset) error {
	batch, err := set.Run(ctx, turn)
	if err != nil {
		return err
	}
	return settle(batch)
}

func resume(ctx context.Context, set *runtime.Toolset, decision runtime.Decision) error {
	data, err := os.ReadFile("batch.json")
	if err != nil {
		return err
	}
	var paused runtime.Batch
	if err := paused.UnmarshalJSON(data); err != nil {
		return err
	}
	batch, err := set.Resume(ctx, &paused, decision)
	if err != nil {
		return err
	}
	return settle(batch)
}

// settle prints what the model would read next, or stores the batch if it still waits.
func settle(batch *runtime.Batch) error {
	if !batch.Paused() {
		for _, outcome := range batch.Outcomes() {
			fmt.Printf("%s: %s\n", outcome.Call.ID, outcome.Text)
		}
		return nil
	}
	for _, request := range batch.Requests() {
		fmt.Printf("%s waits for approval: %s %s\n", request.ID, request.Tool, request.Args)
	}
	data, err := json.Marshal(batch)
	if err != nil {
		return err
	}
	return os.WriteFile("batch.json", data, 0o600)
}
