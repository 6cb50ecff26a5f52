package flowyaml

//go:generate toolgen

import (
	"encoding/json"
	"errors"
	"strings"
	"time"
)

// Tools and agents, chained into a workflow that outlives the process. It is a tool too.
//
//toolgen:type
type flowSpec struct {
	Name         string         `json:"name"`
	Description  string         `json:"description,omitempty"`   // What a model reads of the flow as a tool.
	InputSchema  map[string]any `json:"input_schema,omitempty"`  // The JSON Schema of an object. Without it, the flow takes no input.
	OutputSchema map[string]any `json:"output_schema,omitempty"` // A JSON Schema.
	Nodes        []any          `json:"nodes"`                   // They run in this order, unless there are edges.
	Edges        []any          `json:"edges,omitempty"`
	OutputMap    any            `json:"output_map,omitempty"`
	Callbacks    []any          `json:"callbacks,omitempty"`
	Model        any            `json:"model,omitempty"`
}

// One step. It has one of tool, agent, branch, foreach, loop, timer and user_input.
//
//toolgen:type
type nodeSpec struct {
	Name        string `json:"name,omitempty"`         // Unique in the flow. By default, that of its tool or agent.
	DisplayName string `json:"display_name,omitempty"` // Stands for it in progress and graphs.
	Description string `json:"description,omitempty"`

	Tool      string        `json:"tool,omitempty"`       // The name of a tool, or of another flow.
	Agent     string        `json:"agent,omitempty"`      // The name of an agent.
	Branch    []caseSpec    `json:"branch,omitempty"`     // The first case that holds is taken.
	ForEach   string        `json:"foreach,omitempty"`    // An expression that gives a list. The nodes run for each item.
	Loop      int           `json:"loop,omitempty"`       // How often the nodes run at most.
	Timer     time.Duration `json:"timer,omitempty"`      // How long to wait, such as 24h.
	UserInput string        `json:"user_input,omitempty"` // The question for a person. Without an output_schema, it asks for approval.

	Message      string         `json:"message,omitempty"`       // For the agent. It may have expressions between {{ and }}.
	InputSchema  map[string]any `json:"input_schema,omitempty"`  // The JSON Schema of an object.
	OutputSchema map[string]any `json:"output_schema,omitempty"` // A JSON Schema.
	InputMap     any            `json:"input_map,omitempty"`
	ErrorHandler handlerSpec    `json:"error_handler,omitzero"` // What follows when the node fails.
	// The flow looks at the result's status itself, so an exit code, an HTTP status or a lock that is taken is no failure.
	AnyStatus bool `json:"any_status,omitempty"`

	// How many items of a foreach may be under way at once.
	//
	//toolgen:field min=1
	Parallel  int    `json:"parallel,omitempty"`
	Until     string `json:"until,omitempty"` // An expression that ends a loop after a pass.
	Nodes     []any  `json:"nodes,omitempty"` // The body of a foreach or a loop.
	Edges     []any  `json:"edges,omitempty"`
	OutputMap any    `json:"output_map,omitempty"`
}

type caseSpec struct {
	When string `json:"when,omitempty"` // An expression. The last case may leave it out, for always.
	To   string `json:"to"`             // A node, or end.
}

type handlerSpec struct {
	ErrorMessage string `json:"error_message,omitempty"` // Is put before the cause.
	// Replaces the tool's own retries.
	//
	//toolgen:field min=0
	MaxRetries    *int   `json:"max_retries"`
	RetryInterval wait   `json:"retry_interval,omitzero"` // The wait before each retry: milliseconds, or a duration such as 5s.
	To            string `json:"to,omitempty"`            // The node to go on with after a failure, or end.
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

// Makes one node wait for another.
//
//toolgen:type
type edgeSpec struct {
	From string `json:"from"` // A node, or start.
	To   string `json:"to"`   // A node, or end.
}

// Gives a value to one property.
//
//toolgen:type
type assignmentSpec struct {
	Target     string          `json:"target,omitempty"`     // The property, if the assignment is in a list.
	Value      json.RawMessage `json:"value,omitempty"`      // A constant.
	From       sources         `json:"from,omitzero"`        // The node, or input, whose property of this name is taken; or several, of which the first that has it counts.
	Expression string          `json:"expression,omitempty"` // Over flow.input, flow.NODE.output, item and index.
	Default    json.RawMessage `json:"default,omitempty"`    // The value if the expression gives none.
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

// Calls a tool in the background when something happens in a run.
//
//toolgen:type
type callbackSpec struct {
	Tool string `json:"tool"` // The name of a tool or flow that never pauses.
	//toolgen:field enum=flow_start,flow_end,flow_error,flow_abort,task_wait,task_error,task_message
	Events   []string `json:"events"`
	InputMap any      `json:"input_map,omitempty"`
}
