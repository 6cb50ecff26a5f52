// Digest is a flow that asks an agent a question, waits for approval, and emails the answer to a list.
// Its model follows a script, and its mail goes to a server on this machine, such as Mailpit.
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
	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/email"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow"
	"github.com/toolgen-dev/toolgen/runtime/tooltest"
)

func main() {
	dir := flag.String("state", ".digest", "the folder for runs")
	port := flag.Int("port", 1025, "the mail server's port")
	flag.Parse()
	if err := command(context.Background(), *dir, *port, flag.Args(), os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func command(ctx context.Context, dir string, port int, args []string, out io.Writer) error {
	digest, err := setUp(ctx, port)
	if err != nil {
		return err
	}
	engine, err := flow.Open(ctx, dir)
	if err != nil {
		return err
	}
	defer engine.Close()

	var run *flow.Run
	switch {
	case len(args) == 3 && args[0] == "ask":
		run, err = engine.Run(ctx, digest, args[1], []byte(args[2]))
	case len(args) == 2 && args[0] == "approve":
		run, err = engine.Resume(ctx, digest, args[1], runtime.Approve("review"))
	default:
		err = errors.New("usage: digest ask ID JSON, or digest approve ID")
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

func setUp(ctx context.Context, port int) (*flow.Flow, error) {
	model := tooltest.Script(tooltest.CallTools(`final_answer {"subject": "This week", "body": "Flows have shipped."}`))
	writer, err := agent.New(agent.Config{Name: "writer", Instructions: "Answer as a short email.", Model: model})
	if err != nil {
		return nil, err
	}
	mailer, err := email.New(email.Config{Host: "127.0.0.1", Port: port, FromAddr: "digest@example.com", StartTLS: new(false)})
	if err != nil {
		return nil, err
	}
	return newDigest(ctx, writer, mailer)
}
