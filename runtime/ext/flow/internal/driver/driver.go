// Package driver is the contract between the interpreter of flows and the engines that run it.
//
// The interpreter is a [Machine]. It has no goroutine, clock or I/O of its own and asks its [World] for each,
// so given the same answers in the same order it asks the same again. An engine is a World and a [Backend].
package driver

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow/internal/callback"
)

// Package flow sets these, so that another package can be an engine while flow exports none of this.
var (
	// ProgramOf takes a *flow.Flow.
	ProgramOf func(flow any) Program
	// NewEngine returns a flow.Engine.
	NewEngine func(Backend) any
)

// Package flow turns these into its own errors of the same names.
var (
	ErrNoRun = errors.New("no run")
	ErrHeld  = errors.New("held")
)

// ErrEnded refuses a decision that comes too late.
var ErrEnded = errors.New("the run has ended, so it takes no decision")

// A Program is a checked flow.
type Program interface {
	Name() string
	// Digest changes with anything that a stored run depends on.
	Digest() string
	// Machine returns the interpreter of a run that has come as far as steps.
	Machine(run Header, steps []Step, world World) Machine
	// Perform does a task, and may call announce from any goroutine meanwhile. A node's failure is a Result.
	// An error says that the task was interrupted or is not possible for now, and must be done again.
	Perform(ctx context.Context, task Task, announce func(callback.Notice)) (Result, error)
}

// A Machine interprets one run. Neither its methods nor the functions that it gives its World may be called concurrently.
type Machine interface {
	Start()
	// Check says whether each decision answers an open request, and changes nothing. Decide takes those that passed.
	Check(decisions []runtime.Decision) error
	Decide(decisions []runtime.Decision)
	// Abort ends the run, which need not have been started.
	Abort()
	// Resting reports whether the run has ended, or has open requests and nothing else to do for now.
	Resting() bool
	// End is nil until the run has ended. Whatever the World still has under way is then of no use.
	End() *End
}

// A World acts for a Machine. Its methods return at once, and call then later.
type World interface {
	Now() time.Time
	// Checkpoint replaces the step of the same path. It must be durable before anything asked for later begins.
	Checkpoint(Step)
	Perform(task Task, then func(Result))
	Sleep(until time.Time, then func())
	Announce(callback.Notice)
}

// A Backend keeps runs and moves them on.
type Backend interface {
	// Create stores a run unless there is one with its id, and returns the one that is stored.
	Create(ctx context.Context, run Header) (Header, error)
	// Find returns a stored run, perhaps without its input, or ErrNoRun.
	Find(ctx context.Context, id string) (Header, error)
	// Advance returns once the run is resting. It tells progress of the steps that change, one at a time.
	Advance(ctx context.Context, program Program, run Header, decisions []runtime.Decision, progress func(Step)) (Report, error)
	Report(ctx context.Context, run Header) (Report, error)
	Abort(ctx context.Context, program Program, run Header) error
	Close() error
}

// Version is that of the stored types below, and of the order in which a Machine asks for things.
const Version = 1

// A Header is what never changes of a run.
type Header struct {
	Version  int    `json:"version"`
	ID       string `json:"id"`
	Flow     string `json:"flow"`
	Digest   string `json:"digest"`
	Scope    string `json:"scope,omitempty"`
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

// The states of an End.
const (
	Done    = "done"
	Failed  = "failed"
	Aborted = "aborted"
)

// A Report is how far a run has come. Its steps are in the order of their first checkpoints.
type Report struct {
	Steps []Step `json:"steps"`
	End   *End   `json:"end,omitempty"`
}

// A Task is one call of a node's tool or agent, or of the flow's model.
type Task struct {
	Run     Header `json:"run"` // without its input
	Node    string `json:"node"`
	Path    string `json:"path"`
	Retries int    `json:"retries,omitempty"`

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

	Error     string `json:"error,omitempty"`
	Retryable bool   `json:"retryable,omitempty"`

	Paused   JSON              `json:"paused,omitempty"`
	Requests []runtime.Request `json:"requests,omitempty"`
}
