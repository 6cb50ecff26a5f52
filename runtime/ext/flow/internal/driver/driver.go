// Package driver is the contract between the interpreter of flows and the engines that run it.
//
// The interpreter is a [Machine]. It has no goroutine, clock or I/O of its own and asks its [Executor] for each,
// so given the same answers in the same order it asks the same again. An engine is an Executor and a [Backend].
package driver

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow/internal/callback"
)

// Package flow turns these into its own errors of the same names.
var (
	ErrNoRun = errors.New("no run")
	ErrHeld  = errors.New("held")
)

// ErrEnded refuses a decision that comes too late.
var ErrEnded = errors.New("the run has ended, so it takes no decision")

// ErrNotFailed refuses to retry a run.
var ErrNotFailed = errors.New("only a run that has failed can be retried")

// StillRunning is why a call of unknown outcome cannot yet run again.
const StillRunning = "its last attempt is still running; wait for that, or stop its process"

// Soon is how near its deadline a timer keeps a run from resting.
const Soon = 5 * time.Second

// A Program is a checked flow.
type Program interface {
	Name() string
	// Digest changes with anything that a stored run depends on.
	Digest() string
	// Machine returns the interpreter of a run that has come as far as steps.
	Machine(run Header, steps []Step, executor Executor) Machine
	// Perform does a task. A node's failure is a Result.
	// An error says that the task was interrupted or is not possible for now, and must be done again.
	Perform(ctx context.Context, task Task, worker Worker) (Result, error)
	// Doubt returns the inquiry that Perform would give in place of doing the task, if it would.
	Doubt(ctx context.Context, task Task) (_ Result, inquires bool)
	// Mask returns the arguments of a step's request as they may be shown, or nil if the flow cannot tell.
	Mask(step Step, request runtime.Request) json.RawMessage
}

// IsPlain reports whether a step's request has nothing to mask: it is a node's own question, or an inquiry, which was masked when it was made.
func IsPlain(step Step, request runtime.Request) bool {
	return request.IsInquiry() || step.Paused == ""
}

// A Worker is the process in which a task is done. Its methods may be called from any goroutine.
type Worker interface {
	Announce(callback.Notice)
	// Outlast notes that a function of the task with this key goes on until ended is closed, and Busy reports whether one does.
	Outlast(key string, ended <-chan struct{})
	Busy(key string) bool
}

// A Machine interprets one run. Neither its methods nor the functions that it gives its Executor may be called concurrently.
type Machine interface {
	// Start goes on from the stored steps. A node whose failure ended the run is tried again.
	Start()
	// Requests returns those that are open, the oldest first.
	Requests() []runtime.Request
	IsOpen(request string) bool
	// Check says whether each decision answers an open request, and changes nothing. Decide takes those that passed.
	Check(decisions []runtime.Decision) error
	Decide(decisions []runtime.Decision)
	// Abort ends the run, which need not have been started.
	Abort()
	// Resting reports whether the run has ended, or has open requests and nothing else to do for now.
	Resting() bool
	// End is nil until the run has ended. Whatever the Executor still has under way is then of no use.
	End() *End
}

// An Executor acts for a Machine. Its methods return at once, and call then later.
type Executor interface {
	Now() time.Time
	// Checkpoint replaces the step of the same path. It must be durable before anything asked for later begins.
	Checkpoint(Step)
	Perform(task Task, then func(Result))
	Sleep(until time.Time, then func())
	// Fits says whether a value is small enough to be the run's output, or part of a request.
	Fits(JSON) error
	Announce(callback.Notice)
}

// A Backend keeps runs and moves them on.
type Backend interface {
	// Create stores a run unless there is one with its key, and returns the one that is stored.
	Create(ctx context.Context, run Header) (Header, error)
	// Find returns a stored run, perhaps without its input and its caller, or ErrNoRun.
	Find(ctx context.Context, key string) (Header, error)
	// Unfinished returns the keys of the runs that have not ended, of every scope.
	Unfinished(ctx context.Context) ([]string, error)
	// Advance returns once the run is resting, and the caller has no answer.
	Advance(ctx context.Context, program Program, run Header, decisions []runtime.Decision, caller Caller) (Report, error)
	Report(ctx context.Context, run Header) (Report, error)
	// Reopen takes back the end of a run that has failed, or returns ErrNotFailed.
	Reopen(ctx context.Context, run Header) error
	Abort(ctx context.Context, program Program, run Header) error
	Close() error
}

// A Caller follows a run while it advances.
type Caller struct {
	// Progress is told of the steps that change, one at a time.
	Progress func(Step)
	// Answer returns decisions on some of a resting run's requests. Once it has returned none, it is not asked again.
	Answer func(context.Context, []runtime.Request) []runtime.Decision
}
