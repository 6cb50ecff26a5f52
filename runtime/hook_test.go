package runtime_test

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/toolgen-dev/toolgen/runtime"
)

// noting returns a config whose hooks note their names after who.
func noting(j *journal, who string) runtime.Config {
	return runtime.Config{
		Guard:  func(context.Context, runtime.Call) error { j.note(who + " guard"); return nil },
		Before: func(context.Context, runtime.Call) error { j.note(who + " before"); return nil },
		After:  func(context.Context, runtime.Call, runtime.Result, error) { j.note(who + " after") },
	}
}

func TestOrderOfThePipeline(t *testing.T) {
	bubble(t, func(t *testing.T) {
		steps := new(journal)
		config := noting(steps, "host")
		config.Cache = new(true)
		tool, _ := pay(config, func(b *payBinding) {
			b.Guard = func(context.Context, *payment) error { steps.note("own guard"); return nil }
			b.NeedsApproval = func(context.Context, *payment) (bool, error) { steps.note("predicate"); return true, nil }
			b.Before = func(context.Context, *payment) error { steps.note("own before"); return nil }
			b.After = func(context.Context, *payment, runtime.Result, error) { steps.note("own after") }
		}, then(func(ctx context.Context, _ *payment) error {
			if steps.note("attempt"); runtime.ContextOf(ctx).Attempt == 1 {
				return runtime.Transient(errBoom)
			}
			return nil
		}))
		set := toolsetOf(tool, runtime.Defaults(noting(steps, "set")), runtime.Use(tracing(steps, "middleware")))
		ctx := runtime.WithApprover(t.Context(), func(context.Context, runtime.Request) (runtime.Decision, error) {
			steps.note("person")
			return runtime.Approve(""), nil
		})
		for _, work := range [][]string{{"attempt", "attempt"}, nil} { // the second call is a hit
			steps.lines = nil
			wantOutcomes(t, must(set.Run(ctx, calls("pay"))), "10 to ada")
			want := []string{
				"middleware in", "set guard", "host guard", "own guard", "predicate", "person",
				"set guard", "host guard", "own guard", "set before", "host before", "own before",
			}
			steps.want(t, append(append(want, work...), "own after", "host after", "set after", "middleware out")...)
		}
	})
}

func TestChecksFailClosed(t *testing.T) {
	type placed func(f func() error) (runtime.Config, func(*payBinding))
	same := func(*payBinding) {}
	for place, c := range map[string]struct {
		put     placed
		refusal runtime.Kind
	}{
		"own guard": {func(f func() error) (runtime.Config, func(*payBinding)) {
			return unset, func(b *payBinding) { b.Guard = func(context.Context, *payment) error { return f() } }
		}, runtime.Denied},
		"own before": {func(f func() error) (runtime.Config, func(*payBinding)) {
			return unset, func(b *payBinding) { b.Before = func(context.Context, *payment) error { return f() } }
		}, runtime.Denied},
		"own predicate": {func(f func() error) (runtime.Config, func(*payBinding)) {
			return unset, func(b *payBinding) {
				b.NeedsApproval = func(context.Context, *payment) (bool, error) { return false, f() }
			}
		}, runtime.Failed},
		"host's guard": {func(f func() error) (runtime.Config, func(*payBinding)) {
			return runtime.Config{Guard: func(context.Context, runtime.Call) error { return f() }}, same
		}, runtime.Denied},
		"host's before": {func(f func() error) (runtime.Config, func(*payBinding)) {
			return runtime.Config{Before: func(context.Context, runtime.Call) error { return f() }}, same
		}, runtime.Denied},
		"host's predicate": {func(f func() error) (runtime.Config, func(*payBinding)) {
			return runtime.Config{ApproveIf: func(context.Context, runtime.Call) (bool, error) { return false, f() }}, same
		}, runtime.Failed},
	} {
		t.Run(place, func(t *testing.T) {
			bubble(t, func(t *testing.T) {
				for kind, fault := range map[runtime.Kind]func() error{
					c.refusal:       func() error { return runtime.Transient(errBoom) },
					runtime.Panic:   func() error { panic("no") },
					runtime.Timeout: func() error { time.Sleep(time.Hour); return nil },
				} {
					tool, ran := pay(c.put(fault))
					batch := must(toolset(tool).Run(answering(t.Context(), runtime.Approve("")), calls("pay")))
					wantError(t, batch.Outcomes()[0].Err, kind)
					time.Sleep(2 * time.Hour)
					ran.want(t)
				}
			})
		})
	}
}

func TestAGuardRefusesBeforeAnyoneIsAsked(t *testing.T) {
	tool, _ := pay(runtime.Config{Approval: new(true), Guard: func(_ context.Context, call runtime.Call) error { return errors.New(string(call.Args)) }})
	batch := run(t, toolset(tool), `pay {"tags":"[]","to":"ada"}`)
	wantOutcomes(t, batch, "<denied>")
	wantMessage(t, batch.Outcomes()[0].Err, `refused: {"to":"ada","amount":10,"tags":[]}`)
}

func TestHooksCannotChangeTheCall(t *testing.T) {
	scribble := func(_ context.Context, call runtime.Call) error { clear(call.Args); return nil }
	meddle := func(_ context.Context, p *payment) error { p.amount = 999; return nil }
	tool, _ := pay(runtime.Config{Guard: scribble, Before: scribble}, func(b *payBinding) {
		b.Guard, b.Before = meddle, meddle
		b.After = func(_ context.Context, _ *payment, result runtime.Result, _ error) { clear(result.JSON); panic("no") }
	})
	wantText(t.Context(), t, tool, toAda, "10 to ada")
}

func TestAfterSeesEveryEndOfTheWork(t *testing.T) {
	bubble(t, func(t *testing.T) {
		seen := new(journal)
		config := runtime.Config{Timeout: new(time.Minute), After: func(ctx context.Context, _ runtime.Call, result runtime.Result, err error) {
			seen.note(fmt.Sprint(result.Text(), runtime.KindOf(err), ctx.Err()))
		}}
		for _, does := range []func(*payBinding){failing(nil), failing(errBoom), panicking, sleeping(time.Hour)} {
			tool, _ := pay(config, does)
			ctx, cancel := context.WithTimeout(t.Context(), time.Second)
			_ = errOf(ctx, tool, toAda)
			_ = errOf(ctx, tool, `{`)
			cancel()
		}
		seen.want(t, "10 to ada<nil>", "failed<nil>", "panic<nil>", "timeout<nil>")
	})
}
