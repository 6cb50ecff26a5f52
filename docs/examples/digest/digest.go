package main

import (
	"context"
	"fmt"
	"io"

	"github.com/toolgen-dev/toolgen/runtime/agent"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow"
)

//go:generate go tool toolgen

// Question is what to find out, and for whom.
//
//toolgen:type
type Question struct {
	//toolgen:field minlen=1
	Question string `json:"question"`
	//toolgen:field minlen=1
	Readers []string `json:"readers"`
}

// Answer is the text of an email.
//
//toolgen:type
type Answer struct {
	Subject string `json:"subject"`
	Body    string `json:"body"`
}

// Mailer stands in for a mail service.
type Mailer struct{ out io.Writer }

// Send sends an email.
//
//toolgen:tool
func (m Mailer) Send(to, subject, body string) error {
	_, err := fmt.Fprintf(m.out, "To %s, %q: %s\n", to, subject, body)
	return err
}

func newDigest(ctx context.Context, writer *agent.Agent, mailer Mailer) (*flow.Flow, error) {
	return flow.New(ctx, flow.Definition{
		Name:        "digest",
		InputSchema: QuestionSchema(),
		Nodes: []flow.Node{
			flow.AgentNode{Name: "answer", Agent: writer, Message: "{{ flow.input.question }}", OutputSchema: AnswerSchema()},
			flow.InputNode{Name: "review", Prompt: "Send this? {{ flow.answer.output.body }}"},
			flow.ForEachNode{Name: "mail", Items: "flow.input.readers", Body: flow.Body{Nodes: []flow.Node{
				flow.ToolNode{Tool: mailer.SendTool(), InputMap: []flow.Assignment{{Target: "to", Expression: "item"}}},
			}}},
		},
		OutputMap: []flow.Assignment{{Target: "sent", Expression: "len(flow.mail.output)"}},
	})
}
