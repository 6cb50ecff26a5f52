package flow

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow/internal/driver"
)

// An Engine runs flows and keeps their runs. It is safe for concurrent use.
// Engines come from [NewEngine], [Open] and package temporal. The interface may gain methods, so a wrapper must embed one.
//
// A run belongs to the scope that started it ([runtime.WithScope]). Two users may choose the same id, and neither finds
// the other's run. Only the empty scope and [runtime.Local] share their ids.
//
// Run and Resume pass requests to the context's [runtime.Approver], and hold the run while it answers. With no approver,
// they return a [Paused] run once nothing else in it can move within five seconds. They report a line for each step to the
// context's listener ([runtime.WithProgress]).
type Engine interface {
	// Run takes a run of f as far as it can go: to its end, or until it pauses for a decision. For "" it makes up an id.
	// If there is a run of that id, it continues that run. The flow must be the same, and input the same or empty.
	//
	// Invalid input, and a run that has failed or been aborted, give a [*runtime.CallError]; the latter comes with its Run.
	// After any other error, the end of ctx included, the run is kept and can go on.
	Run(ctx context.Context, f *Flow, id string, input json.RawMessage) (*Run, error)
	// Resume answers some of a run's requests, or none, and goes on as Run does.
	// A request whose answer cannot be used stays open, with its Problem set. So does a call that no longer fits
	// its tool or its caller's values: deny it, or fix the cause and answer again.
	// On an [Embedded] engine the decisions are logged, and one that the store's rule refuses gives its ErrNotAllowed.
	Resume(ctx context.Context, f *Flow, id string, decisions ...runtime.Decision) (*Run, error)
	// Retry continues a failed run at the node that failed. That node gets one more attempt, and asks for its approval
	// again. Nodes that had ended do not run again. The run asks before it repeats a write that the failure interrupted,
	// that panicked, or whose result was refused.
	Retry(ctx context.Context, f *Flow, id string) (*Run, error)
	// Status returns a run as it stands.
	Status(ctx context.Context, id string) (*Run, error)
	// Unfinished returns the sorted ids of the scope's runs that have not ended. On Temporal, the list may lag behind.
	Unfinished(ctx context.Context) ([]string, error)
	// AllUnfinished is Unfinished for every scope, sorted by scope and id. It is for the operator, not for a tenant.
	AllUnfinished(ctx context.Context) ([]Listing, error)
	// Abort ends a run for good, unless it has ended, and cancels the calls under way. With a nil f, no callback hears of it.
	Abort(ctx context.Context, f *Flow, id string) error
	// Close waits up to 30 s for the callbacks that are due, and releases what the engine has opened. Call it once no run is under way.
	Close() error

	sealed()
}

// The reasons why a run is refused. Nothing of it is lost.
var (
	ErrNoRun = errors.New("there is no such run")
	// ErrHeld comes from an [Embedded] engine. A process that has died holds its runs until its lease in the store ends.
	ErrHeld = errors.New("another process or call is working on the run")
	// ErrChanged means that nodes, edges, expressions, messages or the rules of the flow's own schemas have changed.
	// Display names, descriptions, a schema's layout, error messages, retries, callbacks, an agent's instructions and
	// the tools themselves may all change.
	ErrChanged = errors.New("the flow's definition has changed since the run began")
)

const maxIDLength = 900 // Temporal takes 1,000

// engine is what all engines share around their backends.
type engine struct{ backend driver.Backend }

func (engine) sealed() {}

func (e engine) Close() error { return e.backend.Close() }

