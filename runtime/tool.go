package runtime

import (
	"context"
	"encoding/json"
	"errors"
	"time"
)

// A Tool is a function that a model can call, with the definition that the model reads.
// It is safe for concurrent use, as long as nobody changes its fields meanwhile.
type Tool struct {
	Name, Title, Description string

	// The schemas are JSON Schema, draft 2020-12. OutputSchema is nil if the result has no fixed shape.
	InputSchema, OutputSchema json.RawMessage

	// Examples are valid arguments, for the providers that show them to the model.
	Examples []json.RawMessage

	// Resource or Prompt makes it one of those, for MCP clients. A [Toolset] offers neither to a model, and caches neither.
	Resource *Resource
	Prompt   bool

	// TakesContext says that the function takes a context, and so may answer differently for each request.
	TakesContext bool

	// MaySuspend says that the function may pause its own call, with [Suspend].
	MaySuspend bool

	// Durable says that the function keeps its own record of a call, as a flow does:
	// run again for the same node or stored call, it goes on where it was and repeats nothing.
	Durable bool

	// Account, if set, says whom the function acts as at another service, where that can change, as with a login.
	// A result that is cached for one account is never given for another.
	Account func() string

	// Config holds the run-time policies. The host may change it; NewToolset copies it.
	Config Config

	binding *binding
	layers  []*layer // the middleware of the toolsets that it has joined, outermost first

	inToolset bool
	missing   bool // it is only the name that a model called, for middleware to read
}

// A Call is a model's request to run a tool.
type Call struct {
	ID, Name string
	Args     json.RawMessage
}

// Invoke runs one call. Its error is a [*CallError].
//
// A call that needs a person goes to the context's [Approver]. With none, it does
// not run and the error's kind is [Pending]; to answer later, use a [Toolset].
// Without a timeout, the function runs on the caller's goroutine.
func (t *Tool) Invoke(ctx context.Context, args []byte) (Result, error) {
	if t.binding == nil {
		return Result{}, &CallError{Kind: Failed, Tool: t.Name, Err: errUnbound}
	}
	if !t.permits(ctx) { // as in a batch, middleware sees the call and cannot lend it a caller
		return (&invocation{tool: t, ending: t.forbidden(ctx)}).serve(ctx, args)
	}
	if len(t.layers) > 0 {
		return (&invocation{tool: t}).serve(ctx, args)
	}
	c := call{ctx: ctx, tool: t, inv: &standalone, args: args}
	err := c.start()
	return c.result, err
}

const toolsetTimeout = 30 * time.Second

// Timeout returns the limit on each attempt, or zero for none. Unless Config sets one, it is 30 s for a toolset's tool.
func (t *Tool) Timeout() time.Duration {
	if t.Config.Timeout == nil && t.inToolset {
		return toolsetTimeout
	}
	return valueOr(t.Config.Timeout, 0)
}

var errUnbound = errors.New("the tool has no function; get it from generated code or NewTool")

// Abandoned counts the calls that were given up at their deadline and are still running.
//
// While one scope has 100 of them, its further calls of this tool fail at once if they have a timeout. All
// anonymous scopes together may have 1,000.
func (t *Tool) Abandoned() int {
	if t.binding == nil {
		return 0
	}
	return int(t.binding.abandoned.total.Load())
}

// MayPause reports whether the tool asks for approval, user input or an external result, always or at times,
// or has MaySuspend set.
func (t *Tool) MayPause() bool {
	if t.MaySuspend || t.binding == nil {
		return t.MaySuspend
	}
	gated := t.binding.needsApproval != nil || t.Config.ApproveIf != nil
	if t.Config.Approval != nil {
		gated = *t.Config.Approval
	}
	return gated || on(t.Config.External) || t.binding.askSchema != nil
}
