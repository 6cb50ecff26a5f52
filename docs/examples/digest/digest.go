package main

import (
	"context"
	"time"

	"github.com/toolgen-dev/toolgen/runtime/agent"
	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/email"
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

func newDigest(ctx context.Context, writer *agent.Agent, mailer *email.Client) (*flow.Flow, error) {
	send := flow.ToolNode{
		Tool:         mailer.SendEmailTool(),
		InputMap:     []flow.Assignment{{Target: "to", Expression: "item"}}, // subject and body come by name
		ErrorHandler: flow.ErrorHandler{MaxRetries: new(3), RetryInterval: time.Minute},
	}
	return flow.New(ctx, flow.Definition{
		Name:        "digest",
		Description: "Answers a question and, once that is approved, emails the answer.",
		InputSchema: QuestionSchema(),
		Nodes: []flow.Node{
			flow.AgentNode{Name: "answer", Agent: writer, Message: "{{ flow.input.question }}", OutputSchema: AnswerSchema()},
			flow.InputNode{Name: "review", Prompt: "Send this?\n{{ flow.answer.output.body }}"},
			flow.ForEachNode{Name: "mail", Items: "flow.input.readers", Parallel: 4, Body: flow.Body{Nodes: []flow.Node{send}}},
		},
		OutputMap: []flow.Assignment{{Target: "sent", Expression: "len(flow.mail.output)"}},
	})
}
