package embedded

import (
	"context"
	"slices"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow/internal/driver"
	"github.com/toolgen-dev/toolgen/runtime/store"
)

// An attempt is a task that the store's journal records: an agent's, or a tool's that has waited for a decision.
// It is stored from before the task begins until it has its result, so a task that was cut off goes on from its records.
type attempt struct {
	Decisions []runtime.Decision `json:"decisions,omitempty"`
	// Inputs are the requests that were answered with a person's input, which is not stored.
	Inputs []runtime.Request `json:"inputs,omitempty"`
}

func newAttempt(decisions []runtime.Decision, requests []runtime.Request) *attempt {
	a := &attempt{}
	for _, d := range decisions {
		if d.Input == nil {
			a.Decisions = append(a.Decisions, d)
		} else if i := slices.IndexFunc(requests, func(r runtime.Request) bool { return r.ID == d.ID }); i >= 0 {
			a.Inputs = append(a.Inputs, requests[i])
		}
	}
	return a
}

// A try is one go at a task.
type try struct {
	program driver.Program
	task    driver.Task
	worker  worker
	section *store.Section
	// earlier is the attempt that this one takes up, or nil.
	earlier *attempt
	// detour says that the result has only requests of the try's own, so the attempt is not over.
	detour bool
}

func isRecorded(task driver.Task) bool { return task.Agent || task.Paused != "" || task.Inquiries > 0 }

func (t *try) perform(ctx context.Context) (driver.Result, error) {
	switch {
	case t.earlier == nil:
	case t.task.Agent:
		if requests := t.takeUp(); requests != nil {
			return t.ask(requests), nil
		}
	case t.section.Doubts() == nil && t.earlier.Inputs == nil: // the call had not started, or its result is stored
		t.task.Unknown = false
	}
	within := t.section.Call()
	if isRecorded(t.task) {
		within = t.section.Recording(t.task.Agent)
	}
	result, err := t.program.Perform(within, t.task, t.worker)
	switch halted := t.section.Err(); {
	case halted == nil:
		return result, err
	case t.section.Rejected() && ctx.Err() == nil:
		return t.ask(t.section.Doubts()), nil
	default:
		return driver.Result{}, halted
	}
}

func (t *try) ask(requests []runtime.Request) driver.Result {
	t.detour = true
	return driver.Result{Paused: t.task.Paused, Requests: requests}
}

// takeUp readies an agent's task to go on from its records, or returns what a person must say first.
func (t *try) takeUp() []runtime.Request {
	answers, doubts := t.task.Decisions, t.section.Doubts()
	if doubts != nil && slices.ContainsFunc(answers, runsAgain) && t.worker.Busy(t.task.Key()) {
		for i := range doubts {
			doubts[i].Problem = driver.StillRunning
		}
		return doubts
	}
	t.section.Settle(answers)
	if doubts = t.section.Doubts(); doubts != nil {
		return doubts
	}
	t.task.Unknown, t.task.Decisions = false, slices.Clone(t.earlier.Decisions)
	for _, request := range t.earlier.Inputs {
		i := slices.IndexFunc(answers, func(d runtime.Decision) bool { return d.ID == request.ID })
		if i < 0 {
			return slices.Clone(t.earlier.Inputs)
		}
		t.task.Decisions = append(t.task.Decisions, answers[i])
	}
	return nil
}

func runsAgain(d runtime.Decision) bool {
	again, _, _ := d.Verdict() // an answer of another kind does not
	return again
}
