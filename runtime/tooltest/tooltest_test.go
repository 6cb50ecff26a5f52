package tooltest_test

import (
	"context"
	"encoding/json"
	"fmt"
	goruntime "runtime"
	"strings"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/tooltest"
)

// A recorder is a test whose failures are only noted.
type recorder struct {
	testing.TB
	failures []string
	cleanups []func()
}

func (r *recorder) Helper()                  {}
func (r *recorder) Context() context.Context { return context.Background() }
func (r *recorder) Cleanup(f func())         { r.cleanups = append(r.cleanups, f) }

func (r *recorder) Errorf(format string, args ...any) {
	r.failures = append(r.failures, fmt.Sprintf(format, args...))
}

func (r *recorder) Fatalf(format string, args ...any) {
	r.Errorf(format, args...)
	goruntime.Goexit()
}

func failuresOf(test func(testing.TB)) string {
	r, done := new(recorder), make(chan struct{})
	go func() {
		defer close(done)
		test(r)
	}()
	<-done
	for _, cleanup := range r.cleanups {
		cleanup()
	}
	return strings.Join(r.failures, "\n")
}

func TestWhatFailsATest(t *testing.T) {
	panics := runtime.NewTool(runtime.Tool{Name: "panics"}, nil, func(context.Context, json.RawMessage) (runtime.Result, error) { panic("no") })
	for want, test := range map[string]func(testing.TB){
		"ended as bad_arguments":    func(t testing.TB) { tooltest.Call[string](t, GreetTool(), `{`) },
		"tooltest_test.go":          func(t testing.TB) { tooltest.Call[string](t, panics, `{}`) },
		"cannot read the result":    func(t testing.TB) { tooltest.Call[int](t, GreetTool(), `{"name":"Ada"}`) },
		"the call succeeded":        func(t testing.TB) { _ = tooltest.Fail(t, runtime.Denied, GreetTool(), `{"name":"Ada"}`) },
		"as pending, want denied":   func(t testing.TB) { _ = tooltest.Fail(t, runtime.Denied, RefundTool(), `{}`) },
		"has no decision left":      func(t testing.TB) { tooltest.Call[string](t, RefundTool(), `{}`, tooltest.Decide(t)) },
		"no call asked for 1 of th": func(t testing.TB) { tooltest.Context(t, tooltest.Decide(t, runtime.Approve(""))) },
		"could not use its decision: only an external": func(t testing.TB) {
			tooltest.Call[string](t, RefundTool(), `{}`, tooltest.Decide(t, runtime.Decision{Failure: "x"}))
		},
	} {
		if got := failuresOf(test); !strings.Contains(got, want) {
			t.Errorf("the failures are %q; want %q in them", got, want)
		}
	}
}

func TestCallGivesTheWholeResult(t *testing.T) {
	if got := tooltest.Call[runtime.Result](t, GreetTool(), `{"name":"Ada"}`); string(got.JSON) != `"Hello, Ada."` {
		t.Errorf("got %s", got.JSON)
	}
}

func TestDecisionsGoToTheirCalls(t *testing.T) {
	set, err := runtime.NewToolset([]*runtime.Tool{RefundTool()})
	if err != nil {
		t.Fatal(err)
	}
	ctx := tooltest.Context(t, tooltest.Decide(t, runtime.Approve(""), runtime.Deny("b", "no")))
	batch, err := set.Run(ctx, []runtime.Call{{ID: "a", Name: "refund"}, {ID: "b", Name: "refund"}})
	if err != nil {
		t.Fatal(err)
	}
	if got := batch.Outcomes(); got[0].Err != nil || runtime.KindOf(got[1].Err) != runtime.Denied {
		t.Errorf("got %v and %v", got[0].Err, got[1].Err)
	}
}
