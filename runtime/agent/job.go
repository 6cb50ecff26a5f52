package agent

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/internal/journal"
	"github.com/toolgen-dev/toolgen/runtime/store"
)

// This file makes a run a piece of stored work.

// An opening is what a run begins with.
type opening struct {
	Session string            `json:"session"`
	Kept    bool              `json:"kept,omitempty"`
	Prompt  string            `json:"prompt,omitempty"`
	Earlier []runtime.Message `json:"earlier,omitempty"`
}

// A jobState has the opening of a run that has not paused yet, or else the paused run.
type jobState struct {
	Opening *opening `json:"opening,omitempty"`
	Paused  *Run     `json:"paused,omitempty"`
}

// needsJob reports whether a run in ctx is stored as work of its own. One that is part of other work is recorded with that.
func (a *Agent) needsJob(ctx context.Context) bool {
	return a.config.Store != nil && journal.Recording(ctx) == nil
}

func (a *Agent) workName(answer *answerTool) string {
	if answer == nil {
		return "agent " + a.config.Name
	}
	return fmt.Sprintf("agent %s, answering %s", a.config.Name, answer.digest)
}

func (a *Agent) register(answer *answerTool) {
	if a.config.Store != nil {
		a.config.Store.Register(a.workName(answer), a.worker(answer))
	}
}

func (a *Agent) worker(answer *answerTool) store.Worker {
	return func(ctx context.Context, job *store.Job) (*store.Stop, error) {
		var state jobState
		if err := json.Unmarshal(job.State(), &state); err != nil {
			return nil, err
		}
		if state.Opening != nil {
			return stopOf(a.begin(ctx, job, answer, *state.Opening))
		}
		return stopOf(a.goOn(ctx, job, answer, state.Paused, job.Decisions()))
	}
}

func (a *Agent) startJob(ctx context.Context, answer *answerTool, first opening) (*Run, error) {
	state, err := json.Marshal(jobState{Opening: &first})
	if err != nil {
		return nil, err
	}
	return runOf(a.config.Store.Start(withSessionScope(ctx, first.Session), a.workName(answer), state, func(ctx context.Context, job *store.Job) (*store.Stop, error) {
		return stopOf(a.begin(ctx, job, answer, first))
	}))
}

func (a *Agent) resumeJob(ctx context.Context, answer *answerTool, paused *Run, decisions []runtime.Decision) (*Run, error) {
	stop, err := stopOf(paused, nil)
	if err != nil {
		return nil, err
	}
	return runOf(a.config.Store.Resume(withSessionScope(ctx, paused.session), a.workName(answer), *stop.Pause, decisions, a.worker(answer)))
}

func stopOf(run *Run, failure error) (*store.Stop, error) {
	switch {
	case run == nil:
		return nil, failure
	case run.Paused():
		state, err := json.Marshal(jobState{Paused: run})
		if err != nil {
			return nil, err
		}
		return &store.Stop{Pause: &store.Pause{Batch: run.batch, State: state}, Value: run}, failure
	case run.forModel != nil:
		return &store.Stop{Output: run.forModel.Text(), Value: run}, failure
	}
	return &store.Stop{Output: run.Output, Value: run}, failure
}

func runOf(work *store.Work, err error) (*Run, error) {
	if work == nil {
		return nil, err
	}
	return work.Value.(*Run), err
}
