package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/internal/journal"
)

// This file takes one step. It enters the loop where the run was last kept, and a journal gives back the calls that
// have ended since. The loop is left at the first turn or call that belongs to another step.

const stepVersion = 1

// A stepState is the State of a stage.
type stepState struct {
	Version int    `json:"version"`
	Work    string `json:"work"`

	// Run takes the place of Opening. It is kept before a turn, before a turn's calls, or at a pause.
	Opening *opening `json:"opening,omitempty"`
	Run     *Run     `json:"run,omitempty"`
	// Decisions are those that a paused Run goes on with, and Records are what has happened since it was kept.
	Decisions []runtime.Decision `json:"decisions,omitempty"`
	Decided   time.Time          `json:"decided,omitzero"`
	Records   records            `json:"records,omitempty"`

	// Asked counts the run's requests, and Numbers has the number of each open one, by its id in the batch.
	Asked   int            `json:"asked,omitempty"`
	Numbers map[string]int `json:"numbers,omitempty"`
}

type step struct {
	Step
	ctx    context.Context
	agent  *Agent
	answer *answerTool
	loop   *loop // the outermost
	asked  bool  // the model has had this step's turn
	yields bool  // its next turn is due, and is another step's

	mu     sync.Mutex
	state  stepState
	own    records // those of the state's that this step has written, in any try
	dirty  bool    // own, since the last save
	passes map[string]int
	due    []journal.Slot
	halted error
}

func newStep(ctx context.Context, stepper Stepper, next Step) (*step, error) {
	s := &step{Step: next, agent: new(*stepper.agent), answer: stepper.answer, own: records{}, passes: map[string]int{}}
	s.ctx = journal.With(ctx, &journal.Place{Journal: s})
	if history := s.agent.config.History; history != nil {
		once := appendOnce{history, s.agent.config.Model, s}
		s.agent.config.History, s.agent.config.Model = once, once
	}
	s.state.Records, s.state.Numbers = records{}, map[string]int{}
	err := json.Unmarshal(next.State, &s.state)
	for _, record := range next.Records {
		err = cmp.Or(err, json.Unmarshal(record, &s.state.Records))
	}
	if len(next.Saved) > 0 {
		err = cmp.Or(err, json.Unmarshal(next.Saved, &s.own))
	}
	switch run := s.state.Run; {
	case s.state.Version > stepVersion:
		return nil, fmt.Errorf("%w: the run is in version %d of the format, and this release reads version %d", runtime.ErrBatchForeign, s.state.Version, stepVersion)
	case err != nil:
		return nil, fmt.Errorf("read the run: %w", err)
	case s.state.Opening == nil && (run == nil || len(run.Messages) == 0), s.state.Records == nil, s.own == nil, s.state.Numbers == nil:
		return nil, fmt.Errorf("%w: the state of the run is incomplete", runtime.ErrBatchDamaged)
	case run != nil && (run.agent != stepper.Name() || run.typed != (s.answer != nil)):
		return nil, fmt.Errorf("%w: the run is of the agent %s, and only one of the two may be Typed", runtime.ErrBatchForeign, run.agent)
	case next.Save == nil:
		return nil, errors.New("a step needs a Save function")
	}
	maps.Copy(s.state.Records, s.own)
	return s, nil
}

// makeCall takes the step of a call. An agent that it calls takes all its own turns within that.
func (s *step) makeCall() (stage Stage, err error) {
	if len(s.own.inDoubt()) == 0 {
		_, _ = s.enter() // the loop is left before it settles anything, and the journal has what went wrong
		if own := s.own[s.Call]; own.Ending.Data != nil {
			own.Report = new(s.loop.frame.take())
			own.Report.Secrets = s.loop.frame.secrets.list()
			s.own = records{s.Call: own}
		} else if halted := s.Halted(); halted != nil && !errors.Is(halted, errUnfit) {
			return Stage{}, halted
		}
	}
	stage.Record, err = json.Marshal(s.own)
	return stage, err
}

// advance takes any other step.
func (s *step) advance() (Stage, error) {
	if len(s.Decisions) > 0 {
		if err := s.decide(); err != nil {
			return Stage{}, err
		}
	}
	if s.Abort == "" && (s.isPaused() || len(s.state.Records.inDoubt()) > 0) {
		return s.stage()
	}
	run, err := s.state.Run, error(nil)
	if !s.isPaused() {
		run, err = s.enter()
	}
	switch halted := s.Halted(); {
	case halted != nil:
		return Stage{}, halted
	case s.over() != nil:
		return s.stage()
	case run == nil && s.state.Opening == nil:
		return Stage{}, err
	case run == nil || !run.Paused():
		return lastStage(run, err)
	case s.Abort != "":
		return lastStage(s.abandon(run))
	}
	s.keep(run)
	return s.stage()
}

