// Package tooltest tests tools as a model meets them, with their validation, defaults, hooks and approval.
//
// [Call] and [Fail] run a tool. [Decide] stands in for the person who approves, and [Script] for a model.
// [Eval] measures a real model's choice of calls, and [Current] fails a test when the generated code is stale.
//
// # Time
//
// Timeouts, retries and lifetimes follow the fake clock of [testing/synctest]. A function that was abandoned at its
// deadline must end before the bubble does, so let the test sleep until it has.
//
// # The cache
//
// The in-memory cache is shared by the whole process. Give each test its own [Scope], or turn the cache off by
// setting the tool's Config.Cache to new(false).
package tooltest

import (
	"context"
	"encoding/json"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime"
)

// Call runs tool with args, as a model would send them, and returns its result as a T.
// The test ends there if the call fails.
//
// The result is read with encoding/json, unless T is [runtime.Result]. Ask for that to get the result's media, or to get
// its JSON where encoding/json would read a type differently, as with durations, unions and integer enums.
func Call[T any](t testing.TB, tool *runtime.Tool, args string, opts ...Option) T {
	t.Helper()
	result, err := tool.Invoke(apply(t, opts), []byte(args))
	if failed, ok := err.(*runtime.CallError); ok { //nolint:errorlint // Invoke promises this type
		t.Fatalf("the call ended as %s: %v\n%s", failed.Kind, failed, failed.Stack)
	}
	var value T
	if whole, ok := any(&value).(*runtime.Result); ok {
		*whole = result
	} else if err := json.Unmarshal(result.JSON, &value); err != nil {
		t.Fatalf("%s: cannot read the result %s: %v", tool.Name, result.JSON, err)
	}
	return value
}

// Fail runs tool with args and returns the call's error. The test ends there unless the error is of the given kind.
func Fail(t testing.TB, kind runtime.Kind, tool *runtime.Tool, args string, opts ...Option) error {
	t.Helper()
	result, err := tool.Invoke(apply(t, opts), []byte(args))
	if err == nil {
		t.Fatalf("%s: the call succeeded with %s; want it to end as %s", tool.Name, result.JSON, kind)
	}
	if got := runtime.KindOf(err); got != kind {
		t.Fatalf("the call ended as %s, want %s: %v", got, kind, err)
	}
	return err
}

// Context returns the context of a call's first attempt, for calling a tool's function directly
// or for a [runtime.Toolset]. It ends with the test.
func Context(t testing.TB, opts ...Option) *runtime.Context {
	return &runtime.Context{Context: apply(t, opts), Tool: &runtime.Tool{Name: "test"}, CallID: "test", Attempt: 1}
}

// An Option adds to the context of a call. Write your own for anything else that travels in a context.
type Option func(context.Context) context.Context

func apply(t testing.TB, opts []Option) context.Context {
	ctx := t.Context()
	for _, opt := range opts {
		ctx = opt(ctx)
	}
	return ctx
}

// Provide gives value to the inject parameters of type T.
func Provide[T any](value T) Option {
	return func(ctx context.Context) context.Context { return runtime.Provide(ctx, value) }
}

// Scope names the user or tenant that the call belongs to.
func Scope(id string) Option {
	return func(ctx context.Context) context.Context { return runtime.WithScope(ctx, id) }
}

// Session sets the conversation that the call belongs to.
func Session(session runtime.Session) Option {
	return func(ctx context.Context) context.Context { return runtime.WithSession(ctx, session) }
}
