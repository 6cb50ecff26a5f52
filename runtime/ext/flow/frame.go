package flow

import (
	"fmt"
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

// A view is what can be seen in a frame when a node begins, or the frame ends. It is a [source].
type view struct {
	*frame
	next *node
}

func (f *frame) atEnd() view { return view{f, f.graph.finish} }

func (v view) outward(yield func(view) bool) {
	for yield(v) && v.outer != nil {
		v = view{v.outer, v.graph.owner}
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
		if n := around.graph.named[name]; n != nil {
			state := around.state(n)
			return map[string]any{"output": state.output, "error": state.failure}
		}
	}
	return v.input // the checks let no other name through
}

func (v view) offers(yield func(origin, any) bool) {
	for around := range v.outward {
		for n := range (place{around.graph, around.next}).earlier {
			if state := around.state(n); n.gives() && state.done && !yield(origin{node: n}, state.output) {
				return
			}
		}
		if around.item != nil && !yield(origin{about: "the current value of " + around.graph.owner.name}, around.item) {
			return
		}
	}
	yield(flowInput, v.input)
}

// output returns what a frame that has ended gives.
func (f *frame) output() (any, error) {
	if f.graph.outputs != nil {
		object, _, err := f.graph.outputs.build(f.atEnd())
		if err != nil {
			return nil, fmt.Errorf("output_map: %w", err)
		}
		return object, nil
	}
	for n := range f.graph.end().earlier {
		if state := f.state(n); n.gives() && state.done {
			return state.output, nil
		}
	}
	return nil, nil
}
