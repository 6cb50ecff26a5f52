package runtime

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/toolgen-dev/toolgen/runtime/internal/journal"
	"github.com/toolgen-dev/toolgen/runtime/internal/together"
)

// Run runs the calls of one model turn, concurrently, and returns when each has ended or paused.
//
// A call's failure is its outcome, for the model to read. Run itself fails only if a tool's
// error is marked [Fatal] or ctx ends. It returns the batch even then, with the calls that
// had not started failed. A fatal error also fails the calls that had paused.
//
// Calls that are running at a fatal error finish. Once ctx has ended, Run does not wait for any function.
//
// With a store, Run also fails if the store does. See ErrInterrupted in package store.
func (s *Toolset) Run(ctx context.Context, calls []Call) (*Batch, error) {
	place := journal.Recording(ctx)
	if s.keeper != nil && place == nil {
		return s.keeper.Run(ctx, calls)
	}
	r := &runner{set: s, place: place, entries: make([]entry, len(calls)), jobs: make([]job, len(calls))}
	tools := finder{set: s}
	requester, ctx := takeRequester(ctx)
	for i, call := range calls {
		r.entries[i].Call, r.entries[i].caller = call, requester
		_ = r.jobs[i].find(ctx, &tools, call.Name) // the error is the call's outcome
	}
	nameRequests(r.entries)
	return r.run(ctx)
}

// nameRequests gives each call an id for decisions: its own, unless that is missing or taken.
func nameRequests(entries []entry) {
	taken := make(map[string]bool, len(entries))
	for i := range entries {
		id := entries[i].Call.ID
		for id == "" || taken[id] {
			id += "#" + strconv.Itoa(i+1)
		}
		entries[i].requestID, taken[id] = id, true
	}
}

// A runner takes a batch as far as it can go.
type runner struct {
	set     *Toolset
	place   *journal.Place  // nil with no store
	ctx     context.Context // the batch's own
	watcher *Watcher        // nil if nobody watches
	entries []entry
	jobs    []job

	blocked  bool // by a call that had to end first, and may not have
	approver turnLock
	paused   atomic.Bool
	fatal    atomic.Pointer[error]
}

// A job is what an unfinished entry needs to run.
type job struct {
	invocation
	unanswered bool  // paused, and nobody has answered
	denied     bool  // ends without running
	stranded   error // why a paused call can only be denied
}

// find gives a job the tool that its call names.
func (j *job) find(ctx context.Context, tools *finder, name string) (err error) {
	if j.tool, err = tools.find(ctx, name); err != nil {
		j.tool, j.ending = &Tool{Name: name, layers: tools.set.layers, missing: true}, err
	}
	return err
}

var (
	errAfterAbandoned = errors.New("an earlier call that had to finish first timed out and may still be running")
	errAfterFatal     = errors.New("another call ended the run")
)

func (r *runner) run(ctx context.Context) (*Batch, error) {
	r.watcher, ctx = takeWatcher(ctx)
	r.ctx = ctx
	for start := 0; start < len(r.entries); {
		barrier := start
		for barrier < len(r.entries) && !r.isBarrier(barrier) {
			barrier++
		}
		r.runTogether(ctx, start, barrier)
		if barrier == len(r.entries) {
			break
		}
		r.blocked = r.blocked || r.anyMayBeWriting(start, barrier) || r.set.stillWriting(ctx)
		if r.paused.Load() && !r.blocked {
			break
		}
		e := &r.entries[barrier]
		if r.runOne(ctx, barrier); !e.finished {
			break
		}
		r.blocked = r.blocked || KindOf(e.Err) == Timeout || r.jobs[barrier].mayBeWriting()
		start = barrier + 1
	}
	return r.conclude(ctx)
}

// isBarrier reports whether a call is yet to run, and alone. A tool that is gone may have been sequential.
func (r *runner) isBarrier(i int) bool {
	j := &r.jobs[i]
	return !r.entries[i].finished && (on(j.tool.Config.Sequential) || j.tool.missing && j.unanswered && r.holdsBackNext(i))
}

func (r *runner) runTogether(ctx context.Context, from, to int) {
	if to-from == 1 {
		r.runOne(ctx, from)
		return
	}
	together.Run(to-from, r.set.concurrency, func(i int) { r.runOne(ctx, from+i) })
}

