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
		ctx, asked := j.asHolder(ctx), now()
		if d, err = approver(ctx, inner); err != nil || d.IsEmpty() {
			return d, err
		}
		j.mu.Lock()
		request := j.newRequest(inner, nil)
		j.mu.Unlock()
		request.Time = asked
		if d, err = j.store.admit(ctx, request, d); errors.Is(err, runtime.ErrBadDecision) {
			err = errors.Join(err, j.store.allow(ctx, request, d)) // lest the call take what the store does not
		}
		switch {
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

// asHolder gives ctx the caller for whom the work was taken on. An approver answers in their name, which after a decision is not the requester's.
func (j *Job) asHolder(ctx context.Context) context.Context {
	return runtime.WithCaller(ctx, runtime.CallerOf(j.ctx))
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
