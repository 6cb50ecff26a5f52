package store

import (
	"context"
	"errors"
	"fmt"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/store/internal/table"
)

// Resume is [Store.Decide] for a host that holds the pause itself. The decisions have the ids that its batch
// gives the requests, and ctx must have the requester's scope and values. A pause that no store has seen becomes work of that name.
//
// If there is no Work, the error is a refusal or [ErrInterrupted]. Beside a Work, it is the worker's.
func (s *Store) Resume(ctx context.Context, name string, p Pause, decisions []runtime.Decision, worker Worker) (*Work, error) {
	id := p.Batch.Work()
	if id == "" {
		id = digest(p.Batch.ID())[:16]
	}
	var admitted []runtime.Decision
	j, err := s.hold(ctx, id, func(record *workRecord, row *table.Row, held bool) (err error) {
		switch {
		case record.Pause != p.Batch.ID() || row.State == ended:
			return errGone(p.Batch)
		case record.Name != name || record.Requester.Scope != runtime.ScopeOf(ctx):
			return fmt.Errorf("%w: it is work of %s, or of another scope", runtime.ErrBatchForeign, record.Name)
		}
		admitted, err = s.admitAll(ctx, record, decisions, !held && row.State == string(Running))
		return err
	})
	if errors.Is(err, ErrNotFound) && p.Batch.Work() == "" {
		j = s.adopt(ctx, id, name, p)
		if admitted, err = s.admitAll(ctx, &j.record, decisions, false); err != nil {
			j.drop()
		}
	}
	switch {
	case errors.Is(err, ErrNotFound):
		return nil, fmt.Errorf("%w: this store does not have it, or has pruned it", runtime.ErrBatchForeign)
	case err != nil:
		return nil, err
	}
	j.decide(admitted...)
	if j.before == nil && !j.record.Active { // for the context's approver to answer
		j.before = j.record.snapshot()
		j.takeDecisions()
		j.record.Decided = now()
	}
	work, err := j.drive(ctx, worker)
	if work != nil && work.Value == nil {
		return nil, j.interrupted(errors.New("a crash has left it with a new request, which the store lists"))
	}
	return work, err
}

func errGone(b *runtime.Batch) error {
	if expires := b.Expires(); !expires.IsZero() && !now().Before(expires) {
		return runtime.ErrBatchExpired
	}
	return runtime.ErrBatchResumed
}

// admitAll returns the decisions under the store's ids.
func (s *Store) admitAll(ctx context.Context, record *workRecord, decisions []runtime.Decision, cutOff bool) (admitted []runtime.Decision, _ error) {
	requests := map[string]Request{}
	for _, w := range record.Waits {
		requests[w.Request.Call] = w.Request
	}
	for _, d := range decisions {
		request, open := requests[d.ID]
		if !open {
			return nil, fmt.Errorf("%w: no request of the batch has the id %q, or it has two decisions", runtime.ErrBadDecision, d.ID)
		}
		if delete(requests, d.ID); d.IsEmpty() {
			continue
		}
		d.ID = request.ID
		d, err := s.admit(ctx, request, d)
		if err == nil {
			err = record.mayDecide(d, cutOff)
		}
		if err != nil {
			return nil, fmt.Errorf("the decision for %q: %w", request.Call, err)
		}
		admitted = append(admitted, d)
	}
	return admitted, nil
}

// adopt makes work of a pause from elsewhere. The claim outlasts the work, so the batch is not adopted again after pruning.
func (s *Store) adopt(ctx context.Context, id, name string, p Pause) *Job {
	j := s.create(ctx, id, name, p.State)
	j.adopted = p.Batch.ID()
	j.add(claim(p.Batch.ID(), p.Batch.Expires()))
	j.pause(&p)
	return j
}
