package runtime

import (
	"context"
	"sync/atomic"

	"github.com/toolgen-dev/toolgen/runtime/internal/journal"
)

// An invocation is one call as a batch and its middleware see it. Middleware may
// send it down the pipeline more than once, and each pass is a [call] of its own.
type invocation struct {
	tool      *Tool
	id        string
	requestID string         // id, made unique within the batch
	args      []byte         // as the batch was given them; nil outside one
	prior     *pause         // where an earlier run left the call
	caller    valuePrints    // who made the call, if it has been paused
	approver  *turnLock      // the batch's; nil outside one
	place     *journal.Place // where a store records the call; nil with none
	starting  func()         // called before the function runs; nil if nobody watches
	trial     *trial         // set if the call is only to show what middleware provides
	// ending is how the call ends, if that is settled without its tool: none has its name, or it is stranded and denied.
	ending error

	decisions atomic.Pointer[decisionsByID] // the first pass takes them, so one approval runs one call
	paused    atomic.Pointer[pause]
	attempts  atomic.Int32
	started   atomic.Bool // its start is in the journal
	unsettled atomic.Bool // the work of an attempt may go on, here or in a service that it called
}

// standalone is the invocation of every call outside a batch that has no middleware. Nothing changes it.
var standalone invocation

// serve runs the call, through its middleware if it has any.
func (inv *invocation) serve(ctx context.Context, args []byte) (Result, error) {
	if len(inv.tool.layers) == 0 {
		return inv.pass(ctx, args)
	}
	ctx = &Context{Context: ctx, Tool: inv.tool, CallID: inv.id, state: &callState{invocation: inv}}
	return inv.tool.layers[0].handle(ctx, Call{ID: inv.id, Name: inv.tool.Name, Args: args})
}

// pass takes the call through the pipeline once, and notes where that left it.
func (inv *invocation) pass(ctx context.Context, args []byte) (Result, error) {
	switch {
	case inv.ending != nil:
		return Result{}, inv.ending
	case inv.trial != nil:
		return Result{}, inv.endTrial(ctx)
	}
	c := call{ctx: inv.caller.withholdOthers(ctx), tool: inv.tool, inv: inv, args: args}
	if inv.prior != nil {
		c.args, c.isPlain = inv.prior.args, true // those that the person saw
		if decisions := inv.decisions.Swap(nil); decisions != nil {
			c.prior, c.decisions = inv.prior, *decisions
		}
	}
	err := c.start()
	inv.paused.Store(c.paused)
	inv.attempts.Add(c.attempts)
	if c.unsettled {
		inv.unsettled.Store(true)
	}
	return c.result, err
}
