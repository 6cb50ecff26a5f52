package flow

import (
	"cmp"
	"encoding/json"
	"time"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/agent"
)

// A Node is one of [ToolNode], [AgentNode], [BranchNode], [ForEachNode], [LoopNode], [TimerNode] and [InputNode].
//
// Its Name is unique in the flow. DisplayName stands for it in progress and in [Flow.Mermaid].
type Node interface {
	outline() outline
	terms() terms
	compile(*checker, *node) action
}

// An outline is what the graph needs to know of a node.
type outline struct {
	name, title, description string
	kind                     string
	cases                    []Case
	handler                  ErrorHandler
	body                     *Body
}

// A ToolNode calls a tool under the tool's own policies. Its output is the tool's result, without media.
// The run pauses whenever the call does.
//
// The node needs the whole result. A built-in tool gives it up to 100,000 items and 16 MiB, and fails past that, or if it
// would have to drop or alter binary data. An OpenAPI operation's binary response fails the node too. A limit in the
// node's own input still holds, and a search still gives only its best results.
//
// A tool of your own that shortens results should ask [runtime.Context.WantsWhole], and call [runtime.Context.Partial]
// when it leaves something out. An MCP server's tool is shortened as that server sees fit, and fails the node only if the
// server reports an error.
type ToolNode struct {
	// Name is by default the tool's.
	Name, DisplayName, Description string

	// One of Tool and ToolName is required. For another flow, see [Flow.Tool].
	Tool     *runtime.Tool
	ToolName string

	// The schemas take the place of the tool's in the flow's checks, and values are validated against them.
	// If OutputSchema is not a string's, a text result that holds JSON is read as that JSON.
	InputSchema, OutputSchema json.RawMessage
	InputMap                  []Assignment
	ErrorHandler              ErrorHandler

	// AnyStatus says that the flow looks at the result's status itself. Without it, the node fails if shell
	// ends with a code other than 0, http_request gets a status outside 200 to 299, or lock is not acquired.
	AnyStatus bool
}

// An ErrorHandler says what follows when a node fails. By default, the run fails.
type ErrorHandler struct {
	// Message is put before the cause.
	Message string
	// MaxRetries, if set, replaces the tool's own retries. One approval covers them all. Denials, bad arguments, panics,
	// permanent errors and calls whose outcome is unknown are never retried.
	MaxRetries *int
	// RetryInterval is the wait before each retry. It survives a restart, as a [TimerNode] does.
	RetryInterval time.Duration
	// To names the node to continue at, or [End], in place of those that the node's edges lead to. The cause is in
	// flow.NODE.error. A timeout or a broken connection goes there too, with no retry and no question about the outcome.
	To string
}

// An AgentNode has an agent answer a message, in a new conversation. The run pauses whenever the agent does.
//
// An [Embedded] engine saves the agent's progress at each turn and each call's outcome. After a crash the agent continues
// from there, with its approvals. The run asks only about a call that was interrupted, under an id such as
// "helper/call_1:unknown-1". On Temporal the whole node is one call, which counts as a write if any of its tools may write.
//
// If the node fails after the agent has called a tool that writes, the run asks before it retries.
// Running the node again begins a new conversation.
type AgentNode struct {
	// Name is by default the agent's.
	Name, DisplayName, Description string

	Agent *agent.Agent
	// Message may have expressions between {{ and }}. The node's input, if it has any, follows it as JSON.
	Message string

	// With an OutputSchema the output fits it. Otherwise it is the agent's text.
	InputSchema, OutputSchema json.RawMessage
	InputMap                  []Assignment
	ErrorHandler              ErrorHandler
}

// A BranchNode goes to the first case that is true, and its output is that case's To.
// If none is true, its other edges are taken.
type BranchNode struct {
	Name, DisplayName, Description string

	Cases []Case
}

// A Case is an edge that is taken if an expression is true. The last may leave When empty, for always.
type Case struct{ When, To string }

// A ForEachNode runs its body for each item of a list. Its output lists the body's outputs, in the items' order.
type ForEachNode struct {
	Name, DisplayName, Description string

	// Items is an expression that gives a list. Nil counts as an empty one.
	Items string
	// Parallel is how many items may be under way at once. By default each waits for the one before.
	Parallel int
	Body     Body
}

// A LoopNode runs its body again and again. Its output is the body's last, which the next pass can read too.
type LoopNode struct {
	Name, DisplayName, Description string

	// Max is required: the loop ends after so many passes, whatever Until says. That is not a failure.
	Max int
	// Until, if set, is an expression that ends the loop after a pass. It can name the body's nodes.
	Until string
	Body  Body
}

// A Body is the nodes inside another. Its fields are as in [Definition].
type Body struct {
	Nodes     []Node
	Edges     []Edge
	OutputMap []Assignment
}

// A TimerNode waits. Its deadline is stored, so time counts while no process runs the flow.
type TimerNode struct {
	Name, DisplayName, Description string

	Duration time.Duration
}

// An InputNode pauses the run until a person answers. If they deny the request, the node fails.
type InputNode struct {
	Name, DisplayName, Description string

	// Prompt may have expressions between {{ and }}. It is the "prompt" of the request's Args.
	Prompt string
	// OutputSchema describes the object that the person supplies. Without it, the node asks for approval.
	// The answer is checked as the input of a [Definition] is.
	OutputSchema json.RawMessage
	// ErrorHandler can have no retries.
	ErrorHandler ErrorHandler
}

func (t ToolNode) outline() outline {
	name := cmp.Or(t.Name, t.ToolName)
	if name == "" && t.Tool != nil {
		name = t.Tool.Name
	}
	return outline{name: name, title: t.DisplayName, description: t.Description, kind: "tool", handler: t.ErrorHandler}
}

func (a AgentNode) outline() outline {
	name := a.Name
	if name == "" && a.Agent != nil {
		name = a.Agent.Name()
	}
	return outline{name: name, title: a.DisplayName, description: a.Description, kind: "agent", handler: a.ErrorHandler}
}

func (b BranchNode) outline() outline {
	return outline{name: b.Name, title: b.DisplayName, description: b.Description, kind: "branch", cases: b.Cases}
}

func (e ForEachNode) outline() outline {
	return outline{name: e.Name, title: e.DisplayName, description: e.Description, kind: "foreach", body: &e.Body}
}

func (l LoopNode) outline() outline {
	return outline{name: l.Name, title: l.DisplayName, description: l.Description, kind: "loop", body: &l.Body}
}

func (t TimerNode) outline() outline {
	return outline{name: t.Name, title: t.DisplayName, description: t.Description, kind: "timer"}
}

func (i InputNode) outline() outline {
	return outline{name: i.Name, title: i.DisplayName, description: i.Description, kind: "user_input", handler: i.ErrorHandler}
}
