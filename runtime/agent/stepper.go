package agent

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/toolgen-dev/toolgen/runtime"
)

// A Stepper takes an agent's runs one step at a time, for an executor that keeps them between steps, such as Temporal.
// A step is one turn of the model or one call, and any process that has the agent can take it. A host needs no Stepper.
//
// An executor begins with [FirstStage], and then goes by the stage that it has:
//
//   - With Calls, it takes a step for each, at once if it likes, and then one that has all their Records.
//   - With Requests, it waits, and takes a step with Decisions.
//   - With an End, the run is over.
//   - With none of those, it takes a step with only the State.
type Stepper struct {
	agent  *Agent
	answer *answerTool
}

// Stepper returns what takes the agent's runs in steps.
func (a *Agent) Stepper() Stepper { return Stepper{agent: a} }

// Stepper is [Agent.Stepper]. The Output of its runs is the answer's JSON.
func (t *Typed[T]) Stepper() Stepper { return Stepper{t.agent, t.answer} }

// Name returns the agent's name.
func (s Stepper) Name() string { return s.agent.Name() }

// A Stage is where a step has left a run. Store it with encoding/json.
type Stage struct {
	// State is versioned, and holds what a paused [Run] does.
	State json.RawMessage `json:"state,omitempty"`
	Calls []StepCall      `json:"calls,omitempty"`
	// Requests have ids that no other request of the run has. They can be decided until Expires, if that is set.
	Requests []runtime.Request `json:"requests,omitempty"`
	Expires  time.Time         `json:"expires,omitzero"`

	// End is for [Stage.Result]. Error is set beside it if the run has failed.
	End   json.RawMessage `json:"end,omitempty"`
	Error string          `json:"error,omitempty"`

	// Record is all that the step of a call gives. The run stays at the stage that it had.
	Record json.RawMessage `json:"record,omitempty"`
}

// A StepCall is a call that is due.
type StepCall struct {
	Key  string `json:"key"`
	Tool string `json:"tool"`
}

// A Step says what to do next. At most one of Call, Decisions and Abort is set.
type Step struct {
	// State is the last stage's, and Records are those of its calls so far.
	State   json.RawMessage   `json:"state"`
	Records []json.RawMessage `json:"records,omitempty"`

	// Call is the key of the call to make.
	Call      string             `json:"call,omitempty"`
	Decisions []runtime.Decision `json:"decisions,omitempty"`
	// Abort says why the run is to end now. Its history gets the messages so far.
	Abort string `json:"abort,omitempty"`

	// Save, which is required, stores how far the step has come: a call starts only once that has succeeded.
	// If the step is cut off, take it again with Saved set to the last that was stored.
	Save  func(progress json.RawMessage) error `json:"-"`
	Saved json.RawMessage                      `json:"-"`
}

// FirstStage returns the stage at which a run begins. Its arguments are those of [Agent.Run].
func FirstStage(ctx context.Context, prompt string, earlier ...runtime.Message) (Stage, error) {
	state, err := json.Marshal(stepState{Version: stepVersion, Work: rand.Text(), Opening: new(newOpening(ctx, prompt, earlier))})
	return Stage{State: state}, err
}

// Take takes one step, in the context of whoever began the run: see [runtime.Requester]. It asks no approver.
// A call that was cut off runs again if it is readonly or idempotent, and otherwise becomes a [runtime.Inquiry].
//
// The run's own failure is an End. After an error, the run is where it was: decisions have been refused, and any other step may be taken again.
func (s Stepper) Take(ctx context.Context, next Step) (Stage, error) {
	st, err := newStep(runtime.WithApprover(ctx, nil), s, next)
	if err != nil {
		return Stage{}, err
	}
	if next.Call != "" {
		return st.makeCall()
	}
	return st.advance()
}

// A stepEnd is a run that has ended, with the errors that hosts tell apart.
type stepEnd struct {
	Run      *Run             `json:"run,omitempty"`
	Turns    *TurnLimitError  `json:"turns,omitempty"`
	Tokens   *TokenLimitError `json:"tokens,omitempty"`
	Cost     *CostLimitError  `json:"cost,omitempty"`
	Retries  *RetryLimitError `json:"retries,omitempty"`
	Sentinel string           `json:"sentinel,omitempty"`
}

var sentinels = map[string]error{"truncated": ErrTruncated, "no_owner": runtime.ErrNoOwner, "other_caller": ErrOtherCaller}

func lastStage(run *Run, failure error) (stage Stage, err error) {
	end := stepEnd{Run: run}
	if failure != nil {
		stage.Error = runtime.MaskCredentials(failure.Error())
		end.Turns, _ = errors.AsType[*TurnLimitError](failure)
		end.Tokens, _ = errors.AsType[*TokenLimitError](failure)
		end.Cost, _ = errors.AsType[*CostLimitError](failure)
		end.Retries, _ = errors.AsType[*RetryLimitError](failure)
		for name, sentinel := range sentinels {
			if errors.Is(failure, sentinel) {
				end.Sentinel = name
			}
		}
	}
	stage.End, err = json.Marshal(end)
	return stage, err
}

// Result returns what [Agent.Run] would have, for a stage with an End.
// Of its error's chain, it keeps the limits, [ErrTruncated], [ErrOtherCaller] and [runtime.ErrNoOwner].
func (s Stage) Result() (*Run, error) {
	var end stepEnd
	if err := json.Unmarshal(s.End, &end); err != nil {
		return nil, fmt.Errorf("read the end of the run: %w", err)
	}
	failure := &maskedError{s.Error, sentinels[end.Sentinel]}
	switch {
	case s.Error == "":
		return end.Run, nil
	case end.Turns != nil:
		failure.cause = end.Turns
	case end.Tokens != nil:
		failure.cause = end.Tokens
	case end.Cost != nil:
		failure.cause = end.Cost
	case end.Retries != nil:
		failure.cause = end.Retries
	}
	return end.Run, failure
}
