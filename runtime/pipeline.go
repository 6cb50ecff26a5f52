package runtime

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"runtime/debug"

	"github.com/toolgen-dev/toolgen/runtime/internal/conform"
	"github.com/toolgen-dev/toolgen/runtime/internal/scan"
)

// A call is one pass through the pipeline. It stays on the stack, and its steps leave
// the result in it, as copying that from each to the next is a good part of a small call's time.
type call struct {
	ctx       context.Context
	tool      *Tool
	inv       *invocation
	args      []byte
	isPlain   bool   // args have been through conform
	decoded   any    // args, decoded and not yet handed to anyone
	input     []byte // the user's values for the ask parameters
	prior     *pause
	decisions decisionsByID

	approvedBy string
	first      *callState

	result    Result
	paused    *pause
	attempts  int32
	unsettled bool // the work of an attempt or a hook may go on
}

// start takes the call through the pipeline. Whatever goes wrong, the error is a *CallError with no secret in it.
func (c *call) start() (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = panicked(cause)
		}
		if err != nil {
			c.result, err = Result{}, c.explain(err)
		}
	}()
	if err := c.admit(); err != nil {
		return err
	}
	if err = c.cached(); c.paused == nil {
		c.after(err)
	}
	return err
}

// context returns a new context for the user's code: an attempt, a hook or the approver.
func (c *call) context(attempt int) *Context {
	both := &struct { // one allocation
		ctx   Context
		state callState
	}{}
	both.ctx = Context{Context: c.ctx, Tool: c.tool, CallID: c.inv.id, Attempt: attempt, state: &both.state}
	if c.first == nil {
		c.first = &both.state
	}
	both.state.approvedBy, both.state.place, both.state.first = c.approvedBy, c.inv.place, c.first
	if both.state.args = c.inv.args; c.inv.args == nil {
		both.state.args = c.args
	}
	if tool, args, input := c.tool, c.args, c.input; input != nil || tool.binding.schema().hasSecrets {
		both.state.mask = func(text string) string { return tool.masker(args, input).Text(text) }
	}
	return &both.ctx
}

// admit takes the steps that come before any work is done.
func (c *call) admit() error {
	if c.prior != nil && c.decisions[c.inv.requestID].Deny {
		if c.prior.admitted { // the after hooks are owed its end, and external gives them that
			return nil
		}
		return denial(c.decisions[c.inv.requestID])
	}
	if !c.tool.permits(c.ctx) {
		return &CallError{Kind: Denied, Err: c.tool.forbidden(c.ctx).Err}
	}
	if err := c.decode(); err != nil {
		return err
	}
	if c.prior != nil && c.prior.admitted {
		return nil
	}
	tool := c.tool
	if err := c.check(tool.Config.Guard, tool.binding.guard); err != nil {
		return err
	}
	if err := c.gate(); err != nil {
		return err
	}
	return c.check(tool.Config.Before, tool.binding.before)
}

// decode validates the arguments, and adds the user's and the host's values.
func (c *call) decode() error {
	code := c.tool.binding
	decoded, err := c.tool.decode(c.args, c.input)
	if err == nil && code.inject != nil {
		if err = c.tool.inject(c.ctx, decoded, c.inv.caller); err != nil {
			err = &CallError{Kind: Failed, Err: err}
		}
	}
	if err == nil && code.validate != nil && (code.answer == nil || c.input != nil) {
		if err = code.validate(decoded); err != nil {
			err = badArguments(err)
		}
	}
	if err == nil {
		c.decoded = decoded
	}
	return err
}

func (t *Tool) decode(args, input []byte) (any, error) {
	if max(len(args), len(input)) > scan.MaxSize {
		return nil, badArguments(fmt.Errorf("they are larger than the limit of %d MiB", scan.MaxSize>>20))
	}
	decoded, err := t.binding.decode(args, on(t.Config.Strict))
	if err != nil && !t.binding.raw && !on(t.Config.Strict) {
		if plain := conform.QuotedNulls(t.binding.schema().tree, args); plain != nil {
			decoded, err = t.binding.decode(plain, false)
		}
	}
	if err != nil {
		return nil, badArguments(err)
	}
	if input != nil {
		if err := t.binding.answer(decoded, input); err != nil {
			return nil, &CallError{Kind: BadArguments, Err: fmt.Errorf("invalid input: %w", err)}
		}
	}
	return decoded, nil
}

func badArguments(err error) error {
	return &CallError{Kind: BadArguments, Err: fmt.Errorf("invalid arguments: %w", err)}
}

// take returns decoded arguments that nobody else holds, so that no hook or attempt can change what the next one sees.
func (c *call) take() (any, error) {
	if c.decoded == nil {
		if err := c.decode(); err != nil {
			return nil, err
		}
	}
	decoded := c.decoded
	c.decoded = nil
	return decoded, nil
}

// plain returns the call with its arguments in the form that people and hooks see.
// From then on that form is the one decoded, so exactly what was seen runs.
func (c *call) plain() (Call, error) {
	tool := c.tool
	if !c.isPlain {
		opts := conform.Options{Strict: on(tool.Config.Strict), Defaults: !tool.binding.raw}
		args, err := conform.Arguments(tool.binding.schema().tree, c.args, opts)
		if err != nil {
			return Call{}, badArguments(err)
		}
		c.args, c.isPlain, c.decoded = args, true, nil
	}
	return Call{ID: c.inv.id, Name: tool.Name, Args: append(json.RawMessage(nil), c.args...)}, nil
}

var errPanicked = errors.New("the tool panicked")

func panicked(cause any) error {
	return &CallError{Kind: Panic, Err: errPanicked, Value: cause, Stack: debug.Stack()}
}

// explain gives the pipeline's error its tool's name, and takes the secrets out of its text.
func (c *call) explain(err error) error {
	explained := *asCallError(err, Failed)
	tool, args, input := c.tool, c.args, c.input
	explained.Tool = tool.Name
	if tool.Resource != nil && explained.Kind == Failed && isNotFound(explained.Err) {
		explained.Kind = NotFound
	}
	// Generated decoders mask their own messages, and keep them more readable than a search for the secrets would.
	if explained.Kind == BadArguments && !tool.binding.raw {
		args, input = nil, nil
	}
	explained.Err = tool.maskError(explained.Err, args, input)
	if explained.Value != nil {
		explained.panicText = tool.maskText(fmt.Sprint(explained.Value), args, input)
	}
	return &explained
}

// asCallError gives err a kind, unless the pipeline or a relaying function has.
// The error of another tool, called along the way, is only a cause.
func asCallError(err error, kind Kind) *CallError {
	if own, ok := errors.AsType[*CallError](err); ok && error(own) == err && own.Tool == "" && own.Kind != "" { //nolint:errorlint // only the outermost error counts
		return own
	}
	return &CallError{Kind: kind, Err: err}
}
