package flowyaml

//go:generate toolgen

import (
	"encoding/json"
	"errors"
	"strings"
	"time"
)

// A workflow of tools and agents that survives a restart. It is also a tool.
//
// Its schemas are JSON Schema. A keyword that neither JSON Schema nor OpenAPI has is a mistake, unless it begins with `x-`.
//
//toolgen:type
type flowSpec struct {
	// The name of the flow, and of its tool.
	Name string `json:"name"`
	// What a model reads when the flow is offered as a tool.
	Description string `json:"description,omitempty"`
	// The schema of the input, which is an object. Default: no input.
	//
	// A key that the schema does not list is refused, at any depth. To accept other keys, add `additionalProperties` or
	// `patternProperties`, or list no properties.
	InputSchema map[string]any `json:"input_schema,omitempty"`
	// The schema of the output. A property that `output_map` leaves out comes from the nearest node that has one of that
	// name, or else from the input.
	OutputSchema map[string]any `json:"output_schema,omitempty"`
	// The steps. Without `edges`, they run in this order, except that a node named in a `to` runs only when the flow is sent there.
	Nodes []any `json:"nodes"`
	// The order of the nodes. Each is an edge, or a list of nodes that run one after another, such as `[start, a, b, end]`.
	// Default: the order of `nodes`.
	Edges []any `json:"edges,omitempty"`
	// Builds the output. Default: the output of the last node that gave data, unless `output_schema` lists properties.
	OutputMap any `json:"output_map,omitempty"`
	// Tools to call when something happens in a run.
	Callbacks []any `json:"callbacks,omitempty"`
	// A model that fills in a node's required inputs if they have no other source. The file's model is never used for this.
	//
	// It reads the flow's input, with secrets masked, and the ten nearest outputs, each cut to 8,000 characters.
	Model any `json:"model,omitempty"`
}

// One step of a flow. It has exactly one of `tool`, `agent`, `branch`, `foreach`, `loop`, `timer` and `user_input`.
//
//toolgen:type
type nodeSpec struct {
	// A name that is unique in the flow. Default: that of its tool or agent.
	Name string `json:"name,omitempty"`
	// A label for progress lines and graphs.
	DisplayName string `json:"display_name,omitempty"`
	// A note on what the node is for.
	Description string `json:"description,omitempty"`

	// Calls the tool or the flow of this name, under the tool's own policies.
	Tool string `json:"tool,omitempty"`
	// Has the agent of this name answer `message`, in a new conversation.
	Agent string `json:"agent,omitempty"`
	// Goes to the first of these cases that is true. If none is, the flow continues with the next node, or along the
	// branch's other edges.
	Branch []caseSpec `json:"branch,omitempty"`
	// Runs `nodes` for each item of the list that this expression gives. Nil counts as an empty list.
	ForEach string `json:"foreach,omitempty"`
	// Repeats `nodes` at most this many times. Reaching the limit is not a failure.
	Loop int `json:"loop,omitempty"`
	// Waits this long. The time also counts while no process is running the flow.
	Timer time.Duration `json:"timer,omitempty"`
	// Asks a person this question, which may have expressions between `{{` and `}}`. Without an `output_schema`, it asks
	// for approval. A denial fails the node.
	UserInput string `json:"user_input,omitempty"`

	// For `agent`: the message, which may have expressions between `{{` and `}}`. The node's input follows it as JSON.
	Message string `json:"message,omitempty"`
	// For `tool` and `agent`: the schema of the input. Default: the tool's.
	InputSchema map[string]any `json:"input_schema,omitempty"`
	// For `tool`, `agent` and `user_input`: the schema of the output. Unless it is a string's, a tool's text result that
	// holds JSON is read as that JSON. Default: the tool's.
	OutputSchema map[string]any `json:"output_schema,omitempty"`
	// For `tool` and `agent`: builds the input. Default: inputs are found by name.
	InputMap any `json:"input_map,omitempty"`
	// For `tool`, `agent` and `user_input`: what happens if the node fails. Default: the run fails.
	ErrorHandler handlerSpec `json:"error_handler,omitzero"`
	// For `tool`: gives the result even after a bad exit code, a bad HTTP status or a lock that was not acquired.
	// Default: `false`.
	AnyStatus bool `json:"any_status,omitempty"`

	// For `foreach`: how many items may run at once. Default: 1.
	//
	//toolgen:field min=1
	Parallel int `json:"parallel,omitempty"`
	// For `loop`: an expression that is checked after each pass, and ends the loop if it is true.
	Until string `json:"until,omitempty"`
	// For `foreach` and `loop`: the nodes to repeat.
	Nodes []any `json:"nodes,omitempty"`
	// For `foreach` and `loop`: the order of their nodes, written as for a flow.
	Edges []any `json:"edges,omitempty"`
	// For `foreach` and `loop`: builds the output of one pass. Default: the output of the last node that gave data.
	OutputMap any `json:"output_map,omitempty"`
}

