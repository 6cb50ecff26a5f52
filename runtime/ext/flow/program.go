package flow

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"strings"
	"time"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow/internal/callback"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow/internal/driver"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/whole"
)

// Program is for the engines of this module, and returns the flow as they run it.
func (f *Flow) Program() driver.Program { return program{f} }

// EngineOn is for the engines of this module, and returns the one that keeps its runs in b.
func EngineOn(b driver.Backend) Engine { return engine{b} }

// A program is a flow as an engine's backend sees it.
type program struct{ *Flow }

func (p program) Digest() string { return p.digest }

func (p program) Machine(run driver.Header, steps []driver.Step, executor driver.Executor) driver.Machine {
	return newMachine(p.Flow, run, steps, executor)
}

func (p program) Mask(step driver.Step, r runtime.Request) json.RawMessage {
	if driver.IsPlain(step, r) {
		return r.Args
	}
	n := p.nodes[step.Path[strings.LastIndex(step.Path, ".")+1:]]
	if n == nil {
		return nil
	}
	if c, ok := n.action.(*call); ok {
		if tool := c.callee.asker(strings.TrimPrefix(r.ID, step.Path), r.Tool); tool != nil {
			return tool.Mask(r.Args)
		}
	}
	return nil
}

type taskKey struct{}

// IdempotencyKey returns a text that names the node of a run that ctx belongs to, or "" outside a flow. No two scopes share one.
// It stays the same across retries, crashes and workers.
//
// In a call it equals [runtime.IdempotencyKey]. For a [ToolNode] it is RUN/PATH, which is the call's id too.
// An agent's call adds a slash and a digest of the tool and its arguments.
func IdempotencyKey(ctx context.Context) string {
	if task, ok := ctx.Value(taskKey{}).(driver.Task); ok {
		return cmp.Or(runtime.IdempotencyKey(ctx), task.Key())
	}
	return ""
}

var errCutOff = errors.New("an earlier attempt may have taken effect")

func cutOff() driver.Result {
	return driver.Result{Unknown: true, Inquire: true, Error: errCutOff.Error()}
}

func (p program) Doubt(ctx context.Context, task driver.Task) (driver.Result, bool) {
	callee := p.nodes[task.Node].action.(*call).callee
	return cutOff(), task.Fill == nil && task.Supplied == "" && task.Unknown && !callee.repeatable(ctx)
}

func (p program) Perform(ctx context.Context, task driver.Task, worker driver.Worker) (driver.Result, error) {
	n := p.nodes[task.Node]
	c, calls := n.action.(*call), &stragglers{}
	ctx = p.taskContext(ctx, task, worker.Announce)
	switch {
	case task.Fill != nil:
	case task.Supplied != "":
		if err := c.callee.accept(task.Supplied); err != nil {
			return driver.Result{Unknown: true, Inquire: true, Problem: "invalid result: " + runtime.MaskCredentials(err.Error())}, nil
		}
		return driver.Result{Output: task.Supplied}, nil
	case task.Unknown && !c.callee.repeatable(ctx):
		return cutOff(), nil
	case task.Inquiries > 0 && worker.Busy(task.Key()):
		return driver.Result{Unknown: true, Inquire: true, Problem: driver.StillRunning}, nil
	}
	result, err := p.attempt(runtime.WithAbandoned(ctx, calls.count), c, task)
	if err == nil {
		return result, nil
	}
	if !c.callee.idempotent() {
		calls.handOver(task.Key(), worker)
	}
	switch {
	case ctx.Err() != nil:
		return driver.Result{}, ctx.Err()
	case errors.Is(err, ErrChanged) || errors.Is(err, ErrHeld) || errors.Is(err, runtime.ErrBatchForeign):
		// The fault is in what was deployed, and the run can go on once that is put right.
		return driver.Result{}, fmt.Errorf("node %s cannot go on: %w", task.Path, cause(err))
	}
	if failed, ok := errors.AsType[*runtime.CallError](err); ok && failed.Stack != nil {
		value := cmp.Or(failed.PanicText(), runtime.MaskCredentials(fmt.Sprint(failed.Value)))
		slog.ErrorContext(ctx, "a flow's node panicked", "run", task.Run.ID, "node", task.Path, "panic", value, "stack", string(failed.Stack))
	}
	return n.failure(ctx, task, err), nil
}

