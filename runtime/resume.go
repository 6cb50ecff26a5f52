package runtime

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/toolgen-dev/toolgen/runtime/internal/conform"
)

// The reasons why a batch cannot be resumed. After any of them, nothing has run.
var (
	ErrBatchDamaged = errors.New("the batch is damaged")
	ErrBatchForeign = errors.New("the batch belongs elsewhere") // to another scope, key or release, or to other tools
	ErrBatchExpired = errors.New("the batch has expired")
	ErrBatchResumed = errors.New("the batch has been resumed already")
)

// Resume goes on with a paused batch, and returns a new one as Run does. Calls that have
// ended are kept. Calls without a decision go to the context's approver, or stay paused.
//
// A batch can be resumed once. If Resume returns no batch, nothing has run and b is not used up,
// so a decision that was refused can be corrected.
func (s *Toolset) Resume(ctx context.Context, b *Batch, decisions ...Decision) (*Batch, error) {
	if err := b.checkResumable(ctx); err != nil {
		return nil, err
	}
	r := &runner{set: s, entries: slices.Clone(b.entries), jobs: make([]job, len(b.entries))}
	if err := r.findTools(ctx); err != nil {
		return nil, err
	}
	if err := r.assign(decisions, approverOf(ctx) != nil); err != nil {
		return nil, err
	}
	if err := r.checkProvided(ctx); err != nil {
		return nil, err
	}
	first, err := s.claims.Claim(ctx, b.id, b.expires)
	if err != nil {
		return nil, fmt.Errorf("claim the batch: %w", err)
	}
	if !first {
		return nil, ErrBatchResumed
	}
	return r.run(ctx)
}

func (b *Batch) checkResumable(ctx context.Context) error {
	switch {
	case b == nil || !b.Paused():
		return errors.New("the batch is not paused")
	case b.scope != ScopeOf(ctx):
		return fmt.Errorf("%w: it was paused in another scope", ErrBatchForeign)
	case hasPassed(b.expires):
		return fmt.Errorf("%w: its time ran out at %s", ErrBatchExpired, b.expires.Format(time.RFC3339))
	}
	return ctx.Err()
}

// findTools checks that each unfinished call's tool is still the one that it paused with.
func (r *runner) findTools(ctx context.Context) error {
	tools, schemas := finder{set: r.set}, schemaDigests{}
	for i, e := range r.entries {
		if e.finished {
			continue
		}
		tool, err := tools.find(ctx, e.Call.Name)
		switch {
		case e.schema == "": // it was unknown then too
		case KindOf(err) == UnknownTool:
			return fmt.Errorf("%w: this toolset has no tool %s", ErrBatchForeign, e.Call.Name)
		case err != nil:
			return err
		case schemas.of(tool) != e.schema:
			return fmt.Errorf("%w: the schema of %s has changed since it paused", ErrBatchForeign, e.Call.Name)
		}
		r.jobs[i].prepare(tool, err)
	}
	return nil
}

type decisionsByID map[string]Decision

// assign checks each decision and hands it to its call.
func (r *runner) assign(decisions []Decision, hasApprover bool) error {
	open := make(decisionsByID, len(decisions))
	for _, d := range decisions {
		if _, twice := open[d.ID]; twice {
			return fmt.Errorf("there are two decisions for %q", d.ID)
		}
		open[d.ID] = d.withoutNulls()
	}
	for i, e := range r.entries {
		if e.pause == nil {
			continue
		}
		j := &r.jobs[i]
		own, err := e.pause.collect(open, j.ticket.tool)
		if err != nil {
			return err
		}
		j.ticket.decisions.Store(&own)
		j.resting = len(own) == 0 && !hasApprover
	}
	for _, d := range decisions {
		if _, unused := open[d.ID]; unused {
			return fmt.Errorf("no request of the batch has the id %q", d.ID)
		}
	}
	return nil
}

// collect takes the decisions on p's requests out of open.
func (p *pause) collect(open decisionsByID, tool *Tool) (decisionsByID, error) {
	own, accept := decisionsByID{}, tool.accept
	if p.state != nil {
		accept = acceptKind
	}
	for _, request := range p.requests {
		d := open[request.ID]
		if delete(open, request.ID); d.isEmpty() {
			continue
		}
		if _, err := accept(request, d); err != nil {
			return nil, fmt.Errorf("the decision for %q: %w", request.ID, err)
		}
		own[d.ID] = d
	}
	return own, nil
}

// checkProvided finds a missing injected value while that costs no approval.
// It cannot judge a tool behind middleware, which may yet provide the value.
func (r *runner) checkProvided(ctx context.Context) error {
	for i, e := range r.entries {
		j := &r.jobs[i]
		if e.pause == nil || j.resting || (*j.ticket.decisions.Load())[e.requestID].Deny {
			continue
		}
		tool := j.ticket.tool
		if tool.binding.inject == nil || len(tool.layers) > 0 {
			continue
		}
		if err := tool.tryInject(ctx, e.pause.args); err != nil {
			return fmt.Errorf("%s: %w", tool.Name, err)
		}
	}
	return nil
}

// tryInject leaves any other failure for the call itself to report.
func (t *Tool) tryInject(ctx context.Context, args []byte) (err error) {
	defer func() { _ = recover() }() // in a type's own decoding
	if decoded, invalid := t.decode(args, nil); invalid == nil {
		err = t.binding.inject(ctx, decoded)
	}
	return err
}

// schemaDigests says which schemas the tools of one batch have, and reads each tool's only once.
type schemaDigests map[*Tool]string

// of leaves descriptions out, so that a deployment which rewords one strands no approval.
func (known schemaDigests) of(t *Tool) string {
	if known[t] == "" {
		known[t] = digest(conform.Rules(t.InputSchema), conform.Rules(t.OutputSchema), conform.Rules(t.binding.askSchema))
	}
	return known[t]
}