func (e engine) Run(ctx context.Context, f *Flow, id string, input json.RawMessage) (*Run, error) {
	if len(id) > maxIDLength || !utf8.ValidString(id) || strings.ContainsFunc(id, unicode.IsControl) {
		return nil, fmt.Errorf("a run's id is one line of at most %d bytes of UTF-8", maxIDLength)
	}
	run, missing := driver.Header{}, driver.ErrNoRun
	if id != "" {
		run, missing = e.lookup(ctx, id)
		if missing == nil && len(bytes.TrimSpace(input)) == 0 {
			return e.Resume(ctx, f, id)
		}
	}
	input, err := f.admit(input, false)
	if err != nil {
		return nil, &runtime.CallError{Kind: runtime.BadArguments, Tool: f.name, Err: fmt.Errorf("invalid input: %w", err)}
	}
	wanted := driver.Header{
		Version: driver.Version, ID: cmp.Or(id, strings.ToLower(rand.Text())), Flow: f.name, Digest: f.digest, Scope: runtime.ScopeOf(ctx),
		Outer: outerOf(ctx), Input: driver.JSON(input), InputSum: fmt.Sprintf("%x", sha256.Sum256(input)),
	}
	if wanted.Caller, err = storedCaller(ctx); err != nil {
		return nil, err
	}
	if err = missing; errors.Is(err, driver.ErrNoRun) {
		run, err = e.backend.Create(ctx, wanted)
	}
	if err == nil {
		err = mismatch(ctx, run, f)
	}
	if err == nil && run.InputSum != wanted.InputSum {
		err = errors.New("it began with another input; leave the input out to go on with it, or choose another id")
	}
	if err != nil {
		return nil, about(wanted.ID, err)
	}
	return e.advance(ctx, f, run, nil)
}

func (e engine) Resume(ctx context.Context, f *Flow, id string, decisions ...runtime.Decision) (*Run, error) {
	run, err := e.find(ctx, f, id)
	if err != nil {
		return nil, err
	}
	for _, d := range decisions {
		if _, err := json.Marshal(d.WithoutNulls()); err != nil {
			return nil, about(id, fmt.Errorf("the decision for %q holds broken JSON: %w", d.ID, errors.Unwrap(err)))
		}
	}
	return e.advance(ctx, f, run, decisions)
}

func (e engine) Status(ctx context.Context, id string) (*Run, error) {
	run, err := e.find(ctx, nil, id)
	if err != nil {
		return nil, err
	}
	report, err := e.backend.Report(ctx, run)
	if err != nil {
		return nil, about(id, err)
	}
	return newRun(run, report), nil
}

func (e engine) Retry(ctx context.Context, f *Flow, id string) (*Run, error) {
	run, err := e.find(ctx, f, id)
	if err == nil {
		err = e.checkOuter(ctx, run)
	}
	if err == nil {
		err = about(id, e.backend.Reopen(ctx, run))
	}
	if err != nil {
		return nil, err
	}
	return e.advance(ctx, f, run, nil)
}

func (e engine) Unfinished(ctx context.Context) (own []string, err error) {
	all, err := e.AllUnfinished(ctx)
	for _, run := range all {
		if run.Scope == runtime.ScopeOf(ctx) {
			own = append(own, run.ID)
		}
	}
	return own, err
}

func (e engine) AllUnfinished(ctx context.Context) (all []Listing, err error) {
	keys, err := e.backend.Unfinished(ctx)
	if err != nil {
		return nil, err
	}
	for _, key := range keys {
		run, err := e.backend.Find(ctx, key)
		if err != nil {
			return nil, about(key, err)
		}
		all = append(all, Listing{run.Scope, run.ID, run.Flow})
	}
	slices.SortFunc(all, func(a, b Listing) int { return cmp.Or(cmp.Compare(a.Scope, b.Scope), cmp.Compare(a.ID, b.ID)) })
	return slices.Compact(all), nil // Temporal may still list the failed start of a run that was retried
}

// Abort does not mind a changed definition, so that such a run can be got rid of.
func (e engine) Abort(ctx context.Context, f *Flow, id string) error {
	run, err := e.find(ctx, f, id)
	if err != nil && !errors.Is(err, ErrChanged) {
		return err
	}
	if err := e.checkOuter(ctx, run); err != nil {
		return err
	}
	return about(id, e.backend.Abort(ctx, program{cmp.Or(f, &Flow{})}, run))
}

