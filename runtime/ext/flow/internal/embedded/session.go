package embedded

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow/internal/callback"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow/internal/driver"
	"github.com/toolgen-dev/toolgen/runtime/store"
)

// A session is the [driver.Executor] of a run while one call holds it. It gathers what the machine asks for,
// commits the checkpoints among that together, and only then does the rest.
type session struct {
	backend *Backend
	program driver.Program
	run     driver.Header
	caller  driver.Caller
	// unattended says that the store is going on with the run, and will wake it, so it need not be held for a timer.
	unattended bool

	job     *store.Job
	machine driver.Machine
	ledger

	untold             []driver.Step
	undone             []func(context.Context)
	running            sync.WaitGroup
	tasks              int
	alarms             map[*time.Time]bool
	asking, unanswered bool
	unrecorded         bool // the calls asked for may have started before

	mu      sync.Mutex
	inbox   []func() error // for the machine's goroutine; an error interrupts the run
	arrived chan struct{}
}

func newSession(b *Backend, program driver.Program, run driver.Header, caller driver.Caller) *session {
	return &session{backend: b, program: program, run: run, caller: caller, ledger: newLedger(), alarms: map[*time.Time]bool{}, arrived: make(chan struct{}, 1)}
}

// work drives the run from begin until it rests. Nothing is stored or done if begin fails.
func (s *session) work(ctx context.Context, job *store.Job, begin func() error) (*store.Stop, error) {
	s.backend.held.Store(s.run.Key(), s)
	defer s.backend.held.CompareAndDelete(s.run.Key(), s)
	entries := job.Entries()
	steps, err := s.restore(entries)
	if err != nil {
		return nil, err
	}
	s.run.Input, s.run.Caller = driver.JSON(entries[inputEntry]), driver.JSON(entries[callerEntry])
	s.job, s.machine = job, s.program.Machine(s.run, steps, s)
	if err := begin(); err != nil {
		return nil, err
	}
	if err := s.drive(driver.WithToolCall(ctx, false)); err != nil {
		return nil, err
	}
	stop := &store.Stop{}
	for until := range s.alarms {
		if stop.Wake.IsZero() || until.Before(stop.Wake) {
			stop.Wake = *until
		}
	}
	return stop, nil
}

func (s *session) begin(ctx context.Context, decisions []runtime.Decision) error {
	s.awaitAll()
	// Version 1 did not record a call before it started, so any that is due at once may have.
	s.unrecorded = s.run.Version == 1
	s.machine.Start()
	s.unrecorded = false
	if err := s.machine.Check(decisions); err != nil || s.machine.End() != nil {
		return err
	}
	if err := s.save(false); err != nil {
		return err
	}
	decisions, err := s.job.Answer(ctx, decisions...)
	if err == nil {
		s.machine.Decide(append(decisions, s.job.Take(s.machine.IsOpen)...))
	}
	return err
}

func (s *session) report() driver.Report {
	return driver.Report{Steps: s.log.Steps, End: s.machine.End()}
}

func (s *session) drive(ctx context.Context) error {
	work, stop := context.WithCancel(ctx)
	var err error
	for polls := time.Tick(abortPoll); err == nil; {
		if err = s.flush(work); err != nil || s.machine.End() != nil {
			break
		}
		if decisions := s.job.Take(s.machine.IsOpen); decisions != nil { // made while their step was running
			s.machine.Decide(decisions)
			continue
		}
		resting := s.machine.Resting()
		if resting && s.unanswered || !resting && s.dozes() {
			break
		}
		if resting && !s.asking {
			s.ask(work)
		}
		select {
		case <-polls:
			if asked, _ := s.backend.runs.Marked(ctx, s.job.ID(), abortMark); asked { // after a failure, the next poll sees it
				s.machine.Abort()
			}
		case <-s.arrived:
			err = s.receive()
		case <-ctx.Done():
			err = ctx.Err()
		}
	}
	stop()
	s.running.Wait()
	if err == nil || s.machine.End() != nil {
		return err
	}
	// What has finished meanwhile need not run again.
	_ = s.receive() // the first interruption is the one to report
	if s.flush(work) == nil && s.machine.End() != nil {
		return nil
	}
	return err
}