// An afterWork is the error of a call that had done some or all of its work.
type afterWork struct{ error }

func (e afterWork) Unwrap() error { return e.error }

// failure says what follows a call's error. What may have written is never retried without a person's word.
func (n *node) failure(ctx context.Context, task driver.Task, err error) driver.Result {
	result := driver.Result{Error: runtime.MaskCredentials(err.Error()), Denied: errors.Is(err, runtime.ErrDenied), RetryIn: n.retryIn(err, task.Retries)}
	_, worked := errors.AsType[afterWork](err)
	callee := n.action.(*call).callee
	_, isTool := callee.(toolCallee) // an agent's own timeout is its model's, which writes nothing
	_, ended := errors.AsType[whole.StatusError](err)
	unknown := isTool && runtime.OutcomeUnknown(err)
	open := unknown && !ended || errors.Is(err, errCutOff)
	if task.Fill == nil && (open || unknown || worked || runtime.KindOf(err) == runtime.Panic) && !callee.repeatable(ctx) {
		result.Inquire = errors.Is(err, errCutOff) || n.handler.To == "" && (open || result.RetryIn != nil)
		result.Unknown, result.RetryIn = true, nil
	}
	return result
}

// retryIn returns the wait before a failed call's next attempt, or nil for none.
func (n *node) retryIn(err error, retries int) *time.Duration {
	kind, mark := runtime.KindOf(err), runtime.MarkOf(err)
	retryable := kind == runtime.Failed && (mark == "" || mark == runtime.MarkTransient) || kind == runtime.Timeout
	if !retryable || n.handler.MaxRetries == nil || retries >= *n.handler.MaxRetries {
		return nil
	}
	return new(n.handler.RetryInterval)
}

// cause takes a call's error out of its kind.
func cause(err error) error {
	if failed, ok := errors.AsType[*runtime.CallError](err); ok {
		return failed.Err
	}
	return err
}

// taskContext keeps the host's values, but not its approver or conversation: every pause must reach a checkpoint.
func (p program) taskContext(ctx context.Context, task driver.Task, announce func(callback.Notice)) context.Context {
	if task.Input == nil {
		task.Input = decode(task.Run.Input)
	}
	ctx = context.WithValue(runtime.WithCaller(ctx, task.Run.Beginner()), outerKey{}, "")
	ctx = runtime.WithIdempotencyKey(ctx, task.Key())
	ctx = runtime.WithSession(ctx, runtime.Session{Dependencies: runtime.ContextOf(ctx).Session().Dependencies})
	ctx = runtime.WithProgress(ctx, func(progress runtime.Progress) {
		p.announce(task.Run, task.Input, event{kind: TaskMessage, path: task.Path, message: progress.Message}, announce)
	})
	return context.WithValue(runtime.WithScope(runtime.WithApprover(ctx, nil), task.Run.Scope), taskKey{}, task)
}

func (p program) attempt(ctx context.Context, c *call, task driver.Task) (result driver.Result, err error) {
	defer func() {
		if value := recover(); value != nil { // in a model; the runtime recovers tools
			err = &runtime.CallError{Kind: runtime.Panic, Err: errors.New("the node panicked"), Value: value, Stack: debug.Stack()}
		}
	}()
	if task.Fill != nil {
		return p.supply(ctx, c.inputs.want, task)
	}
	if task.Paused != "" {
		// An agent has its own claims. If its batch is taken, the node was cut off after resuming it.
		if result, err = c.callee.resume(ctx, task); !errors.Is(err, runtime.ErrBatchResumed) {
			return result, err
		}
		if !c.callee.repeatable(ctx) {
			return result, errCutOff
		}
	}
	return c.callee.begin(ctx, task)
}