func (e engine) find(ctx context.Context, f *Flow, id string) (driver.Header, error) {
	run, err := e.lookup(ctx, id)
	if err == nil {
		err = mismatch(ctx, run, f)
	}
	return run, about(id, err)
}

// lookup returns the run that has the id in the context's scope. One of version 1 is kept under its bare id.
func (e engine) lookup(ctx context.Context, id string) (driver.Header, error) {
	wanted := driver.Header{Version: driver.Version, ID: id, Scope: runtime.ScopeOf(ctx)}
	for _, key := range slices.Compact([]string{wanted.Key(), id}) {
		run, err := e.backend.Find(ctx, key)
		if err == nil && run.ID == id && run.Scope == wanted.Scope || err != nil && !errors.Is(err, driver.ErrNoRun) {
			return run, err
		}
	}
	return driver.Header{}, driver.ErrNoRun
}

// mismatch says why a stored run is not for this caller, or for f if that is not nil.
func mismatch(ctx context.Context, run driver.Header, f *Flow) error {
	switch {
	case run.Version > driver.Version:
		return fmt.Errorf("a later release wrote it, in version %d of the format", run.Version)
	case run.Scope != runtime.ScopeOf(ctx):
		return errors.New("it belongs to another scope")
	case f != nil && run.Flow != f.name:
		return fmt.Errorf("it is a run of the flow %s", run.Flow)
	case f != nil && run.Digest != f.digest:
		return fmt.Errorf("%w; go on with the old one, or start another run", ErrChanged)
	}
	return nil
}

// about names the run in an error, and gives a backend's refusals their exported form.
func about(id string, err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, driver.ErrNoRun):
		err = ErrNoRun
	case errors.Is(err, driver.ErrHeld):
		err = ErrHeld
	}
	return fmt.Errorf("run %s: %w", id, err)
}

// advance takes a run on for as long as the context's approver has answers.
func (e engine) advance(ctx context.Context, f *Flow, header driver.Header, decisions []runtime.Decision) (*Run, error) {
	if err := e.checkOuter(ctx, header); err != nil {
		return nil, err
	}
	asker := &asker{run: header, last: decisions}
	report, err := e.backend.Advance(ctx, program{f}, header, decisions, newCaller(ctx, asker))
	if err != nil {
		return nil, about(header.ID, err)
	}
	switch run := newRun(header, report); run.State {
	case Done:
		return run, nil
	case Paused:
		return run, about(run.ID, asker.err)
	default:
		return run, &runtime.CallError{Kind: runtime.Failed, Tool: run.Flow, Err: failure{run.Error, report.End != nil && report.End.Denied}}
	}
}

// A failure is why a run has not come to its end.
type failure struct {
	text   string
	denied bool
}

func (f failure) Error() string { return f.text }

func (f failure) Is(target error) bool { return f.denied && target == runtime.ErrDenied }

// newCaller reports each step to the context's listener.
func newCaller(ctx context.Context, asker *asker) driver.Caller {
	listener, steps := runtime.ContextOf(ctx), 0.0
	return driver.Caller{Answer: asker.answer, Progress: func(step driver.Step) {
		if step.Started && step.State == driver.Running {
			return // every call that may write has this checkpoint, which tells a person nothing
		}
		steps++
		listener.Progress(steps, 0, newStep(step).String())
	}}
}

// checkOuter keeps others from a nested run, as the outer one would go on showing requests that are no longer open.
func (e engine) checkOuter(ctx context.Context, run driver.Header) error {
	if run.Outer == "" || run.Outer == outerOf(ctx) {
		return nil
	}
	switch outer, err := e.Status(ctx, run.Outer); {
	case errors.Is(err, ErrNoRun): // it is on another engine
		return nil
	case err != nil:
		return err
	case outer.State == Running || outer.State == Paused:
		return fmt.Errorf("run %s: it is part of the unfinished run %s; resume or abort that one", run.ID, run.Outer)
	}
	return nil
}
