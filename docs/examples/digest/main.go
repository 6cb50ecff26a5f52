// Digest is a flow that asks an agent a question, waits for approval, and emails the answer to a list.
// Its model follows a script, and it prints each email instead of sending it.
//
//	digest ask ID '{"question": "What is new?", "readers": ["a@example.com"]}'
//	digest approve ID
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/agent"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow"
	"github.com/toolgen-dev/toolgen/runtime/tooltest"
)

var errUsage = errors.New("usage: digest ask ID JSON, or digest approve ID")

func main() {
	dir := flag.String("state", ".digest", "the folder for runs")
	flag.Parse()
	if err := command(context.Background(), *dir, flag.Args(), os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func command(ctx context.Context, dir string, args []string, out io.Writer) error {
	if len(args) < 2 {
		return errUsage
	}
	model := tooltest.Script(tooltest.CallTools(`final_answer {"subject": "This week", "body": "Flows have shipped."}`))
	writer, err := agent.New(agent.Config{Name: "writer", Instructions: "Answer as a short email.", Model: model})
	if err != nil {
		return err
	}
	digest, err := newDigest(ctx, writer, Mailer{out})
	if err != nil {
		return err
	}
	engine, err := flow.Open(ctx, dir)
	if err != nil {
		return err
	}
	defer engine.Close()

	var run *flow.Run
	switch verb, id := args[0], args[1]; {
	case len(args) == 3 && verb == "ask":
		run, err = engine.Run(ctx, digest, id, []byte(args[2]))
	case len(args) == 2 && verb == "approve":
		run, err = engine.Resume(ctx, digest, id, runtime.Approve("review"))
	default:
		err = errUsage
	}
	if err != nil {
		return err
	}
	if run.State == flow.Paused {
		fmt.Fprintf(out, "paused: %s\n", run.Requests[0].Args)
	} else {
		fmt.Fprintf(out, "done: %s\n", run.Output)
	}
	return nil
}
