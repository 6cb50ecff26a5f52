package genkittool

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/firebase/genkit/go/ai"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/bridge"
)

// sealLifetime leaves it to the toolset's PauseLifetime how long a call may wait.
const sealLifetime = 100 * 365 * 24 * time.Hour

// A mark is the metadata of an interrupt. Its keys are in users' conversations, and must not change.
type mark struct {
	Batch string `json:"toolgen_batch"` // sealed
	Call  int    `json:"toolgen_call"`  // the index in the batch
}

// Resumed is how far [Tools.Resume] has taken an interrupted conversation.
type Resumed struct {
	// History takes the place of the one that was resumed. It holds the results of the calls that have ended.
	History []*ai.Message
	// Requests are what the calls still wait for. If there are any, store History and resume it again.
	Requests []runtime.Request
	// Responses answer the interrupts of the calls that have ended. Once there are no Requests,
	// give them to [ai.WithToolResponses], and History to [ai.WithMessages].
	Responses []*ai.Part
}

// Requests returns what the interrupted calls at the end of history wait for. Secrets in their arguments are not masked.
func (t *Tools) Requests(history []*ai.Message) ([]runtime.Request, error) {
	groups, err := t.interrupted(history)
	var requests []runtime.Request
	for _, g := range groups {
		requests = append(requests, g.batch.Requests()...)
	}
	return requests, err
}

// Resume runs the interrupted calls at the end of history that have a decision, as [runtime.Toolset.Resume] does.
// Others go to the context's approver, or go on waiting. The model is not asked, and history is not changed.
//
// Some calls may have run even if there is an error, so store the new History whenever there is one.
// If Generate then fails, resume that History with no decisions to get the same Responses again.
func (t *Tools) Resume(ctx context.Context, history []*ai.Message, decisions ...runtime.Decision) (*Resumed, error) {
	groups, err := t.interrupted(history)
	if err != nil {
		return nil, err
	}
	if len(groups) == 0 {
		return nil, errors.New("the conversation does not end with an interrupted call of these tools")
	}
	if err := assign(ctx, groups, decisions); err != nil {
		return nil, err
	}
	last := *history[len(history)-1]
	last.Content = slices.Clone(last.Content)
	resumed := &Resumed{History: append(slices.Clone(history[:len(history)-1]), &last)}
	for _, g := range groups {
		if err == nil {
			err = t.resume(ctx, g)
		}
		resumed.Requests = append(resumed.Requests, g.batch.Requests()...)
		outcomes := g.batch.Outcomes()
		for _, p := range g.parts {
			part := *last.Content[p.index]
			part.Metadata = maps.Clone(part.Metadata)
			part.Metadata["interrupt"] = map[string]any{"toolgen_batch": g.sealed, "toolgen_call": p.call}
			last.Content[p.index] = &part
			if outcome := outcomes[p.call]; runtime.KindOf(outcome.Err) != runtime.Pending {
				resumed.Responses = append(resumed.Responses, respond(part.ToolRequest, outcome))
			}
		}
	}
	return resumed, err
}

func respond(request *ai.ToolRequest, outcome runtime.Outcome) *ai.Part {
	reply := response(outcome)
	part := ai.NewToolResponsePart(&ai.ToolResponse{Name: request.Name, Ref: request.Ref, Output: reply.Output, Content: reply.Content})
	part.Metadata = map[string]any{"interruptResponse": true}
	return part
}

// A group is one batch, with the parts of a message that wait for it.
type group struct {
	sealed    string
	batch     *runtime.Batch
	parts     []place
	decisions []runtime.Decision
}

// A place is a call's index among the parts of its message, and in its batch.
type place struct{ index, call int }

// interrupted opens the batches in the last message.
func (t *Tools) interrupted(history []*ai.Message) ([]*group, error) {
	if len(history) == 0 || history[len(history)-1] == nil {
		return nil, nil
	}
	var groups []*group
	for index, part := range history[len(history)-1].Content {
		m, _ := ai.InterruptAs[mark](part)
		if m.Batch == "" || part.ToolRequest == nil || !t.listed.Has(part.ToolRequest.Name) {
			continue
		}
		i := slices.IndexFunc(groups, func(g *group) bool { return g.sealed == m.Batch })
		if i < 0 {
			batch, err := runtime.Unseal(t.key, m.Batch)
			if errors.Is(err, runtime.ErrBatchForeign) {
				err = fmt.Errorf("%w; give every process the same genkittool.WithKey", err)
			}
			if err != nil {
				return nil, err
			}
			i, groups = len(groups), append(groups, &group{sealed: m.Batch, batch: batch})
		}
		if m.Call < 0 || m.Call >= len(groups[i].batch.Outcomes()) {
			return nil, fmt.Errorf("%w: it has no call %d", runtime.ErrBatchDamaged, m.Call)
		}
		groups[i].parts = append(groups[i].parts, place{index, m.Call})
	}
	return groups, nil
}

// assign hands each decision to its batch, before any of them runs.
func assign(ctx context.Context, groups []*group, decisions []runtime.Decision) error {
	byRequest := map[string]*group{}
	for _, g := range groups {
		if err := bridge.CheckScope(ctx, g.batch); err != nil {
			return err
		}
		for _, request := range g.batch.Requests() {
			byRequest[request.ID] = g
		}
	}
	for _, decision := range decisions {
		g := byRequest[decision.ID]
		if g == nil {
			return fmt.Errorf("%w: no call waits for %q", runtime.ErrBadDecision, decision.ID)
		}
		g.decisions = append(g.decisions, decision)
	}
	return nil
}

// resume takes a group's batch as far as it goes.
func (t *Tools) resume(ctx context.Context, g *group) error {
	if !g.batch.Paused() || g.decisions == nil && runtime.ApproverOf(ctx) == nil {
		return nil
	}
	batch, err := t.set.Resume(ctx, g.batch, g.decisions...)
	if batch == nil {
		return err
	}
	sealed, unsealed := batch.Seal(t.key, sealLifetime)
	if unsealed != nil {
		return errors.Join(err, unsealed)
	}
	g.batch, g.sealed = batch, sealed
	return err
}
