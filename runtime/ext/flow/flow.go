package flow

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"

	"github.com/toolgen-dev/toolgen/runtime/agent"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow/internal/expression"
)

// A Flow is a definition that has been checked. It never changes, and is safe for concurrent use.
type Flow struct {
	name, description string
	digest            string
	input, output     contract

	root      *graph
	nodes     map[string]*node // those in bodies too
	listeners map[Event][]*listener
	filler    *agent.Agent // nil without a model
	mayPause  bool
}

const noInput = `{"type":"object","properties":{},"additionalProperties":false}`

var flowName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_-]{0,63}$`)

// New checks a definition. It lists the tools of its agents and looks up those given by name, but calls none.
//
// It finds unknown names, cycles, nodes that can never run, required inputs with no source or with several, and types that
// cannot fit. It also finds an expression that reads a node which has not run by then, or a property that a schema does
// not list. A value that has no schema is checked during the run.
//
// The error has a line for every mistake, which begins with its path as a YAML file would spell it,
// such as nodes[2].input_map.city.
func New(ctx context.Context, d Definition) (*Flow, error) {
	f := &Flow{name: d.Name, description: d.Description, nodes: map[string]*node{}, listeners: map[Event][]*listener{}}
	c := &checker{ctx: ctx, flow: f, definition: d}
	if !flowName.MatchString(d.Name) {
		c.errorf("name", "want up to 64 letters, digits, _ and -, the first a letter or _, got %q", d.Name)
	}
	input := d.InputSchema
	if input == nil {
		input = json.RawMessage(noInput)
	}
	f.input, f.output = c.object("input_schema", input), c.contract("output_schema", d.OutputSchema)
	if d.Model != nil {
		var err error
		f.filler, err = agent.New(agent.Config{Name: d.Name, Instructions: fillInstructions, Model: d.Model})
		c.report("model", err)
	}
	f.root = c.declare("", nil, Body{d.Nodes, d.Edges, d.OutputMap})
	c.compile(f.root, f.output)
	c.ambiguities(f.root)
	for i, callback := range d.Callbacks {
		c.callback(fmt.Sprintf("callbacks[%d]", i), callback)
	}
	if err := errors.Join(c.mistakes...); err != nil {
		return nil, err
	}
	f.digest = d.digest()
	return f, nil
}

// Name returns the flow's name.
func (f *Flow) Name() string { return f.name }

// admit takes input as a tool takes arguments, and returns it with its defaults, in the one form that equal inputs share.
func (f *Flow) admit(input []byte, strict bool) (json.RawMessage, error) {
	object, err := f.input.admit(input, strict)
	if err != nil {
		return nil, err
	}
	return expression.Encode(object)
}