type caseSpec struct {
	// An expression. The last case may leave it out, and is then always taken.
	When string `json:"when,omitempty"`
	// The node to go to, or `end`.
	To string `json:"to"`
}

type handlerSpec struct {
	// Text to put before the cause of the error.
	ErrorMessage string `json:"error_message,omitempty"`
	// How many times to try again. Default: the tool's own retries.
	//
	// Denials, bad arguments, panics and permanent errors are never retried, and neither is a call that may have taken effect.
	// One approval covers all of a call's retries. A program's exit code is retried, so set this only for a program that can
	// start over after it has failed.
	//
	//toolgen:field min=0
	MaxRetries *int `json:"max_retries"`
	// The wait before each retry, in milliseconds or as a duration such as `5s`. It survives a restart.
	RetryInterval wait `json:"retry_interval,omitzero"`
	// The node to continue at, or `end`, instead of following the node's other edges. The cause is in `flow.NODE.error`.
	To string `json:"to,omitempty"`
}

//toolgen:schema {"type":["integer","string"]}
type wait struct{ length time.Duration }

func (w *wait) UnmarshalJSON(data []byte) (err error) {
	text := strings.Trim(string(data), `"`) // a variable gives text
	if strings.Trim(text, "0123456789") == "" {
		text += "ms"
	}
	if w.length, err = time.ParseDuration(text); err != nil || w.length < 0 {
		return errors.New("write milliseconds, or a duration such as 5s")
	}
	return nil
}

// Makes one node wait for another. A node waits until every node with an edge to it has ended or been skipped. It then
// runs if at least one of those edges was taken, and is skipped otherwise. The `to` of a case or an error handler is an
// edge already, and need not be listed.
//
//toolgen:type
type edgeSpec struct {
	// The node to wait for, or `start`.
	From string `json:"from"`
	// The node that waits, or `end`.
	To string `json:"to"`
}

// Gives a value to one property in an `input_map` or an `output_map`. Each of those is a mapping from property names to
// assignments, or a list of assignments that each have a `target`. A name with dots, such as `options.tags`, sets a property
// inside an object.
//
// In a mapping, `city: flow.input.town` is short for `city: {expression: flow.input.town}`. A bare number, `true` or
// `false` is a constant. Text inside an expression needs quotes of its own, as in `title: '"Weather in " + flow.input.town'`.
//
//toolgen:type
type assignmentSpec struct {
	// The property, if the assignment is in a list.
	Target string `json:"target,omitempty"`
	// A constant, which is passed on as it is written.
	//
	// Text that looks like a number, a boolean or arithmetic needs this form with quotes, as in `{value: "555-1234"}`. Loading
	// reports a value that would otherwise change, such as `2026-01-02`, `"1.50"` or `01067`.
	Value json.RawMessage `json:"value,omitempty"`
	// Takes the property of the same name from this node's output, or from `input`. With a list, the first that has it counts.
	//
	// Inside a loop, the loop's name stands for its last output. Inside a foreach, the foreach's name stands for the item.
	From sources `json:"from,omitzero"`
	// An expression, which can read `flow.input`, `flow.NODE.output`, `item` and `index`. Write a node's name that has a
	// hyphen as `flow["my-node"]`.
	Expression string `json:"expression,omitempty"`
	// The value to use if the expression gives nil, or indexes past the end of a list. Without it, nil leaves the property out.
	Default json.RawMessage `json:"default,omitempty"`
}

//toolgen:schema {"type":["string","array"],"items":{"type":"string"},"minItems":1}
type sources struct{ names []string }

func (s *sources) UnmarshalJSON(data []byte) error {
	var one string
	if json.Unmarshal(data, &one) == nil {
		s.names = []string{one}
	} else if json.Unmarshal(data, &s.names) != nil || len(s.names) == 0 {
		return errors.New("write the name of a node, or input, or a list of those")
	}
	return nil
}

// Calls a tool in the background when something happens in a run. The run never waits for it, and does not fail if it
// fails. A failure is logged, and a crash loses the events that have not been sent.
//
// An event has the fields `event`, `flow`, `run_id`, `node`, `message` and `input`, and where they apply `output` and `request_ids`.
//
//toolgen:type
type callbackSpec struct {
	// The name of a tool or a flow that never pauses.
	Tool string `json:"tool"`
	// When to call it. `task_wait` means that a node paused, `task_error` that an attempt failed, and `task_message` that
	// a tool reported progress.
	//
	//toolgen:field enum=flow_start,flow_end,flow_error,flow_abort,task_wait,task_error,task_message
	Events []string `json:"events"`
	// Builds the tool's input, and can read `event`, as in `text: event.message`. Default: inputs are found by name, in the
	// event and then in the flow's input.
	InputMap any `json:"input_map,omitempty"`
}
