package flow

import (
	"context"
	"encoding/json"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/agent"
)

// A Definition describes a flow. Name and Nodes are required.
type Definition struct {
	Name, Description string

	// InputSchema describes an object. Without it, the flow takes no input.
	//
	// The input is converted and checked as a tool's arguments are, before a run exists. A key that the schema does not
	// list is refused, at any depth, unless it has additionalProperties or patternProperties, or lists no properties.
	InputSchema  json.RawMessage
	OutputSchema json.RawMessage

	// Without Edges, nodes run in the order listed. A node that a [Case] or an [ErrorHandler] names in To is a detour,
	// which runs only when the flow is sent there. The flow then continues at the next node that is not a detour.
	Nodes []Node
	Edges []Edge
	// OutputMap builds the output. A property of OutputSchema that it leaves out comes from the nearest node that has
	// one of that name, or else from the input.
	//
	// With no OutputMap and no such properties, the output is that of the last node that gave data. Branches, timers
	// and approvals give none.
	OutputMap []Assignment

	Callbacks []Callback

	// Tools finds the tools that are given by name. A [*runtime.Toolset] will do.
	Tools interface {
		Lookup(ctx context.Context, name string) (*runtime.Tool, error)
	}
	// Model, if set, fills in a node's required inputs that have no other source. It reads the flow's input, with
	// secrets masked, and the ten nearest outputs, each cut to 8,000 characters.
	Model agent.Model
}

// Start and End stand for the two ends of a flow, or of a [Body], in an [Edge].
const (
	Start = "start"
	End   = "end"
)

// An Edge makes one node wait for another.
//
// A node waits until every node with an edge to it has ended or been skipped. It then runs if at least one of those edges
// was taken, and is skipped otherwise. Nodes that do not wait for each other run at the same time. The flow ends when
// every node has ended or been skipped.
//
// A [Case] and an [ErrorHandler] add their own edges, which need not be listed.
type Edge struct{ From, To string }

// Sequence returns the edges that lead through the named nodes in order.
func Sequence(names ...string) []Edge {
	var edges []Edge
	for i := 1; i < len(names); i++ {
		edges = append(edges, Edge{names[i-1], names[i]})
	}
	return edges
}

// An Assignment gives a value to one property of a node's input, or of an output.
//
// An input that has no assignment is found by its name. An optional one comes only from the flow's input, and only if
// the flow's InputSchema lists it. A required one can also come from an earlier node's output, a foreach's item or a
// loop's last output.
//
// If the schemas of two sources list a required input, [New] asks which is meant. If outputs with no schema turn out to
// disagree on it, the node fails. From settles both cases.
type Assignment struct {
	// Target names the property, or with dots one inside it.
	Target string
	// Value is a constant, which is passed on as its JSON. It excludes the fields below.
	Value any
	// From takes the property of the same name from the first of these that has it: the output of an earlier node,
	// the item or last output of a node around this one, or "input". It excludes Expression.
	// With no Default, it can be added or changed while a run is paused.
	From []string
	// Expression computes the value. The package's comment lists the names that it can use.
	Expression string
	// Default is used if the expression is empty, gives nil or indexes past the end of a list.
	// Without a Default, nil leaves the property out.
	Default any
}

// A Callback calls a tool in the background when something happens in a run. The run never waits for it, and does not
// fail if it fails.
//
// An event has the fields event, flow, run_id, node, message and input, and where they apply output and request_ids.
// The tool's inputs are taken by name from these, and then from the flow's input. An object named body, as an OpenAPI
// operation has, gets the fields that it lists, or all of them if it lists none.
//
// Each callback gets its events in order, from a queue in memory, so a crash loses those that wait. A call that fails,
// or an event that finds the queue full, is logged with log/slog.
//
// [New] refuses a tool or flow that may pause, at any depth. For an agent that is called as a tool, it cannot tell this
// of MCP servers that the agent has not opened. Such a callback fails if it pauses.
type Callback struct {
	// One of Tool and ToolName is required.
	Tool     *runtime.Tool
	ToolName string
	Events   []Event
	// InputMap can name event.
	InputMap []Assignment
}

// An Event is something that happens in a run.
type Event string

// The events of a [Callback].
const (
	FlowStart   Event = "flow_start"
	FlowEnd     Event = "flow_end" // with its output
	FlowError   Event = "flow_error"
	FlowAbort   Event = "flow_abort"
	TaskWait    Event = "task_wait"    // a node waits for a decision
	TaskError   Event = "task_error"   // a node's attempt has failed
	TaskMessage Event = "task_message" // a node's tool has reported progress
)
