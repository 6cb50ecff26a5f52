package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/toolgen-dev/toolgen/runtime"
)

// drive has worker take the job on for as long as there are decisions for it, and then lets go of it.
// With no worker, it leaves them for a process that has one.
func (j *Job) drive(ctx context.Context, worker Worker) (*Work, error) {
	if j.record.isRun() && !j.ended {
		return j.driveRun(ctx, worker)
	}
	defer j.drop() // after a panic, the lease is left to run out
	var failure error
	for !j.ended && j.ready() && worker != nil {
		j.takeDecisions()
		j.onRest = nil
		stop, err := worker(j.recording(j.ctx), j)
		switch halted := (recorder{j}).Halted(); {
		case errors.Is(halted, errRejected):
			j.mu.Lock()
			j.halted = nil
			j.mu.Unlock()
		case (halted != nil || stop == nil) && (j.before != nil || !j.stored):
			return nil, j.refuse(cmp.Or(err, halted))
		case halted == nil && stop == nil && errors.Is(err, runtime.ErrBadDecision) && j.askAgain(err):
		case halted != nil || stop == nil:
			return nil, j.interrupt(cmp.Or(halted, err))
		default:
			j.stopAt(stop, err)
			failure = err
		}
	}
	work, err := j.rest()
	if err != nil {
		return nil, j.interrupted(err)
	}
	j.store.announce(ctx, j.fresh)
	if j.onRest != nil {
		j.onRest()
	}
	return work, failure
}

// drop lets go of a job that has not been released.
func (j *Job) drop() {
	j.committing.Lock()
	defer j.committing.Unlock()
	j.abandon()
}

// ready reports whether the work can go on. It asks for what a crash has left it in need of.
func (j *Job) ready() bool {
	if !j.record.Active {
		return slices.ContainsFunc(j.record.Waits, func(w wait) bool { return !w.isPending() })
	}
	j.inquire()
	j.askForSecrets()
	return !slices.ContainsFunc(j.record.Waits, func(w wait) bool { return w.isPending() && (w.Taken || w.Step != "") })
}

// takeDecisions goes on from a pause. Work that is done again after a crash keeps the decisions
// that it had, so that it takes the same steps, and later ones wait for its next pause.
func (j *Job) takeDecisions() {
	if j.record.Active {
		return
	}
	j.record.Active, j.record.Decided, j.changed = true, time.Time{}, true
	for i := range j.record.Waits {
		if w := &j.record.Waits[i]; !w.isPending() {
			w.Taken = true
			if w.Request.Closed.After(j.record.Decided) {
				j.record.Decided = w.Request.Closed
			}
		}
	}
}

// refuse takes back all that has not been committed.
func (j *Job) refuse(cause error) error {
	if j.pending, j.fresh = nil, nil; !j.stored {
		return cause
	}
	j.record = *j.before
	_, err := j.rest()
	if err != nil {
		return errors.Join(cause, err)
	}
	return cause
}

// interrupt leaves the work for another try: at once if only its context has ended, and otherwise after a while.
func (j *Job) interrupt(cause error) error {
	retry := now()
	if j.ctx.Err() == nil {
		retry, j.record.Error = retry.Add(2*j.store.config.Lease), runtime.MaskCredentials(cause.Error())
	}
	_ = j.release(string(Running), retry.UnixMicro()) // if that fails, the lease runs out
	return j.interrupted(cause)
}

func (j *Job) interrupted(cause error) error {
	if !j.stored {
		return cause
	}
	return &interruption{j.id, cause}
}

// An interruption is not its cause to errors.Is, as that may promise that nothing has run. Only a context's end is kept.
type interruption struct {
	work  string
	cause error
}

func (e *interruption) Error() string {
	return fmt.Sprintf("work %s: %v: %s", e.work, ErrInterrupted, runtime.MaskCredentials(e.cause.Error()))
}

func (e *interruption) Is(target error) bool {
	return target == ErrInterrupted || (target == context.Canceled || target == context.DeadlineExceeded) && errors.Is(e.cause, target)
}

func (j *Job) stopAt(stop *Stop, failure error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.value, j.record.Error, j.before = stop.Value, "", nil
	if stop.Pause != nil {
		j.pause(stop.Pause)
		return
	}
	j.record.Output, j.record.Results = stop.Output, stop.Results
	j.record.Denied = errors.Is(failure, runtime.ErrDenied) || failure == nil && stop.denied
	j.add(stop.atEnd...)
	j.end(Withdrawn, failure)
}

// end forgets all that the work needed to go on, as that may hold secrets.
func (j *Job) end(pending Status, failure error) {
	for _, step := range j.openCalls() {
		if !j.isAskedAbout(step) {
			j.logUnknown(j.callAt(step))
		}
	}
	for _, w := range j.record.Waits {
		if w.isPending() && !w.Unlisted {
			j.dismiss(w.Request, pending)
		}
	}
	j.forgetSteps()
	j.ended, j.record.Active, j.record.Waits = true, false, nil
	j.record.Requester.Values, j.record.Requester.Caller.Claims = nil, nil
	if failure != nil {
		j.record.Error = runtime.MaskCredentials(failure.Error())
	}
}

// rest releases work that cannot go on for now, or not in this process.
func (j *Job) rest() (*Work, error) {
	state, due := string(Paused), int64(never)
	switch {
	case j.ended:
		state, due = ended, now().UnixMicro()
	case j.ready():
		state, due = string(Running), now().UnixMicro()
	case !j.record.Active:
		due = j.record.firstExpiry()
	}
	if err := j.release(state, due); err != nil {
		return nil, err
	}
	work := j.record.view(new(j.row(state, due)))
	work.Value = j.value
	return work, nil
}
