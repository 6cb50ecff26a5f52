package einotool

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/cloudwego/eino/adk"
	"github.com/cloudwego/eino/components/tool"
	"github.com/cloudwego/eino/compose"
	"github.com/cloudwego/eino/schema"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/bridge"
)

// A Pause is the Info of the interrupt by which a call waits for a person.
type Pause struct {
	// Requests has one request, or perhaps several if the tool runs other tools. Secrets in their arguments are not masked.
	Requests []runtime.Request
}

// String leaves the arguments out, as Eino prints an interrupt in errors and traces.
func (p *Pause) String() string { return "the call waits for a decision" }

// A storedBatch is the state of an interrupt: the JSON of a paused batch with one call.
type storedBatch string

// String leaves the arguments out, as Pause's does.
func (storedBatch) String() string { return "a paused batch" }

// A halt tells the later calls of an agent's turn that an earlier one has not ended.
// A checkpoint keeps only exported fields, so it no longer holds once the run is resumed.
type halt struct {
	Version int
	cause   error
	turn    *schema.Message // a middleware may turn the cause into a result, and the run then goes on
}

const haltKey = "toolgen_halt"

// These names are in users' checkpoints, and must not change.
func init() {
	schema.RegisterName[*Pause]("toolgen_pause")
	schema.RegisterName[storedBatch]("toolgen_batch")
	schema.RegisterName[*halt](haltKey)
}

// call takes a call as far as it goes. The error is an interrupt, or one that ends the run.
func (n *node) call(ctx context.Context, name, args string) (outcome runtime.Outcome, err error) {
	if _, paused, stored := tool.GetInterruptState[storedBatch](ctx); paused {
		outcome, err = n.resume(ctx, stored)
	} else if err = n.heldBack(ctx); err == nil {
		outcome, err = n.start(ctx, n.listed.Call(compose.GetToolCallID(ctx), name, []byte(args)))
	}
	if err != nil && n.listed.Sequential {
		_ = adk.SetRunLocalValue(ctx, haltKey, &halt{Version: 1, cause: err, turn: turnOf(ctx)}) // which fails outside an agent
	}
	return outcome, err
}

// heldBack returns the interrupt or the error of a call that comes after a halt in its turn.
func (n *node) heldBack(ctx context.Context) error {
	if !n.listed.Sequential {
		return nil
	}
	value, _, _ := adk.GetRunLocalValue(ctx, haltKey)
	h, ok := value.(*halt)
	if !ok || h.cause == nil || h.turn != turnOf(ctx) {
		return nil
	}
	if _, paused := compose.IsInterruptRerunError(h.cause); paused {
		return tool.Interrupt(ctx, "the call waits for an earlier one")
	}
	return errors.New("the call did not run, as an earlier one failed")
}

var errSharedID = errors.New("it may have to wait for a person; make it again as the only call of a turn")

func (n *node) start(ctx context.Context, call runtime.Call) (runtime.Outcome, error) {
	if sharesID(ctx, call.ID) {
		if approver := runtime.ApproverOf(ctx); approver != nil {
			ctx = runtime.WithApprover(ctx, bridge.MustDecide(approver, errSharedID))
		} else if t, err := n.set.Lookup(ctx, call.Name); err == nil && t.MayPause() {
			return runtime.Outcome{Text: call.Name + ": the call did not run, as " + errSharedID.Error()}, nil
		}
	}
	batch, err := n.set.Run(ctx, []runtime.Call{call})
	return conclude(ctx, batch, err)
}

// sharesID reports whether several calls of an agent's turn have this id. Eino could not resume one of them,
// as it would take another's result for its own.
func sharesID(ctx context.Context, id string) bool {
	count := 0
	if turn := turnOf(ctx); turn != nil {
		for _, call := range turn.ToolCalls {
			if call.ID == id {
				count++
			}
		}
	}
	return count > 1
}

// turnOf returns the message whose calls an agent is running, or nil outside an agent.
func turnOf(ctx context.Context) (turn *schema.Message) {
	_ = compose.ProcessState(ctx, func(_ context.Context, state *adk.State) error { //nolint:staticcheck // nothing else shows a tool its turn
		if last := len(state.Messages) - 1; last >= 0 {
			turn = state.Messages[last]
		}
		return nil
	})
	return turn
}

func (n *node) resume(ctx context.Context, stored storedBatch) (runtime.Outcome, error) {
	var paused runtime.Batch
	if err := paused.UnmarshalJSON([]byte(stored)); err != nil {
		return runtime.Outcome{}, err
	}
	if err := bridge.CheckScope(ctx, &paused); err != nil {
		return runtime.Outcome{}, err
	}
	requests := paused.Requests()
	decisions, err := decisionsOf(ctx, requests)
	if err == nil && len(decisions) == 0 && runtime.ApproverOf(ctx) == nil {
		return runtime.Outcome{}, tool.StatefulInterrupt(ctx, &Pause{requests}, stored)
	}
	if err == nil {
		var batch *runtime.Batch
		if batch, err = n.set.Resume(ctx, &paused, decisions...); batch != nil {
			return conclude(ctx, batch, err)
		}
	}
	// Failing the run would lose the results of the turn's other calls, as Eino would save no checkpoint.
	again := runtime.AskAgain(ctx, requests, decisions, err)
	if again == nil {
		return runtime.Outcome{}, err
	}
	if !slices.ContainsFunc(again, func(r runtime.Request) bool { return r.Problem != "" }) { // no decision named a request
		again[0].Problem = runtime.MaskCredentials(err.Error())
	}
	return runtime.Outcome{}, tool.StatefulInterrupt(ctx, &Pause{again}, stored)
}

// decisionsOf returns the data that the host has resumed this call with.
func decisionsOf(ctx context.Context, requests []runtime.Request) ([]runtime.Decision, error) {
	_, _, data := tool.GetResumeContext[any](ctx)
	switch data := data.(type) {
	case nil:
		return nil, nil
	case []runtime.Decision:
		return data, nil
	case runtime.Decision:
		if data.ID == "" && len(requests) == 1 { // the interrupt's id has said which is meant
			data.ID = requests[0].ID
		}
		return []runtime.Decision{data}, nil
	}
	return nil, fmt.Errorf("the interrupt was resumed with a %T; give a runtime.Decision, or a slice of them", data)
}

// conclude returns the outcome of a batch of one call, or its interrupt.
func conclude(ctx context.Context, batch *runtime.Batch, err error) (runtime.Outcome, error) {
	if err != nil {
		return runtime.Outcome{}, err
	}
	if !batch.Paused() {
		return batch.Outcomes()[0], nil
	}
	stored, err := batch.MarshalJSON()
	if err != nil {
		return runtime.Outcome{}, err
	}
	return runtime.Outcome{}, tool.StatefulInterrupt(ctx, &Pause{batch.Requests()}, storedBatch(stored))
}
