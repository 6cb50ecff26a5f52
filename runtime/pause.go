package runtime

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/toolgen-dev/toolgen/runtime/internal/conform"
)

// A pause is where a call stands while it waits. It never holds the user's or the host's values.
type pause struct {
	args     []byte
	requests []Request
	// admitted says that the call is past its guard, approval and before hook.
	admitted bool
	// state is set if the function itself paused. The requests are then its own.
	state []byte
	// meaning is what the tool's schema made of args. It is nil in version 1 of the stored form.
	meaning *conform.Meaning
	// caller is who made the call, as far as the pipeline saw. The batch's entry takes it over.
	caller valuePrints
}

// gate asks for approval and the user's input together, and checks the call again with what came.
func (c *call) gate() error {
	tool := c.tool
	if c.prior == nil && !tool.MayPause() {
		return nil
	}
	approval, err := c.needsApproval()
	if err != nil || !approval && tool.binding.askSchema == nil {
		return err
	}
	approved, err := c.consult(approval)
	if err != nil || approved || tool.binding.needsApproval == nil {
		return err
	}
	// The predicate may go by the values that have only now come.
	if approval, err = c.needsApproval(); approval {
		_, err = c.consult(true)
	}
	return err
}

// consult puts the call to a person, takes over what they changed or supplied, and runs the guards again.
func (c *call) consult(approval bool) (approved bool, err error) {
	tool := c.tool
	decision, err := c.decide(Request{Approval: approval, InputSchema: tool.binding.askSchema})
	if err != nil {
		return false, err
	}
	if decision.Args != nil {
		c.args, c.isPlain = decision.Args, false
	}
	if decision.Approve {
		c.approvedBy = decision.By
	}
	c.input, c.decoded = decision.Input, nil
	// Even with nothing changed, time has passed while the person thought.
	return decision.Approve, c.check(tool.Config.Guard, tool.binding.guard)
}

// external takes the result of a call from the host.
func (c *call) external() error {
	decision, err := c.decide(Request{External: true})
	if err != nil {
		return err
	}
	if decision.Result == nil {
		return errors.New(decision.Failure)
	}
	c.result = *decision.Result
	return nil
}

// decide gets the answer to one of the tool's own requests. The error is a denial, a failure or the pause.
func (c *call) decide(request Request) (Decision, error) {
	plain, err := c.plain()
	if err != nil {
		return Decision{}, err
	}
	request.ID, request.Tool, request.Args = c.inv.requestID, plain.Name, plain.Args
	decision, err := c.ask(request, c.tool.accept)
	switch {
	case err != nil:
		return Decision{}, err
	case decision.IsEmpty():
		return Decision{}, c.pause(&pause{requests: []Request{request}, admitted: request.External})
	case decision.Deny:
		return Decision{}, denial(decision)
	}
	return decision, nil
}

// maxTries is how often an approver may give an answer that cannot be used.
const maxTries = 3

// ask uses up the decision that Resume brought for request, or else turns to the approver.
// With no answer from either, the decision is empty.
func (c *call) ask(request Request, accept func(Request, Decision) (Decision, error)) (Decision, error) {
	if brought, ok := c.decisions[request.ID]; ok {
		delete(c.decisions, request.ID)
		// It no longer fits if the call has come to need more since it paused.
		if decision, err := accept(request, brought); err == nil {
			return decision, nil
		}
	}
	approver := ApproverOf(c.ctx)
	if approver == nil {
		return Decision{}, nil
	}
	c.showRequests(request)
	if turn := c.inv.approver; turn != nil {
		if err := turn.lock(c.ctx); err != nil {
			return Decision{}, notRun(err)
		}
		defer turn.unlock()
	}
	return approver.answer(c.context(1), request, accept)
}

// answer asks until the approver gives a decision that accept takes, or an empty one.
func (approver Approver) answer(ctx *Context, request Request, accept func(Request, Decision) (Decision, error)) (Decision, error) {
	for range maxTries {
		if err := ctx.Err(); err != nil {
			return Decision{}, notRun(err)
		}
		decision, err := approver(ctx, request)
		if err != nil {
			return Decision{}, fmt.Errorf("the call got no decision: %w", err)
		}
		if decision = decision.WithoutNulls(); decision.IsEmpty() {
			return Decision{}, nil
		}
		decision.ID = request.ID
		if decision, err = accept(request, decision); err == nil {
			return decision, nil
		}
		request.Problem = err.Error()
	}
	return Decision{}, fmt.Errorf("the call got no decision that could be used: %s", request.Problem)
}

// A turnLock lets one call of a batch at a time speak to the approver.
// Unlike the wait for a mutex, the wait for it ends with a context.
type turnLock struct {
	once  sync.Once
	taken chan struct{}
}

func (l *turnLock) lock(ctx context.Context) error {
	l.once.Do(func() { l.taken = make(chan struct{}, 1) })
	select {
	case l.taken <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (l *turnLock) unlock() { <-l.taken }

// pause records where the call stands, and returns the error that says so.
func (c *call) pause(p *pause) error {
	p.args = c.args
	c.showRequests(p.requests...)
	if c.inv.approver != nil { // only a batch can be resumed
		meaning, _ := c.tool.meaningOf(p.args) // a tool from NewTool may take what does not fit
		p.meaning, p.caller = &meaning, c.inv.caller.with(c.ctx)
	}
	c.paused = p
	return &CallError{Kind: Pending, Err: p.reason()}
}

func (p *pause) reason() error {
	switch first := p.requests[0]; {
	case first.Approval:
		return errors.New("the call waits for approval")
	case first.External:
		return errors.New("the call waits for its external result")
	}
	return errors.New("the call waits for the user's input")
}
