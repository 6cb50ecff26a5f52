package runtime

import (
	"context"
	"errors"
	"fmt"
	"slices"
)

// A Handler runs a call. [ContextOf] gives the tool that it is for.
type Handler func(ctx context.Context, call Call) (Result, error)

// A Middleware wraps the whole pipeline. It may change the arguments, answer in the tool's
// place, or replace the result or the error that the model reads.
//
// It also sees calls to unknown tools, and a call that pauses, which comes through again when
// it is resumed. A resumed call keeps the arguments that were approved, and a paused one
// stays paused whatever error the middleware returns for it. If a resumed call lacks an injected value,
// it first comes through once as a call that stays paused, to see whether the middleware provides one.
//
// A new error keeps the old one's [Kind] and [Mark] only if it wraps the old one.
type Middleware func(next Handler) Handler

// A layer is one Toolset's middleware, composed once.
type layer struct {
	handle Handler
}

func newLayer(middleware []Middleware) *layer {
	l := &layer{}
	l.handle = l.leave
	for _, wrap := range slices.Backward(middleware) {
		l.handle = contain(wrap(l.handle))
	}
	return l
}

var errForeignContext = errors.New("a middleware passed on a context that is not derived from the call's")

// leave hands the call on from the layer's innermost middleware: to the next layer, or to the pipeline.
func (l *layer) leave(ctx context.Context, next Call) (Result, error) {
	inv := invocationOf(ctx)
	if inv == nil {
		return Result{}, errForeignContext
	}
	if inner := inv.tool.layers[slices.Index(inv.tool.layers, l)+1:]; len(inner) > 0 {
		return inner[0].handle(ctx, next)
	}
	return inv.pass(ctx, next.Args)
}

func invocationOf(ctx context.Context) *invocation {
	if state := ContextOf(ctx).state; state != nil {
		return state.invocation
	}
	return nil
}

// contain holds one middleware to the pipeline's rules, so that those around it, such as
// logs and traces, see the call's true outcome: a *CallError with no secret in it, never a panic.
func contain(handle Handler) Handler {
	return func(ctx context.Context, call Call) (result Result, err error) {
		inv := invocationOf(ctx)
		if inv == nil {
			return Result{}, errForeignContext
		}
		defer func() {
			if cause := recover(); cause != nil {
				failed := asCallError(panicked(cause), Panic)
				failed.Tool, failed.panicText = inv.tool.Name, inv.tool.maskText(fmt.Sprint(cause), call.Args, nil)
				result, err = Result{}, failed
			}
		}()
		if result, err = handle(ctx, call); err != nil {
			touch(err)
			return Result{}, inv.replaced(err, call.Args)
		}
		if len(result.JSON) == 0 {
			result.JSON = []byte("null")
		}
		return result, nil
	}
}

// replaced makes a *CallError of what middleware returned, with the middleware's text and the kind beneath it.
func (inv *invocation) replaced(err error, args []byte) error {
	replacement := &CallError{Kind: Failed}
	beneath, ok := errors.AsType[*CallError](err)
	if ok {
		*replacement = *beneath
	}
	if error(beneath) != err { //nolint:errorlint // asks whether the text is the middleware's
		replacement.Tool, replacement.Err = "", err
	}
	if replacement.Kind != BadArguments || replacement.Tool == "" { // a decoder's message is masked already
		replacement.Err = inv.tool.maskError(replacement.Err, args, nil)
	}
	if inv.paused.Load() != nil {
		replacement.Kind = Pending
	} else if replacement.Kind == Pending || replacement.Kind == "" {
		replacement.Kind = Failed
	}
	return replacement
}
