package flow

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"time"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow/internal/callback"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow/internal/driver"
)

func init() {
	driver.ProgramOf = func(f any) driver.Program { return program{f.(*Flow)} }
	driver.NewEngine = func(b driver.Backend) any { return engine{b} }
}

// A program is a flow as an engine's backend sees it.
type program struct{ *Flow }

func (p program) Digest() string { return p.digest }

func (p program) Machine(run driver.Header, steps []driver.Step, world driver.World) driver.Machine {
	return newMachine(p.Flow, run, steps, world)
}

type taskKey struct{}

func key(task driver.Task) string { return task.Run.ID + "/" + task.Path }

// IdempotencyKey returns a text that names the node of a run that ctx belongs to, or "" outside a flow.
// It stays the same when the node is retried, or runs again after a crash. A [ToolNode]'s call has it as its id too.
func IdempotencyKey(ctx context.Context) string {
	if task, ok := ctx.Value(taskKey{}).(driver.Task); ok {
		return key(task)
	}
	return ""
}

func (p program) Perform(ctx context.Context, task driver.Task, announce func(callback.Notice)) (driver.Result, error) {
	n := p.nodes[task.Node]
	result, err := p.attempt(p.taskContext(ctx, task, announce), n.action.(*call), task)
	switch {
	case err == nil:
		return result, nil
	case ctx.Err() != nil:
		return driver.Result{}, ctx.Err()
	case errors.Is(err, ErrChanged) || errors.Is(err, ErrHeld) || errors.Is(err, runtime.ErrBatchForeign):
		// The fault is in what was deployed, and the run can go on once that is put right.
		return driver.Result{}, fmt.Errorf("node %s cannot go on: %w", task.Path, cause(err))
	}
	if failed, ok := errors.AsType[*runtime.CallError](err); ok && failed.Stack != nil {
		slog.ErrorContext(ctx, "a flow's node panicked", "run", task.Run.ID, "node", task.Path, "error", err, "stack", string(failed.Stack))
	}
	return driver.Result{Error: err.Error(), RetryIn: n.retryIn(err, task.Retries)}, nil
}

// retryIn returns the wait before a failed call's next attempt, or nil for none.
func (n *node) retryIn(err error, retries int) *time.Duration {
	kind, mark := runtime.KindOf(err), runtime.MarkOf(err)
	retryable := kind == runtime.Failed && (mark == "" || mark == runtime.MarkTransient) || kind == runtime.Timeout && n.action.(*call).callee.idempotent()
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
	ctx = context.WithValue(ctx, outerKey{}, "")
	ctx = runtime.WithSession(ctx, runtime.Session{Dependencies: runtime.ContextOf(ctx).Session().Dependencies})
	ctx = runtime.WithProgress(ctx, func(progress runtime.Progress) {
		p.announce(task.Run, task.Input, event{kind: TaskMessage, path: task.Path, message: progress.Message}, announce)
	})
	return context.WithValue(runtime.WithScope(runtime.WithApprover(ctx, nil), task.Run.Scope), taskKey{}, task)
}

func (p program) attempt(ctx context.Context, c *call, task driver.Task) (result driver.Result, err error) {
	defer func() {
		if value := recover(); value != nil { // in a model; the runtime recovers tools
			err = &runtime.CallError{Kind: runtime.Panic, Err: fmt.Errorf("the node panicked: %v", value), Stack: debug.Stack()}
		}
	}()
	if task.Fill != nil {
		return p.supply(ctx, c.inputs.want, task)
	}
	if task.Paused != "" {
		// An agent has its own claims. If its batch is taken, the node was cut off after resuming it, and begins again.
		if result, err = c.callee.resume(ctx, task); !errors.Is(err, runtime.ErrBatchResumed) {
			return result, err
		}
	}
	return c.callee.begin(ctx, task)
}

// isUnresumable reports whether no other decision would have done better.
func isUnresumable(err error) bool {
	return errors.Is(err, runtime.ErrBatchDamaged) || errors.Is(err, runtime.ErrBatchForeign) ||
		errors.Is(err, runtime.ErrBatchExpired) || errors.Is(err, runtime.ErrBatchResumed)
}