// holdsBackNext reports whether the next call has not begun.
func (r *runner) holdsBackNext(i int) bool {
	return i+1 < len(r.entries) && !r.entries[i+1].finished && r.entries[i+1].pause == nil
}

func (j *job) mayBeWriting() bool { return j.unsettled.Load() && !j.tool.Config.ReadOnly }

func (r *runner) anyMayBeWriting(from, to int) bool {
	for i := from; i < to; i++ {
		if r.jobs[i].mayBeWriting() {
			return true
		}
	}
	return false
}

func (r *runner) runOne(ctx context.Context, i int) {
	switch {
	case r.entries[i].finished:
	case r.jobs[i].unanswered:
		r.paused.Store(true)
	case r.place != nil:
		r.runRecorded(ctx, i)
	default:
		r.runCall(ctx, i)
	}
}

func (r *runner) runCall(ctx context.Context, i int) {
	if r.watcher != nil {
		r.runWatched(ctx, i)
	} else {
		r.serveCall(ctx, i)
	}
}

func (r *runner) serveCall(ctx context.Context, i int) {
	switch {
	case r.blocked:
		r.skip(i, errAfterAbandoned)
		return
	case r.fatal.Load() != nil:
		r.skip(i, errAfterFatal)
		return
	}
	e, j := &r.entries[i], &r.jobs[i]
	j.id, j.requestID, j.prior, j.caller, j.approver = e.Call.ID, e.requestID, e.pause, e.caller, &r.approver
	j.args = e.Call.Args

	// Deferred, so that a function which ends its goroutine still leaves an outcome.
	result, err := Result{}, error(errExited)
	defer func() {
		if KindOf(err) == Pending {
			e.Err, e.pause = err, j.paused.Load()
			e.schema, e.caller = "", e.pause.caller
		} else {
			r.finish(i, result, err)
		}
		r.heed(i)
	}()
	result, err = j.serve(ctx, e.Call.Args)
}

// heed notes what a call's pause or fatal error means for the others.
func (r *runner) heed(i int) {
	if e := &r.entries[i]; !e.finished {
		r.paused.Store(true)
	} else if MarkOf(e.Err) == MarkFatal {
		r.fatal.CompareAndSwap(nil, &e.Err)
	}
}

// skip fails a call without running it.
func (r *runner) skip(i int, why error) {
	e := &r.entries[i]
	err := &CallError{Kind: Failed, Tool: e.Call.Name, Err: fmt.Errorf("the call did not run: %w", why)}
	r.finish(i, Result{}, err)
}

var errBehindPause = errors.New("the call waits for an earlier one")

// conclude makes the batch, and binds a paused one to its caller and its tools' schemas.
func (r *runner) conclude(ctx context.Context) (*Batch, error) {
	b, fatal := &Batch{scope: ScopeOf(ctx), entries: r.entries}, r.fatal.Load()
	if r.place != nil && r.place.Halted() != nil {
		fatal = new(r.place.Halted())
	}
	if fatal != nil {
		for i := range r.entries {
			if !r.entries[i].finished {
				r.skip(i, errAfterFatal)
			}
		}
		return b, *fatal
	}
	if r.paused.Load() {
		b.id = r.newBatchID()
		if lifetime := r.set.pauseLifetime; lifetime > 0 {
			b.expires = time.Now().Add(lifetime).UTC()
		}
		if r.set.claims == processClaims && r.place == nil {
			b.process = processID()
		}
		schemas := schemaDigests{}
		for i := range b.entries {
			r.keep(ctx, i, schemas)
		}
	}
	return b, ctx.Err()
}

// keep prepares an entry to outlast this run.
func (r *runner) keep(ctx context.Context, i int, schemas schemaDigests) {
	e, j := &r.entries[i], &r.jobs[i]
	e.Call.Args = bytes.Clone(e.Call.Args) // the caller may reuse its buffer before the batch goes on
	if e.finished {
		return
	}
	if !j.tool.missing && e.schema == "" {
		e.schema = schemas.of(j.tool)
	}
	if e.pause == nil {
		e.caller = e.caller.with(ctx)
		e.Err = &CallError{Kind: Pending, Tool: e.Call.Name, Err: errBehindPause}
	}
}
