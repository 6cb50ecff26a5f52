package toolcli

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"strings"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/internal/jsontree"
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
	if r.Approval && !c.yes {
		if approved, err := c.approves(ctx); !approved {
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

func (c *caller) approves(ctx context.Context) (bool, error) {
	for {
		answer, err := c.person.ask(ctx, "Approve? [y/N]", false)
		switch strings.ToLower(strings.TrimSpace(answer)) {
		case "y", "yes":
			return true, nil
		case "", "n", "no":
			return false, err
		}
	}
}

// input asks for each property. An empty answer leaves an optional one out.
func (c *caller) input(ctx context.Context, schema shape) (json.RawMessage, error) {
	object := &jsontree.Value{Kind: jsontree.Object}
	for _, p := range schema.properties() {
		answer, err := c.person.ask(ctx, p.prompt(), p.holdsSecret(map[*jsontree.Value]bool{}))
		if err != nil {
			return nil, err
		}
		if answer != "" || p.required {
			object.Members = append(object.Members, jsontree.Member{Key: p.name, Value: p.read(answer)})
		}
	}
	return object.Append(nil), nil
}

func (p property) prompt() string {
	var notes, choices []string
	if about := firstSentence(p.description()); about != "" {
		notes = append(notes, strings.TrimSuffix(about, "."))
	}
	for _, value := range p.keyword("enum").List() {
		choices = append(choices, value.Text)
	}
	if choices != nil {
		notes = append(notes, strings.Join(choices, ", "))
	}
	var keys []string
	for _, member := range p.keyword("properties").Entries() {
		keys = append(keys, member.Key)
	}
	if keys != nil {
		notes = append(notes, "JSON with the keys "+strings.Join(keys, ", "))
	}
	if initial := p.keyword("default"); initial != nil && !p.isSecret() {
		notes = append(notes, "default "+initial.String())
	} else if !p.required {
		notes = append(notes, "optional")
	}
	if notes == nil {
		return p.name + ":"
	}
	return p.name + " (" + strings.Join(notes, "; ") + "):"
}

func (c *caller) result(ctx context.Context, tool *runtime.Tool) (*runtime.Result, error) {
	output, prompt := parseShape(tool.OutputSchema), "Result (JSON):"
	if output.is("string") {
		prompt = "Result:"
	}
	answer, err := c.person.ask(ctx, prompt, false)
	if answer == "" && !output.is("string") {
		answer = "null"
	}
	return &runtime.Result{JSON: output.readOne(answer).Append(nil)}, err
}
