package runtime_test

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/toolgen-dev/toolgen/runtime"
)

// A tool with no policy takes a shorter way than one with a guard, and must end the same.
func TestAGuardThatAllowsChangesNothing(t *testing.T) {
	invoke := func(args string, guard func(context.Context, runtime.Call) error) string {
		runs := 0
		tool := runtime.Bind(runtime.Tool{Name: "t", OutputSchema: []byte(`{}`)}, runtime.Binding[string]{
			Decode: func(args []byte, _ bool) (string, error) {
				if string(args) == `{"bad":1}` {
					return "", errors.New("bad")
				}
				return string(args), nil
			},
			Run: func(ctx context.Context, _ string) (runtime.Result, error) {
				switch runs++; {
				case args == `{"panic":1}`:
					panic("oops")
				case args == `{"fail":1}`:
					return runtime.Result{}, errors.New("failed")
				case args == `{"flaky":1}` && runs < 3:
					return runtime.Result{}, runtime.Transient(errors.New("busy"))
				case args == `{"suspend":1}`:
					return runtime.Result{}, runtime.Suspend(nil, runtime.Request{ID: "a", Approval: true})
				case args == `{"empty":1}`:
					return runtime.Result{}, nil
				}
				return runtime.TextResult(fmt.Sprint(runtime.ContextOf(ctx).Attempt)), nil
			},
		})
		tool.Config.Guard, tool.Config.RetryInterval = guard, new(time.Duration(0))
		result, err := tool.Invoke(t.Context(), []byte(args))
		return fmt.Sprintf("%s, %v, %v after %d runs", result.JSON, runtime.KindOf(err), err, runs)
	}
	for _, key := range []string{"fine", "bad", "panic", "fail", "flaky", "suspend", "empty"} {
		args := `{"` + key + `":1}`
		if got, want := invoke(args, nil), invoke(args, func(context.Context, runtime.Call) error { return nil }); got != want {
			t.Errorf("%s: got %s, want %s", key, got, want)
		}
	}
}
