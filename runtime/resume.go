package runtime

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/toolgen-dev/toolgen/runtime/internal/journal"
)

// The reasons why a batch cannot be resumed. After any of them, nothing has run.
var (
	// ErrBatchDamaged says that the data is not a batch, or has changed since it was stored.
	ErrBatchDamaged = errors.New("the batch is damaged")
	// ErrBatchForeign says that another caller, another key or a later release made the batch, that only
	// another process can claim it, or that a change to its tool has stranded a call.
	ErrBatchForeign = errors.New("the batch belongs elsewhere")
	// ErrBatchExpired says that the [PauseLifetime], or the lifetime of the seal, has passed.
	ErrBatchExpired = errors.New("the batch has expired")
	// ErrBatchResumed says that the batch has been claimed.
	ErrBatchResumed = errors.New("the batch has been resumed already")
	// ErrBadDecision says that a decision is not the answer that its request waits for.
	ErrBadDecision = errors.New("the decision does not answer its request")
)

// Resume continues a paused batch, and returns a new one as Run does. Calls that have ended are kept, and never run
// again. Calls without a decision go to the context's approver, or stay paused. If the new batch is paused, store
// it in place of the old one.
//
// A batch can be resumed once: see [Claims]. If Resume returns no batch, nothing has run and b is not used up, so a
// decision that was refused can be corrected.
//
// Give ctx the scope and the provided values of the requester, not the approver's. Resume refuses a call whose
// injected value is missing or is someone else's, and [Provided] hides someone else's value from the function. In a
// loop of your own, run the later turns in [Batch.ForRequester].
//
// # Changing a tool while calls are paused
//
// A paused call survives a release that adds an optional parameter, which takes its default. It also survives a new
// description or result. The call is stranded if:
//
//   - its tool is gone,
//   - its arguments are no longer valid, or one of them has another format, or
//   - an argument that it left out has another default.
//
// A stranded call stays paused until it is denied. Any other decision on it gives [ErrBatchForeign]. The command
// "toolgen diff" says when a change strands calls. To change what a parameter means, rename it.
func (s *Toolset) Resume(ctx context.Context, b *Batch, decisions ...Decision) (*Batch, error) {
	place := journal.Recording(ctx)
	if err := b.checkResumable(ctx, place, s.keeper != nil); err != nil {
		return nil, err
	}
	if s.keeper != nil && place == nil {
		return s.keeper.Resume(ctx, b, decisions...)
	}
	_, ctx = takeRequester(ctx) // each call has its own
	r := &runner{set: s, place: place, entries: slices.Clone(b.entries), jobs: make([]job, len(b.entries))}
	err := r.check(ctx, b, decisions)
	if place != nil {
		err = r.claimRecorded(ctx, b, err)
	} else if err == nil {
		err = s.claim(ctx, b)
	}
	if err != nil {
		return nil, err
	}
	return r.run(ctx)
}

// check finds all that keeps the batch from going on with these decisions, but its claim.
func (r *runner) check(ctx context.Context, b *Batch, decisions []Decision) error {
	if err := r.findTools(ctx); err != nil {
		return err
	}
	if err := r.assign(decisions, ApproverOf(ctx) != nil); err != nil {
		return err
	}
	if (r.place == nil || r.place.Adopts(b.id)) && !r.set.canClaim(ctx, b) && !r.deniesAll() {
		return errOtherProcess
	}
	return r.checkProvided(ctx)
}

func (b *Batch) checkResumable(ctx context.Context, place *journal.Place, hasStore bool) error {
	switch {
	case b == nil || !b.Paused():
		return errors.New("the batch is not paused")
	case b.scope != ScopeOf(ctx):
		return fmt.Errorf("%w: it was paused in another scope", ErrBatchForeign)
	case place == nil && hasStore: // which knows whether it was decided in time
		return ctx.Err()
	case place == nil && b.Work() != "":
		return errStoredBatch
	}
	decided := time.Now()
	if place != nil {
		decided = place.Decided()
	}
	if !b.expires.IsZero() && !decided.Before(b.expires) {
		return fmt.Errorf("%w: its time ran out at %s", ErrBatchExpired, b.expires.Format(time.RFC3339))
	}
	return ctx.Err()
}

// findTools gives each unfinished call its tool, and notes the paused ones that theirs no longer fits.
func (r *runner) findTools(ctx context.Context) error {
	tools, schemas := finder{set: r.set}, schemaDigests{}
	for i := range r.entries {
		e, j := &r.entries[i], &r.jobs[i]
		if e.finished {
			continue
		}
		switch err := j.find(ctx, &tools, e.Call.Name); {
		case KindOf(err) == Denied && e.pause != nil: // the host may have left the caller out, so the approval is not spent
			j.stranded = fmt.Errorf("%w: %w", ErrBatchForeign, err)
		case KindOf(err) == Denied:
		case err != nil && KindOf(err) != UnknownTool && e.schema != "": // its source may come back
			if j.stranded = err; e.pause == nil {
				return err
			}
		case e.pause == nil: // nobody has seen its arguments, so it is checked as any new call is
		case err != nil:
			j.stranded = fmt.Errorf("%w: this toolset has no tool %s", ErrBatchForeign, e.Call.Name)
		case schemas.of(j.tool) != e.schema:
			if err := j.tool.stillFits(e.pause); err != nil {
				j.stranded = fmt.Errorf("%w: the schema of %s has changed since it paused, so the call can only be denied: %w", ErrBatchForeign, e.Call.Name, err)
			}
			e.pause = e.pause.asking(j.tool)
		}
	}
	return nil
}

type decisionsByID map[string]Decision

// assign checks each decision and hands it to its call.
func (r *runner) assign(decisions []Decision, hasApprover bool) error {
	open := make(decisionsByID, len(decisions))
	for _, d := range decisions {
		if _, twice := open[d.ID]; twice {
			return fmt.Errorf("there are two decisions for %q", d.ID)
		}
		open[d.ID] = d.WithoutNulls()
	}
	for i := range r.entries {
		e, j := &r.entries[i], &r.jobs[i]
		if e.pause == nil {
			continue
		}
		own, err := j.collect(e.pause, open)
		if err != nil {
			return err
		}
		j.decisions.Store(&own)
		j.unanswered = len(own) == 0 && (!hasApprover || j.stranded != nil)
		j.denied = e.pause.state == nil && own[e.requestID].Deny
		if j.stranded != nil {
			for _, d := range own { // all are denials, and neither the tool nor its function can be told
				j.ending, j.denied = denial(d), true
			}
		}
	}
	for _, d := range decisions {
		if _, unused := open[d.ID]; unused {
			return fmt.Errorf("no request of the batch has the id %q", d.ID)
		}
	}
	return nil
}

// collect takes the decisions on p's requests out of open.
func (j *job) collect(p *pause, open decisionsByID) (decisionsByID, error) {
	own, accept := decisionsByID{}, j.tool.accept
	if p.state != nil {
		accept = acceptKind
	}
	for _, request := range p.requests {
		d := open[request.ID]
		if delete(open, request.ID); d.IsEmpty() {
			continue
		}
		if j.stranded != nil && !d.Deny {
			return nil, j.stranded
		}
		if _, err := accept(request, d); err != nil {
			return nil, &decisionError{request.ID, err}
		}
		own[d.ID] = d
	}
	return own, nil
}

// deniesAll reports whether going on would run nothing, now or later.
func (r *runner) deniesAll() bool {
	for i := range r.entries {
		if !r.entries[i].finished && !r.jobs[i].denied {
			return false
		}
	}
	return true
}
