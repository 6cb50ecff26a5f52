package flow

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"strings"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow/internal/driver"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow/internal/expression"
)

// A call is the action of a [ToolNode] or an [AgentNode]: it builds the input, and has the executor do the rest.
type call struct {
	inputs  *mapping
	message *expression.Template // an agent's
	callee  callee
}

// A callee is the part of a call that runs outside the machine.
type callee interface {
	// begin and resume return a result that has an output or requests, or else an error.
	begin(ctx context.Context, task driver.Task) (driver.Result, error)
	resume(ctx context.Context, task driver.Task) (driver.Result, error)
	// idempotent reports whether the callee is known to do no harm by running twice. So does repeatable, which may do I/O to find out.
	idempotent() bool
	repeatable(ctx context.Context) bool
	// describe returns the call as a person may see it, and accept checks an output that they supply for it.
	describe(task driver.Task) runtime.Call
	accept(output driver.JSON) error
	// asker returns the tool that makes a request itself, given what follows the step's path in its id, or nil.
	asker(rest, tool string) *runtime.Tool
}

func (c *checker) call(n *node, assignments []Assignment, input contract) *call {
	if h := n.handler; h.MaxRetries != nil && *h.MaxRetries < 0 || h.RetryInterval < 0 {
		c.errorf(n.at+".error_handler", "neither max_retries nor retry_interval can be negative")
	} else if h.MaxRetries == nil && h.RetryInterval > 0 {
		c.errorf(n.at+".error_handler.retry_interval", "it has no effect without max_retries")
	}
	inputs := c.mapping(n.at+".input_map", assignments, input, c.scope(n.place))
	inputs.forNode = true
	c.sources(n.at, n.name, inputs, c.offers(n.place), c.flow.filler != nil)
	return &call{inputs: inputs}
}

func (c *call) start(v *visit) {
	object, missing, err := c.inputs.build(v)
	switch {
	case err != nil:
		v.fail("input_map: " + err.Error())
		return
	case missing != nil && v.step.Filled == "" && v.machine.flow.filler != nil:
		c.fill(v, object, missing)
		return
	}
	filled, _ := decode(v.step.Filled).(map[string]any)
	maps.Copy(object, filled)
	task, err := c.task(v, object)
	if err != nil {
		v.fail(err.Error())
		return
	}
	c.attempt(v, task)
}

func (c *call) task(v *visit, input map[string]any) (task driver.Task, err error) {
	task = driver.Task{Paused: v.step.Paused, Decisions: v.step.Decisions}
	if task.Args, err = c.inputs.want.encode("input", input); err != nil || c.message == nil {
		return task, err
	}
	if task.Prompt, err = c.message.Render(v.variables(c.message.Uses)); len(input) > 0 {
		task.Prompt = strings.TrimSpace(fmt.Sprintf("%s\n\nInput:\n%s", task.Prompt, task.Args))
	}
	task.Args = ""
	return task, err
}

// paused returns the result of a call that waits. State is its batch or its agent's run.
func paused(state json.Marshaler, requests []runtime.Request) (driver.Result, error) {
	data, err := state.MarshalJSON()
	return driver.Result{Paused: driver.JSON(data), Requests: requests}, err
}

// reprefixed returns requests with another beginning to their ids.
func reprefixed(requests []runtime.Request, old, prefix string) []runtime.Request {
	for i := range requests {
		requests[i].ID = prefix + strings.TrimPrefix(requests[i].ID, old)
	}
	return requests
}

// addressed is [reprefixed] for decisions, and leaves those given as they are.
func addressed(decisions []runtime.Decision, old, prefix string) (copies []runtime.Decision) {
	for _, d := range decisions {
		d.ID = prefix + strings.TrimPrefix(d.ID, old)
		copies = append(copies, d)
	}
	return copies
}
