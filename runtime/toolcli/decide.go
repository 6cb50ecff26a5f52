package toolcli

import (
	"context"
	"encoding/json"
	"errors"
	"io"

	"github.com/toolgen-dev/toolgen/runtime"
)

// Ask returns the approver of [Call], for a program's other commands. It shows a request on stderr, with the secrets of
// set's tools masked, and reads the answer from stdin if that is a terminal. Otherwise the call stays paused.
// With yes, approvals are given without asking.
func Ask(set *runtime.Toolset, yes bool, stdin io.Reader, stderr io.Writer) runtime.Approver {
	c := &caller{set: set, yes: yes, person: newTerminal(stdin, stderr)}
	return c.decide
}

// decide is the call's approver. An empty decision leaves the call paused.
func (c *caller) decide(ctx context.Context, r runtime.Request) (runtime.Decision, error) {
	decision, err := c.answer(ctx, r)
	decision.By = runtime.CallerOf(AsUser(ctx)).Subject
	return decision, err
}

func (c *caller) answer(ctx context.Context, r runtime.Request) (runtime.Decision, error) {
	if c.yes && !r.External && r.InputSchema == nil {
		return runtime.Approve(r.ID), nil
	}
	if c.person == nil {
		return runtime.Decision{}, nil
	}
	decision, err := c.interview(ctx, r)
	if errors.Is(err, io.EOF) {
		return runtime.Decision{}, nil
	}
	return decision, err
}

func (c *caller) interview(ctx context.Context, r runtime.Request) (decision runtime.Decision, err error) {
	// The request may come from a tool inside the one that was called, which the toolset does not know.
	tool, _ := c.set.Lookup(ctx, r.Tool)
	if tool == nil {
		tool = &runtime.Tool{}
	}
	if r.Problem != "" {
		c.person.say(r.Problem)
	}
	c.person.say(r.Tool + " " + string(tool.Mask(r.Args)))
	if question := parseShape(r.InputSchema); question.keyword("x-elicitation") != nil { // it may have no fields, and may be declined
		c.person.say("The server asks: " + question.description())
		if accepted, err := c.person.confirm(ctx, "Go on?"); !accepted {
			return runtime.Deny(r.ID, ""), err
		}
	}
	if r.Approval && !c.yes {
		if approved, err := c.person.confirm(ctx, "Approve?"); !approved {
			return runtime.Deny(r.ID, ""), err
		}
	}
	decision.Approve = r.Approval
	switch {
	case r.External:
		decision.Result, err = c.result(ctx, tool)
	case r.InputSchema != nil:
		decision.Input, err = c.input(ctx, parseShape(r.InputSchema))
	}
	return decision, err
}

// input asks for each property. An empty answer leaves an optional one out.
func (c *caller) input(ctx context.Context, schema shape) (json.RawMessage, error) {
	object, err := c.person.fillObject(ctx, property{shape: schema, required: true})
	if err != nil {
		return nil, err
	}
	return object.Append(nil), nil
}

func (c *caller) result(ctx context.Context, tool *runtime.Tool) (*runtime.Result, error) {
	value, err := c.person.fill(ctx, property{parseShape(tool.OutputSchema), "result", true})
	if err != nil {
		return nil, err
	}
	return &runtime.Result{JSON: value.Append(nil)}, nil
}
