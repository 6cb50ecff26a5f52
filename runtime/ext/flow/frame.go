package flow

import (
	"fmt"
	"slices"
)

// A frame is one run through a graph: the flow's own, or a body's for one item or pass.
type frame struct {
	graph  *graph
	input  any    // the flow's
	outer  *frame // that of the graph's owner
	prefix string // of its steps' paths
	index  int
	item   any // of a foreach, or a loop's last output

	states map[*node]*nodeState
	left   int // the nodes that have not ended
	then   func(*frame)
}

type nodeState struct {
	arrived int  // the edges to it whose nodes have ended
	entered bool // one of those was taken
	done    bool
	output  any
	failure any // a string, or nil
}

func (f *frame) state(n *node) *nodeState {
	if f.states[n] == nil {
		f.states[n] = &nodeState{}
	}
	return f.states[n]
}

// A view is what can be seen from a place in a frame. It is a [source].
type view struct {
	*frame
	earlier []*node
}

func (f *frame) atEnd() view { return view{f, f.graph.end().earlier} }

func (v view) outward(yield func(view) bool) {
	for yield(v) && v.outer != nil {
		v = view{v.outer, v.graph.owner.earlier}
	}
}

func (v view) variables(uses []string) map[string]any {
	flow := make(map[string]any, len(uses))
	for _, name := range uses {
		flow[name] = v.lookup(name)
	}
	variables := map[string]any{"flow": flow, "index": v.index}
	for around := range v.outward {
		if owner := around.graph.owner; owner != nil && owner.kind == "foreach" {
			variables["item"] = around.item
			break
		}
	}
	return variables
}

// lookup returns flow.<name>.
func (v view) lookup(name string) any {
	for around := range v.outward {
		switch owner := around.graph.owner; {
		case owner != nil && owner.name == name && owner.kind == "foreach":
			return map[string]any{"item": around.item, "index": around.index}
		case owner != nil && owner.name == name:
			return map[string]any{"output": around.item, "index": around.index}
		}
		if i := slices.IndexFunc(around.earlier, func(n *node) bool { return n.name == name }); i >= 0 {
			state := around.state(around.earlier[i])
			return map[string]any{"output": state.output, "error": state.failure}
		}
	}
	return v.input // the checks let no other name through
}

func (v view) offers(yield func(name string, value any) bool) {
	for around := range v.outward {
		for _, n := range around.earlier {
			if state := around.state(n); n.gives() && state.done && !yield("flow."+n.name+".output", state.output) {
				return
			}
		}
		if around.item != nil && !yield("the current value of "+around.graph.owner.name, around.item) {
			return
		}
	}
	yield(flowInput, v.input)
}

const flowInput = "flow.input"

// output returns what a frame that has ended gives.
func (f *frame) output() (any, error) {
	end := f.atEnd()
	if f.graph.outputs != nil {
		object, _, err := f.graph.outputs.build(end)
		if err != nil {
			return nil, fmt.Errorf("output_map: %w", err)
		}
		return object, nil
	}
	for _, n := range end.earlier {
		if state := f.state(n); n.gives() && state.done {
			return state.output, nil
		}
	}
	return nil, nil
}
