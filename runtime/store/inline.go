package store

import (
	"context"
	"errors"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/internal/journal"
)

// withInlineAnswers holds the context's approver to the store's rule, logs its answers, and repeats them when the work is done again.
func (j *Job) withInlineAnswers(ctx context.Context) context.Context {
	approver := runtime.ApproverOf(ctx)
	if approver == nil && !j.record.Inline {
		return ctx
	}
	return runtime.WithApprover(ctx, func(ctx context.Context, inner runtime.Request) (d runtime.Decision, err error) {
		r := recorder{j}
		key := r.Next(journal.PlaceOf(ctx).Path + "?" + requestDigest(inner))
		if earlier := r.Recall(key); earlier != nil {
			err = decode(earlier, &d)
			return d, err
		}
		if approver == nil {
			return d, nil
		}
		asked := now()
		if d, err = approver(ctx, inner); err != nil || d.IsEmpty() {
			return d, err
		}
		j.mu.Lock()
		request := j.newRequest(inner, nil)
		j.mu.Unlock()
		request.Time = asked
		switch d, err = j.store.admit(ctx, request, d); {
		case errors.Is(err, ErrNotAllowed): // it waits for someone who is
			j.unask(request)
			return runtime.Decision{}, nil
		case err != nil: // the call asks again, with the problem
			j.unask(request)
			return d, nil
		}
		return d, j.answered(key, request, d)
	})
}

// unask frees the id of a request that was never stored, if it is the last.
func (j *Job) unask(r Request) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if r.ID == j.requestID(j.record.Asked) {
		j.record.Asked--
	}
}

func (j *Job) answered(key string, request Request, d runtime.Decision) error {
	if !hasSecretInput(request, d) {
		recorder{j}.Note(key, encode(d))
	}
	j.mu.Lock()
	j.record.Inline = true
	j.logRequest(request)
	j.add(j.logDecision(request, d).write())
	j.mu.Unlock()
	return j.Commit()
}
