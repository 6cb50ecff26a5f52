package flow

import (
	"cmp"
	"errors"
	"strings"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow/internal/expression"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow/internal/shape"
)

// A question is the action of an [InputNode].
type question struct {
	prompt *expression.Template
	answer contract
}

func (i InputNode) compile(c *checker, n *node) action {
	c.flow.mayPause = true
	if i.ErrorHandler.MaxRetries != nil || i.ErrorHandler.RetryInterval != 0 {
		c.errorf(n.at+".error_handler", "a person's denial is not retried; to ask again, put the node in a loop")
	}
	q := question{c.template(n.at+".user_input", i.Prompt, n.place), c.object(n.at+".output_schema", i.OutputSchema)}
	if n.output = q.answer.shape; i.OutputSchema == nil {
		n.silent, n.output = true, shape.Of(shape.Boolean)
	}
	return q
}

func (q question) start(v *visit) {
	if len(v.step.Decisions) == 0 {
		q.ask(v)
		return
	}
	d, request := v.step.Decisions[0], v.step.Requests[0]
	if d.Deny && !d.Approve {
		v.denied = true
		v.fail(strings.TrimSuffix("the user denied the request: "+d.Reason, ": "))
		return
	}
	value, err := q.accept(d, v.machine.run.Version)
	if err != nil {
		request.Problem = err.Error()
		v.wait("", request)
		return
	}
	v.give(value, nil)
}

func (q question) ask(v *visit) {
	prompt, err := q.prompt.Render(v.variables(q.prompt.Uses))
	if err != nil {
		v.fail(err.Error())
		return
	}
	args, _ := expression.Encode(map[string]string{"prompt": cmp.Or(prompt, v.node.description)}) // strings always can be
	v.wait("", runtime.Request{ID: v.step.Path, Tool: v.node.name, Args: args, Approval: q.answer.raw == nil, InputSchema: q.answer.raw})
}

// accept returns the node's output for a decision, or says why it is no answer.
func (q question) accept(d runtime.Decision, version int) (any, error) {
	switch {
	case d.Deny:
		return nil, errors.New("it both denies and allows the request")
	case d.Args != nil || d.Result != nil || d.Failure != "":
		return nil, errors.New("the request takes no arguments, result or failure")
	case q.answer.raw == nil && d.Input != nil:
		return nil, errors.New("the request asks for approval, not for input")
	case q.answer.raw == nil:
		return true, nil
	case d.Input == nil:
		d.Input = []byte("{}")
	}
	if version > 1 {
		return q.answer.admit(d.Input, false)
	}
	// Temporal replays a run's answers, so a stored run of version 1 must judge them as it did: by the schema alone.
	if err := q.answer.schema.Validate(d.Input); err != nil {
		return nil, err
	}
	return q.answer.complete(d.Input)
}
