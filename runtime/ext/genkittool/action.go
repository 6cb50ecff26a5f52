package genkittool

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"

	"github.com/firebase/genkit/go/ai"
	"github.com/firebase/genkit/go/core/api"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/bridge"
)

// Genkit checks a tool's input against the schema that the model sees, and fails Generate if it does not fit.
// So each tool is made with no schema, and registered behind an action that only describes one.
type action struct {
	api.Action // the tool's own, which records its span
	tools      *Tools
	tool       bridge.Tool
	schema     map[string]any
}

// A ref is the [ai.Tool] of an action.
type ref struct {
	ai.Tool
	action *action
}

func (r ref) Register(registry api.Registry) { r.action.Register(registry) }

func (t *Tools) define(tool bridge.Tool) (ai.Tool, error) {
	schema, err := tool.WrittenOut()
	if err != nil {
		return nil, err
	}
	a, holder := &action{tools: t, tool: tool, schema: schema}, new(holder)
	ai.NewMultipartTool(tool.Name, tool.Description, a.run).Register(holder)
	a.Action, holder.action = holder.action, a
	return ref{ai.LookupTool(holder, tool.Name), a}, nil
}

// A holder is a registry of one action. Only through a registry does Genkit give a tool's action, or make a tool of one.
type holder struct {
	api.Registry
	action api.Action
}

func (h *holder) RegisterAction(_ string, action api.Action) { h.action = action }
func (h *holder) ResolveAction(string) api.Action            { return h.action }

func (a *action) Register(registry api.Registry) { registry.RegisterAction(a.Desc().Key, a) }

func (a *action) Desc() api.ActionDesc {
	desc := a.Action.Desc()
	desc.InputSchema, desc.OutputSchema = a.schema, nil // the output is text, of a result or an error
	return desc
}

type streamCallback = func(context.Context, json.RawMessage) error

func (a *action) RunJSON(ctx context.Context, input json.RawMessage, cb streamCallback) (json.RawMessage, error) {
	result, err := a.RunJSONWithTelemetry(ctx, input, cb)
	if err != nil {
		return nil, err
	}
	return result.Result, nil
}

// An invocation is one call on its way through the tool's own action, which gets its secrets masked.
type invocation struct {
	call  runtime.Call
	turn  *turn // nil if no middleware has seen the call
	index int
}

type invocationKey struct{}

func (a *action) RunJSONWithTelemetry(ctx context.Context, input json.RawMessage, cb streamCallback) (*api.ActionRunResult[json.RawMessage], error) {
	inv := invocation{call: a.tools.call(rand.Text(), a.tool.Name, input)}
	inv.turn, inv.index = a.tools.take(ctx, inv.call)
	return a.Action.RunJSONWithTelemetry(context.WithValue(ctx, invocationKey{}, inv), a.tool.Source.Mask(inv.call.Args), cb)
}

var (
	errRestarted = errors.New("this tool cannot be restarted; answer its interrupt with the Resume method of genkittool.Tools")
	errUnordered = errors.New("this tool is sequential, and Genkit runs calls in any order; give Generate ai.WithMiddleware(tools.Middleware), before any other middleware")
)

func (a *action) run(ctx *ai.ToolContext, _ any) (*ai.MultipartToolResponse, error) {
	inv := ctx.Value(invocationKey{}).(invocation)
	switch {
	case inv.turn != nil:
	case ctx.IsResumed() && (a.tool.Source.MayPause() || a.tools.listed.Sequential): // starting anew could repeat a write, or jump the queue
		return nil, errRestarted
	case a.tool.Sequential():
		return nil, errUnordered
	default:
		inv.turn = &turn{calls: []runtime.Call{inv.call}}
	}
	if err := inv.turn.run(ctx.Context, a.tools); err != nil {
		return nil, err
	}
	outcome := inv.turn.batch.Outcomes()[inv.index]
	if runtime.KindOf(outcome.Err) == runtime.Pending {
		return nil, ai.InterruptWith(ctx, mark{inv.turn.sealed, inv.index})
	}
	return response(outcome), nil
}
