package driver

import (
	"encoding/json"
	"time"

	"github.com/toolgen-dev/toolgen/runtime"
)

// Version is that of the types in this file, which are stored, and of the order in which a Machine asks for things.
const Version = 1

// A Header is what never changes of a run.
type Header struct {
	Version  int    `json:"version"`
	ID       string `json:"id"`
	Flow     string `json:"flow"`
	Digest   string `json:"digest"`
	Scope    string `json:"scope,omitempty"`
	Outer    string `json:"outer,omitempty"` // the run whose node called this one as a tool
	InputSum string `json:"input_sum"`
	Input    JSON   `json:"input,omitempty"`
}

// JSON is a value that is stored as a string, so that it comes back byte for byte.
type JSON string

// Raw returns the value, or nil for none.
func (j JSON) Raw() json.RawMessage {
	if j == "" {
		return nil
	}
	return json.RawMessage(j)
}

// A Step is how far one node has come, for one item or pass of those around it.
type Step struct {
	Path   string `json:"path"`
	Title  string `json:"title,omitempty"`
	State  string `json:"state"`
	Output JSON   `json:"output,omitempty"`
	Error  string `json:"error,omitempty"`

	Retries int       `json:"retries,omitempty"`
	Until   time.Time `json:"until,omitzero"`
	// Filled holds the inputs that came from the flow's model.
	Filled JSON `json:"filled,omitempty"`
	// Paused is the batch or the agent's run that Requests are from, and that Decisions go to.
	Paused    JSON               `json:"paused,omitempty"`
	Requests  []runtime.Request  `json:"requests,omitempty"`
	Decisions []runtime.Decision `json:"decisions,omitempty"`
}

// Brief returns the step without what only a Machine needs.
func (s Step) Brief() Step {
	s.Output, s.Filled, s.Paused, s.Decisions = "", "", "", nil
	return s
}

// An End is how a run ended.
type End struct {
	State  string `json:"state"`
	Output JSON   `json:"output,omitempty"`
	Error  string `json:"error,omitempty"`
}

// The states that a backend must tell apart. Package flow has the same, and the others.
const (
	Paused  = "paused"
	Done    = "done"
	Failed  = "failed"
	Aborted = "aborted"
)

// A Report is how far a run has come. Its steps are in the order of their first checkpoints.
type Report struct {
	Steps []Step `json:"steps"`
	End   *End   `json:"end,omitempty"`
}

// Requests returns those that are open.
func (r Report) Requests() (requests []runtime.Request) {
	for _, step := range r.Steps {
		if step.State == Paused && r.End == nil {
			requests = append(requests, step.Requests...)
		}
	}
	return requests
}

// A Task is one call of a node's tool or agent, or of the flow's model.
type Task struct {
	Run     Header `json:"run"` // with its input only if a callback may need it
	Node    string `json:"node"`
	Path    string `json:"path"`
	Retries int    `json:"retries,omitempty"`

	// Input is the run's, decoded. It saves a task in the machine's own process from doing so again.
	Input any `json:"-"`

	Args   JSON   `json:"args,omitempty"`
	Prompt string `json:"prompt,omitempty"`
	// Fill names the inputs for which to ask the flow's model.
	Fill []string `json:"fill,omitempty"`

	Paused    JSON               `json:"paused,omitempty"`
	Decisions []runtime.Decision `json:"decisions,omitempty"`
}

// A Result has an output, an error, or requests.
type Result struct {
	Output JSON `json:"output,omitempty"`

	Error string `json:"error,omitempty"`
	// RetryIn is nil unless another attempt is to follow. It is here, and so in a history, because the policy may change.
	RetryIn *time.Duration `json:"retry_in,omitempty"`

	Paused   JSON              `json:"paused,omitempty"`
	Requests []runtime.Request `json:"requests,omitempty"`
}
