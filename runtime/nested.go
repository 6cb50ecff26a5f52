package runtime

import (
	"context"
	"errors"
	"fmt"
	"slices"
)

// This file is for work that pauses inside other work: an agent, a flow or another process behind a tool.
// Such a tool passes the requests outwards with [Suspend], and the decisions inwards from [Context.Resumed].

// AskAgain says what follows when paused work, which waits for requests, was given decisions and refused them
// with err, having run nothing. It returns the requests to wait for again, with err as the Problem of those
// that were answered. It returns nil if no other decisions could do better, and the work has then failed.
func AskAgain(ctx context.Context, requests []Request, decisions []Decision, err error) []Request {
	is := func(reason error) bool { return errors.Is(err, reason) }
	if ctx.Err() != nil || slices.ContainsFunc([]error{ErrBatchDamaged, ErrBatchExpired, ErrBatchResumed, ErrNoOwner}, is) {
		return nil
	}
	if refused, ok := err.(*decisionError); ok { //nolint:errorlint // an error around it may have masked its text
		err = refused.problem // the id is the inner one, which whoever answered has never seen
	}
	again, answered, allDenied := slices.Clone(requests), byID(decisions), true
	for i, r := range again {
		d, ok := answered[r.ID]
		if allDenied = allDenied && d.Deny; ok {
			again[i].Problem = MaskCredentials(err.Error())
		}
	}
	if allDenied && is(ErrBatchForeign) { // otherwise its own caller may yet approve it, or anyone deny it
		return nil
	}
	return again
}

// A decisionError says why a decision does not answer its request.
type decisionError struct {
	id      string
	problem error
}

func (e *decisionError) Error() string {
	return fmt.Sprintf("the decision for %q: %v", e.id, e.problem)
}
func (e *decisionError) Unwrap() []error { return []error{ErrBadDecision, e.problem} }

// Refusals counts the rounds in a row whose decisions were of no use, so that a loop of asking can end.
// Given the count so far, a round's decisions and the requests that followed them, it returns the new count.
func Refusals(before int, decisions []Decision, requests []Request) int {
	answered := byID(decisions)
	for _, r := range requests {
		if _, ok := answered[r.ID]; ok && r.Problem != "" {
			return before + 1
		}
	}
	return 0
}

func byID(decisions []Decision) decisionsByID {
	found := make(decisionsByID, len(decisions))
	for _, d := range decisions {
		found[d.ID] = d
	}
	return found
}

// Ask puts the requests of work that is no call, such as a flow's run, to the context's approver, and returns
// the decisions that it makes. The approver sees them as those of a suspended call with the given tool and id.
func Ask(ctx context.Context, tool, id string, requests []Request) (decisions []Decision, err error) {
	approver := ApproverOf(ctx)
	if approver == nil {
		return nil, nil
	}
	defer func() {
		if cause := recover(); cause != nil {
			decisions, err = nil, panicked(cause)
		}
	}()
	call := &Context{Context: ctx, Tool: &Tool{Name: tool}, CallID: id, Attempt: 1}
	for _, request := range requests {
		inner := request.ID
		request.ID = id + "/" + inner
		decision, err := approver.answer(call, request, acceptKind)
		if err != nil {
			return nil, maskCredentials(err)
		}
		if decision.ID = inner; !decision.IsEmpty() {
			decisions = append(decisions, decision)
		}
	}
	return decisions, nil
}
