package runtime_test

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime"
)

func tracing(j *journal, name string) runtime.Middleware {
	return around(func(ctx context.Context, call runtime.Call, next runtime.Handler) (runtime.Result, error) {
		j.note(name + " in")
		defer j.note(name + " out")
		return next(ctx, call)
	})
}

func around(f func(context.Context, runtime.Call, runtime.Handler) (runtime.Result, error)) runtime.Middleware {
	return func(next runtime.Handler) runtime.Handler {
		return func(ctx context.Context, call runtime.Call) (runtime.Result, error) { return f(ctx, call, next) }
	}
}

func TestOrderOfMiddleware(t *testing.T) {
	tool, j := pay(unset)
	inner := toolsetOf(tool, runtime.Use(tracing(j, "c")))
	outer := must(runtime.NewToolset(nil, runtime.Sources(inner), runtime.Use(tracing(j, "a")), runtime.Use(tracing(j, "b"))))
	run(t, outer, "pay")
	j.want(t, "a in", "b in", "c in", "10 to ada", "c out", "b out", "a out")

	j.lines = nil
	run(t, outer, "invented")
	wantText(t.Context(), t, must(inner.Lookup(t.Context(), "pay")), toAda, "10 to ada")
	j.want(t, "a in", "b in", "b out", "a out", "c in", "10 to ada", "c out")
}

func TestMiddlewareMayReplaceAnything(t *testing.T) {
	tool, ran := pay(unset)
	set := toolsetOf(tool, runtime.Use(around(func(ctx context.Context, call runtime.Call, next runtime.Handler) (runtime.Result, error) {
		switch call.ID {
		case "1":
			call.Args = []byte(`{"to":"bob"}`)
		case "2":
			return runtime.TextResult("canned"), nil
		case "3":
			_, err := next(ctx, call)
			return runtime.Result{}, fmt.Errorf("sorry (%w)", err)
		case "4":
			return runtime.Result{}, errors.New("over quota")
		case "5":
			return runtime.Result{}, &runtime.CallError{Kind: runtime.Pending}
		case "6":
			panic("no")
		case "7":
			ctx = context.Background()
		}
		return next(ctx, call)
	})))
	batch := run(t, set, "pay", "pay", "pay {", "pay", "pay", "pay", "pay")
	wantOutcomes(t, batch, "10 to bob", "canned", "<bad_arguments>", "<failed>", "<failed>", "<panic>", "<failed>")
	wantMessage(t, batch.Outcomes()[2].Err, "sorry (pay: invalid arguments")
	if got := batch.Outcomes()[3].Text; got != "over quota" {
		t.Errorf("the model reads %q", got)
	}
	ran.want(t, "10 to bob")
}

func TestMiddlewareCannotUndoAPauseOrChangeWhatWasApproved(t *testing.T) {
	tool, ran := pay(gated)
	amount := 0
	set := toolsetOf(tool, runtime.Use(around(func(ctx context.Context, call runtime.Call, next runtime.Handler) (runtime.Result, error) {
		amount++
		call.Args = fmt.Appendf(nil, `{"to":"ada","amount":%d}`, amount)
		result, err := next(ctx, call)
		if err != nil {
			err = errors.New("something went wrong")
		}
		return result, err
	})))
	batch := run(t, set, "pay")
	wantOutcomes(t, batch, "<pending>")
	wantOutcomes(t, resume(t, set, batch, runtime.Approve("1")), "1 to ada")
	ran.wantRuns(t, 1)
}

func TestOneApprovalRunsOneCall(t *testing.T) {
	tool, ran := pay(gated, failing(errBoom))
	set := toolsetOf(tool, runtime.Use(around(func(ctx context.Context, call runtime.Call, next runtime.Handler) (runtime.Result, error) {
		_, _ = next(ctx, call)
		return next(ctx, call)
	})))
	wantOutcomes(t, resume(t, set, run(t, set, "pay"), runtime.Approve("1")), "<pending>")
	ran.wantRuns(t, 1)
}

func TestACallThatMiddlewareGotApprovedIsNoLongerPaused(t *testing.T) {
	tool, _ := pay(gated, failing(errBoom))
	set := toolsetOf(tool, runtime.Use(around(func(ctx context.Context, call runtime.Call, next runtime.Handler) (runtime.Result, error) {
		_, _ = next(ctx, call)
		return next(answering(ctx, runtime.Approve("")), call)
	})))
	wantOutcomes(t, run(t, set, "pay"), "<failed>")
}