func (s *step) isPaused() bool {
	return s.state.Run != nil && s.state.Run.Paused() && len(s.state.Decisions) == 0
}

// enter runs the loop from where the run was kept.
func (s *step) enter() (*Run, error) {
	switch state := &s.state; {
	case state.Opening != nil:
		return s.agent.begin(s.ctx, nil, s.answer, *state.Opening)
	case state.Run.Paused():
		return s.agent.goOn(s.ctx, nil, s.answer, state.Run, state.Decisions)
	}
	l := s.loopOf(s.state.Run)
	if calls := l.run.Messages[len(l.run.Messages)-1].Calls; len(calls) > 0 {
		if done, err := l.runCalls(calls); done || err != nil {
			return l.conclude(err)
		}
	}
	return l.conclude(l.converse())
}

func (s *step) loopOf(kept *Run) *loop {
	run := *kept
	run.Messages, run.Shown = slices.Clone(run.Messages), slices.Clone(run.Shown)
	l := s.agent.newLoop(s.ctx, nil, &run, s.answer)
	l.recallTools()
	return l
}

// abandon ends a paused run, with an outcome for each call.
func (s *step) abandon(paused *Run) (*Run, error) {
	l := s.loopOf(paused)
	outcomes := l.outcomesSoFar(l.run.Messages[len(l.run.Messages)-1].Calls)
	for i, outcome := range outcomes {
		if isPending(outcome) {
			err := &runtime.CallError{Kind: runtime.Failed, Tool: outcome.Call.Name, Err: errors.New("the run ended while the call waited: " + s.Abort)}
			outcomes[i].Err, outcomes[i].Text = err, err.Error()
		}
	}
	l.run.Messages, l.run.batch = append(l.run.Messages, runtime.Message{Role: runtime.RoleTool, Outcomes: outcomes}), nil
	return l.conclude(errors.New(s.Abort))
}

// keep makes the run as it stands the one that later steps go on from.
func (s *step) keep(run *Run) {
	kept := *run
	kept.Messages, kept.Shown, kept.secrets = slices.Clone(run.Messages), slices.Clone(run.Shown), s.loop.frame.secrets.list()
	s.state.Opening, s.state.Run, s.state.Decisions, s.state.Decided = nil, &kept, nil, time.Time{}
	s.state.Records = records{}
}

// stage returns the stage of a run that has not ended.
func (s *step) stage() (stage Stage, err error) {
	slices.SortFunc(s.due, func(a, b journal.Slot) int { return a.Index - b.Index })
	for i, slot := range s.due {
		if i < slot.Concurrency {
			stage.Calls = append(stage.Calls, StepCall{slot.Key, slot.Tool})
		}
	}
	if stage.Requests = s.requests(); s.isPaused() {
		stage.Expires = s.state.Run.batch.Expires()
	}
	stage.State, err = json.Marshal(s.state)
	return stage, err
}

// The loop calls the methods below. They take nil for a loop that no Stepper takes.

// joinStep gives the outermost loop its step, and what the calls of earlier steps have left for it.
func (l *loop) joinStep() {
	if l.place == nil || l.place.Path != "" {
		return
	}
	if l.step, _ = l.place.Journal.(*step); l.step == nil {
		return
	}
	l.step.loop = l
	ended := slices.SortedFunc(maps.Values(l.step.state.Records), func(a, b record) int { return a.Index - b.Index })
	for _, call := range ended {
		if call.Report == nil {
			continue
		}
		if l.frame.secrets.add(call.Report.Secrets); l.step.Call == "" {
			l.frame.usage, l.frame.cost = sum(l.frame.usage, call.Report.Usage), l.frame.cost+call.Report.Cost
			l.frame.shown = append(l.frame.shown, call.Report.Shown...)
		}
	}
}

// hasMade reports whether the batch's ith call has had a step of its own, which has reported its outcome.
func (s *step) hasMade(i int) bool {
	if s == nil {
		return false
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, r := range s.state.Records {
		if r.Report != nil && r.Index == i {
			return true
		}
	}
	return false
}

var errStepOver = errors.New("the step is over")

// over returns errStepOver if the loop must not go past the calls or the turn that it has come to.
func (s *step) over() error {
	if s != nil && (s.Call != "" || s.yields || len(s.due) > 0) {
		return errStepOver
	}
	return nil
}

func (s *step) beforeTurn() error {
	switch {
	case s == nil:
		return nil
	case s.Abort != "":
		return errors.New(s.Abort)
	case s.asked || len(s.Decisions) > 0:
		s.keep(s.loop.run)
		s.yields = true
	}
	s.asked = true
	return s.over()
}

func (s *step) checkpoint() error {
	if run := s.loop.run; len(run.Messages[len(run.Messages)-1].Calls) > 0 {
		s.keep(run)
	}
	return s.Halted()
}
