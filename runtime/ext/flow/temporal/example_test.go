package temporal_test

import (
	"context"
	"log"
	"time"

	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/worker"

	"github.com/toolgen-dev/toolgen/runtime/ext/flow"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow/temporal"
)

func Example() {
	ctx := context.Background()
	f, err := flow.New(ctx, flow.Definition{Name: "nap", Nodes: []flow.Node{flow.TimerNode{Name: "hour", Duration: time.Hour}}})
	if err != nil {
		log.Fatal(err)
	}
	c, err := client.Dial(client.Options{HostPort: "localhost:7233"})
	if err != nil {
		log.Fatal(err)
	}
	defer c.Close()

	go func() { log.Print(temporal.Serve(ctx, c, "flows", worker.Options{}, f)) }() // in this process or another
	run, err := temporal.NewEngine(c, "flows").Run(ctx, f, "nap-1", nil)
	log.Print(run, err)
}
