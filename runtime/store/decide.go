package store

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/internal/conform"
	"github.com/toolgen-dev/toolgen/runtime/internal/edit"
	"github.com/toolgen-dev/toolgen/runtime/internal/jsontree"
	"github.com/toolgen-dev/toolgen/runtime/store/internal/table"
)

// Decide answers the request whose id the decision has, and goes on with its work until that ends or pauses again.
// If this process lacks the work's toolset, agent or flow, the decision is stored for [Store.Recover] in one that has it.
//
// Of several decisions on one request exactly one wins, and the others get [ErrDecided]. Only if the winner's process
// was cut off does their own decision, made again, go on with the work. The failure of the work itself is in the [Work], and is no error.
//
// A decision that does not fit its request changes nothing. In edited arguments, a *** that is left in place keeps
// its secret.
func (s *Store) Decide(ctx context.Context, d runtime.Decision) (*Work, error) {
	request, err := s.Request(ctx, d.ID)
	if err != nil {
		return nil, err
	}
	if d, err = s.admit(ctx, request, d); err != nil {
		return nil, fmt.Errorf("request %s: %w", d.ID, err)
	}
	worker := s.worker(request.Name)
	if worker == nil && hasSecretInput(request, d) {
		return nil, fmt.Errorf("request %s: its secret values are never stored, so give them to a process that has %s", d.ID, request.Name)
	}
	j, err := s.hold(ctx, request.Work, func(record *workRecord, row *table.Row, held bool) error {
		return record.mayDecide(d, worker != nil && !held && row.State == string(Running))
	})
	if errors.Is(err, ErrDecided) && request.Status == Expired {
		err = ErrExpired
	}
	if err != nil {
		return nil, fmt.Errorf("request %s: %w", d.ID, err)
	}
	j.decide(d)
	return s.goOn(ctx, j, worker)
}

// admit checks that a decision is the right kind, and is made by someone who may. It returns the decision with their name.
func (s *Store) admit(ctx context.Context, r Request, d runtime.Decision) (runtime.Decision, error) {
	d.By = cmp.Or(d.By, runtime.CallerOf(ctx).Subject)
	_, err := json.Marshal(d)
	if err == nil && r.IsInquiry() {
		_, _, err = d.Verdict()
	} else if err == nil {
		err = d.Answers(r.Request)
	}
	if err != nil {
		return d, fmt.Errorf("%w: %w", runtime.ErrBadDecision, err)
	}
	return d, s.allow(ctx, r, d)
}

func (s *Store) allow(ctx context.Context, r Request, d runtime.Decision) error {
	if err := s.MayDecide(ctx, r, d); err != nil {
		return fmt.Errorf("%w: %w", ErrNotAllowed, err)
	}
	return nil
}

// mayDecide passes a decision on a pending request. If the work was cut off, it passes the one that was made before, too.
func (r *workRecord) mayDecide(d runtime.Decision, cutOff bool) error {
	switch w := r.find(d.ID); {
	case w == nil:
		return ErrDecided
	case w.Request.hasExpired() || r.hasLapsed():
		return ErrExpired
	case w.isPending(), cutOff && w.Answer == answerDigest(w.Request, d):
		return nil
	}
	return ErrDecided
}

// answerDigest covers who has decided what, but for secret input.
func answerDigest(r Request, d runtime.Decision) string {
	if hasSecretInput(r, d) {
		d.Input = nil
	}
	return digest(string(encode(d)))
}

func statusOf(d runtime.Decision) Status {
	switch {
	case d.Deny:
		return Denied
	case d.Approve:
		return Approved
	}
	return Answered
}

func hasSecretInput(r Request, d runtime.Decision) bool {
	schema, err := jsontree.ParseSchema(r.InputSchema)
	return d.Input != nil && err == nil && conform.HasSecrets(schema)
}

// decide adds decisions to the next commit, which comes once the worker has checked them.
func (j *Job) decide(decisions ...runtime.Decision) {
	before := j.record.snapshot()
	for _, d := range decisions {
		w := j.record.find(d.ID)
		if hasSecretInput(w.Request, d) {
			j.secrets[d.ID] = d.Input
		}
		if !w.isPending() {
			continue
		}
		j.before, j.changed = before, true
		w.Request, w.Answer = j.logDecision(w.Request, d), answerDigest(w.Request, d)
		if j.close(w.Request); w.Step != "" {
			j.resolve(*w, d)
			continue
		}
		if w.SecretInput = j.secrets[d.ID] != nil; w.SecretInput {
			d.Input = nil
		}
		if d.Args != nil && w.Args != "" {
			d.Args = edit.Unmask(d.Args, w.Request.Args, validJSON(w.Args))
		}
		w.Decision = &d
	}
}

// logDecision returns the request as the decision leaves it.
func (j *Job) logDecision(r Request, d runtime.Decision) Request {
	r.Status, r.By, r.Reason, r.Closed = statusOf(d), d.By, cmp.Or(d.Reason, d.Failure), now()
	e := r.entry(EventDecision)
	e.By, e.Result, e.Reason = r.By, string(r.Status), r.Reason
	if again, result, err := d.Verdict(); r.IsInquiry() && err == nil && again {
		e.Reason = "run it again"
	} else if r.IsInquiry() && result != nil {
		e.Reason = "take it as done"
	}
	j.log(e)
	if edited := edit.Keys(r.Args, d.Args); edited != nil {
		e = r.entry(EventEdit)
		e.By, e.Edited = d.By, edited
		j.log(e)
	}
	return r
}

// goOn drives a job away from whoever began it.
func (s *Store) goOn(ctx context.Context, j *Job, worker Worker) (*Work, error) {
	work, err := j.drive(ctx, s.forRequester(worker))
	if work == nil {
		return nil, err
	}
	if j.ended && s.config.OnEnd != nil {
		s.config.OnEnd(j.record.Requester.Context(ctx), work)
	}
	return work, nil
}

func (s *Store) forRequester(worker Worker) Worker {
	if worker == nil {
		return nil
	}
	return func(ctx context.Context, job *Job) (_ *Stop, err error) {
		ctx = runtime.WithSession(job.record.Requester.Context(ctx), runtime.Session{})
		if s.config.Restore == nil {
			return worker(ctx, job)
		}
		approver := runtime.ApproverOf(ctx)
		switch ctx, err = s.config.Restore(runtime.WithApprover(ctx, nil)); {
		case err != nil:
			return nil, fmt.Errorf("restore the requester's context: %w", err)
		case runtime.ApproverOf(ctx) == nil:
			ctx = runtime.WithApprover(ctx, approver)
		case !job.record.isRun(): // whose answers all go through Answer
			ctx = job.withInlineAnswers(ctx)
		}
		return worker(ctx, job)
	}
}
