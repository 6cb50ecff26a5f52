package runtime

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"

	"github.com/toolgen-dev/toolgen/runtime/internal/journal"
	"github.com/toolgen-dev/toolgen/runtime/internal/secret"
)

// This file records a batch's calls in a store's journal, and reads them back when the batch is run again after a crash.

// A recordedCall is a call as one try at its batch left it.
type recordedCall struct {
	Entry     storedEntry `json:"entry"`
	Unsettled bool        `json:"unsettled,omitempty"`
}

// claimRecorded takes the place of a claim, as a store hands its work to one process at a time. It commits the decisions, unless there is a refusal.
func (r *runner) claimRecorded(ctx context.Context, b *Batch, refusal error) error {
	key := r.place.Next(r.place.Path + ":resumed")
	if refusal != nil && r.place.Recall(key) != nil { // an earlier try has run calls, which asking again would repeat
		r.place.Halt(refusal)
	}
	if refusal == nil && r.place.Adopts(b.id) {
		refusal = r.set.claim(ctx, b)
	}
	if refusal != nil {
		return refusal
	}
	r.place.Note(key, []byte("true"))
	return r.place.Commit()
}

// runRecorded is runCall for a batch that has a journal.
func (r *runner) runRecorded(ctx context.Context, i int) {
	e, j := &r.entries[i], &r.jobs[i]
	j.place = r.place.Below(strconv.Quote(e.requestID))
	j.place.Key = r.place.Next(j.place.Path)
	if r.recall(i) {
		r.heed(i)
		return
	}
	if steps, ok := r.place.Journal.(journal.Scheduler); ok {
		if !steps.Admits(journal.Slot{Batch: r.place.Path, Key: j.place.Key, Tool: e.Call.Name, Index: i, Concurrency: r.set.concurrency}) {
			r.paused.Store(true)
			return
		}
	}
	defer r.record(i)
	r.runCall(journal.With(ctx, j.place), i)
}

// recall reports whether the journal knows how the call ended or paused, and takes that over.
func (r *runner) recall(i int) bool {
	e, j := &r.entries[i], &r.jobs[i]
	switch ending := r.place.Ending(j.place.Key); {
	case ending.Data != nil:
		var recorded recordedCall
		if err := json.Unmarshal(ending.Data, &recorded); err != nil {
			r.place.Halt(fmt.Errorf("%w: %w", ErrBatchDamaged, err))
			return false
		}
		*e = recorded.Entry.entry()
		j.unsettled.Store(recorded.Unsettled)
	case ending.Result != "" && !j.tool.missing:
		result, err := j.tool.supplied(Result{JSON: json.RawMessage(ending.Result)})
		if err != nil {
			r.place.Reject(j.place.Key, err)
			return false
		}
		r.finish(i, *result, nil)
	case ending.Result != "":
		r.finish(i, Result{JSON: json.RawMessage(ending.Result)}, nil)
	case ending.Failure != "":
		refusal := &CallError{Kind: Denied, Err: errors.New(ending.Failure)} // of another attempt; the call itself may have run
		r.finish(i, Result{}, &CallError{Kind: Failed, Tool: e.Call.Name, Err: Permanent(refusal)})
	default:
		return false
	}
	return true
}

// record leaves out an outcome that is only the interruption's doing, so that the next try takes the call up again.
func (r *runner) record(i int) {
	e, j := &r.entries[i], &r.jobs[i]
	started := j.started.Load()
	if !started && errors.Is(e.Err, ErrBatchForeign) { // a process that has the requester's values can go on
		r.place.Halt(e.Err)
	}
	unknown := e.Err != nil && (j.unsettled.Load() || OutcomeUnknown(e.Err))
	if halted := r.place.Halted(); halted != nil && e.Err != nil {
		if !started || !e.finished || unknown || errors.Is(e.Err, halted) || errors.Is(e.Err, context.Canceled) {
			return
		}
	}
	kept := *e
	if _, travels := r.place.Journal.(journal.Scheduler); travels {
		kept.Outcome = kept.Compact()
	}
	recorded := recordedCall{kept.stored(), j.unsettled.Load()}
	if e.pause != nil && recorded.Entry.Schema == "" {
		recorded.Entry.Schema = schemaDigests{}.of(j.tool)
	}
	outcome := journal.Outcome{Kind: string(KindOf(e.Err)), Unknown: started && unknown}
	if e.Err != nil {
		outcome.Error = e.Text
	}
	var err error
	if outcome.Data, err = json.Marshal(recorded); err != nil {
		r.place.Halt(err)
		return
	}
	r.place.End(j.place.Key, journal.Call{ID: e.Call.ID, Tool: e.Call.Name}, outcome)
}

// recordStart comes before the function. If it fails, the function must not run.
func (c *call) recordStart() error {
	place := c.inv.place
	if place == nil {
		return nil
	}
	if err := c.ctx.Err(); err != nil {
		return notRun(err)
	}
	config := &c.tool.Config
	err := place.Start(place.Key, journal.Call{
		ID: c.inv.id, Tool: c.tool.Name, Args: string(c.shown(c.args)), ApprovedBy: c.approvedBy,
		Repeatable: config.ReadOnly || config.Idempotent || c.tool.Durable,
	})
	if err != nil {
		return notRun(err)
	}
	c.inv.started.Store(true)
	return nil
}

// shown returns the call's arguments as a store may show them.
func (c *call) shown(args []byte) []byte {
	masker := c.tool.masker(c.args, c.input)
	return secret.InJSON(c.tool.Mask(args), func(text string) string { return secret.Credentials(masker.Text(text)) })
}

// showRequests tells the journal how to mask requests, which only the call that makes them knows, however deep it is.
func (c *call) showRequests(requests ...Request) {
	place := journal.PlaceOf(c.ctx)
	if place == nil {
		return
	}
	for _, r := range requests {
		place.Show(r.Tool, r.Args, c.shown(r.Args))
	}
}
