package driver

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"time"

	"github.com/toolgen-dev/toolgen/runtime"
)

// Version is that of the types in this file, which are stored, and of the order in which a Machine asks for things.
//
// Version 2 keeps the ids of scopes apart, records a call before it starts, and stays within Temporal's limits.
// Version 3 names the caller who began the run, and who made each decision.
const Version = 3

// A Header is what never changes of a run.
type Header struct {
	Version  int    `json:"version"`
	ID       string `json:"id"`
	Flow     string `json:"flow"`
	Digest   string `json:"digest"`
	Scope    string `json:"scope,omitempty"`
	Caller   JSON   `json:"caller,omitempty"` // the runtime.Caller who began it, if one was known
	Outer    string `json:"outer,omitempty"`  // the run whose node called this one as a tool
	InputSum string `json:"input_sum"`
	Input    JSON   `json:"input,omitempty"`
}

// Key names the run among those of every scope. The two scopes that a program has for itself need no suffix.
func (h Header) Key() string {
	if h.Version == 1 || h.Scope == "" || h.Scope == runtime.Local {
		return h.ID
	}
	return fmt.Sprintf("%s@%.16x", h.ID, sha256.Sum256([]byte(h.Scope)))
}

// Beginner returns the caller who began the run. Its nodes and callbacks run as them, so whoever goes on with it lends it no permission.
func (h Header) Beginner() runtime.Caller {
	if h.Version < 3 { // which stored no caller
		return runtime.Caller{Operator: h.Scope == runtime.Local}
	}
	var caller runtime.Caller
	if h.Caller == "" || json.Unmarshal(h.Caller.Raw(), &caller) != nil {
		return runtime.Caller{}
	}
	return caller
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
	// Answers are the decisions that the node has taken, without their values.
	Answers []Answer `json:"answers,omitempty"`

	// Started says that a call which may write has begun, and not ended.
	Started bool `json:"started,omitempty"`
	// Unknown says that an earlier attempt may have taken effect. Inquiries counts how often a person was asked about one.
	Unknown   bool `json:"unknown,omitempty"`
	Inquiries int  `json:"inquiries,omitempty"`
}

// An Answer is the record of a decision.
type Answer struct {
	Request string `json:"request"`
	Kind    string `json:"kind"`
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
	// Denied says that the error is a denial.
	Denied bool `json:"denied,omitempty"`
}

// The states that a backend must tell apart. Package flow has the same, and the others.
const (
	Running = "running"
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
	// Agent says, in the machine's own process, that the task is an agent node's conversation.
	Agent bool `json:"-"`

	Args   JSON   `json:"args,omitempty"`
	Prompt string `json:"prompt,omitempty"`
	// Fill names the inputs for which to ask the flow's model.
	Fill []string `json:"fill,omitempty"`

	Paused    JSON               `json:"paused,omitempty"`
	Decisions []runtime.Decision `json:"decisions,omitempty"`

	// Idempotent says that the call needs no record of having started.
	Idempotent bool `json:"idempotent,omitempty"`
	// Unknown and Inquiries are the step's. An Executor sets Unknown too, if it knows of an attempt that the Machine does not.
	Unknown   bool `json:"unknown,omitempty"`
	Inquiries int  `json:"inquiries,omitempty"`
	// Supplied is a person's result for that attempt. The task is then only to check it.
	Supplied JSON `json:"supplied,omitempty"`
}

// Key names the task's node among those of every run.
func (t Task) Key() string { return t.Run.Key() + "/" + t.Path }

// A Result has an output, an error, or requests.
type Result struct {
	Output JSON `json:"output,omitempty"`

	Error string `json:"error,omitempty"`
	// Denied says that the error is a denial.
	Denied bool `json:"denied,omitempty"`
	// RetryIn is nil unless another attempt is to follow. It is here, and so in a history, because the policy may change.
	RetryIn *time.Duration `json:"retry_in,omitempty"`
	// Unknown says that the call may have taken effect despite the error, and Inquire that a person must say what follows.
	Unknown bool `json:"unknown,omitempty"`
	Inquire bool `json:"inquire,omitempty"`
	// Problem says why their last answer to that was of no use.
	Problem string `json:"problem,omitempty"`

	Paused   JSON              `json:"paused,omitempty"`
	Requests []runtime.Request `json:"requests,omitempty"`
}