// dozes reports whether an unattended run has nothing to do but wait long for a timer.
func (s *session) dozes() bool {
	if !s.unattended || s.tasks > 0 || s.asking {
		return false
	}
	horizon := time.Now().Add(driver.Soon)
	for until := range s.alarms {
		if until.Before(horizon) {
			return false
		}
	}
	return true
}

// ask keeps the run while the caller answers, as reading it again for each pause would cost the square of its steps.
func (s *session) ask(ctx context.Context) {
	s.asking = true
	requests := s.machine.Requests()
	s.running.Go(func() {
		decisions := s.caller.Answer(ctx, requests)
		s.post(func() error {
			if s.asking, s.unanswered = false, true; s.machine.Check(decisions) != nil {
				return nil
			}
			var allowed []runtime.Decision
			for _, d := range decisions {
				taken, err := s.job.Answer(ctx, d)
				if err != nil && !errors.Is(err, store.ErrNotAllowed) { // which leaves the request for someone who is
					return err
				}
				allowed = append(allowed, taken...)
			}
			s.unanswered = allowed == nil
			s.machine.Decide(allowed)
			return nil
		})
	})
}

func (s *session) save(halting bool) error {
	end := s.machine.End()
	s.untold = append(s.untold, s.changed...)
	return s.job.Save(s.checkpoint(end, halting || end != nil, s.program.Mask))
}

func (s *session) flush(ctx context.Context) error {
	err := s.save(ctx.Err() != nil)
	if err == nil && s.machine.End() == nil {
		err = s.job.Commit()
	}
	if err != nil {
		return fmt.Errorf("save a checkpoint: %w", err)
	}
	for _, step := range s.untold {
		s.caller.Progress(step)
	}
	for _, do := range s.undone {
		do(ctx)
	}
	s.untold, s.undone = nil, nil
	return nil
}

// post may be called from any goroutine.
func (s *session) post(message func() error) {
	s.mu.Lock()
	s.inbox = append(s.inbox, message)
	s.mu.Unlock()
	select {
	case s.arrived <- struct{}{}:
	default:
	}
}

func (s *session) receive() (first error) {
	s.mu.Lock()
	inbox := s.inbox
	s.inbox = nil
	s.mu.Unlock()
	for _, message := range inbox {
		if err := message(); first == nil {
			first = err
		}
	}
	return first
}

// start runs work on its own goroutine after the next commit, unless the run has ended or been interrupted by then.
func (s *session) start(work func(context.Context)) {
	s.undone = append(s.undone, func(ctx context.Context) {
		if ctx.Err() == nil && s.machine.End() == nil {
			s.running.Go(func() { work(ctx) })
		}
	})
}

func (s *session) Now() time.Time { return time.Now() }

func (s *session) Fits(driver.JSON) error { return nil }

func (s *session) Checkpoint(step driver.Step) { s.add(step) }

func (s *session) Perform(task driver.Task, then func(driver.Result)) {
	t := &try{program: s.program, task: task, earlier: s.attempts[task.Path]}
	t.task.Unknown = task.Unknown || s.unrecorded
	if t.earlier == nil && isRecorded(task) && !t.task.Unknown {
		s.record(task.Path, newAttempt(task.Decisions, s.paused[task.Path].Requests))
	}
	s.tasks++
	s.start(func(ctx context.Context) {
		t.worker, t.section = worker{ctx, s.backend, s.job.ID()}, s.job.Section(ctx, task.Path)
		result, err := t.perform(ctx)
		s.post(func() error {
			if s.tasks--; err != nil {
				return err
			}
			if !t.detour {
				s.forget(task.Path)
			}
			then(result)
			return nil
		})
	})
}

func (s *session) Sleep(until time.Time, then func()) {
	s.alarms[&until] = true
	s.start(func(ctx context.Context) {
		select {
		case <-time.After(time.Until(until)):
			s.post(func() error { delete(s.alarms, &until); then(); return nil })
		case <-ctx.Done():
		}
	})
}

func (s *session) Announce(n callback.Notice) {
	s.undone = append(s.undone, func(ctx context.Context) { s.backend.callbacks.Add(ctx, n) })
}
