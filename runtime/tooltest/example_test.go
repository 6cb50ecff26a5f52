package tooltest_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/tooltest"
)

// t stands for the *testing.T of your test.
var t testing.TB = new(recorder)

// GreetTool and RefundTool stand for generated tools.
func GreetTool() *runtime.Tool {
	return runtime.NewTool(runtime.Tool{Name: "greet"}, nil, func(_ context.Context, args json.RawMessage) (runtime.Result, error) {
		var in struct{ Name string }
		err := json.Unmarshal(args, &in)
		return runtime.TextResult("Hello, " + in.Name + "."), err
	})
}

func RefundTool() *runtime.Tool {
	definition := runtime.Tool{Name: "refund", Config: runtime.Config{Approval: new(true)}}
	return runtime.NewTool(definition, nil, func(context.Context, json.RawMessage) (runtime.Result, error) {
		return runtime.TextResult("refunded"), nil
	})
}

type Plan string

func Whoami(ctx *runtime.Context) string {
	plan, _ := runtime.Provided[Plan](ctx)
	return fmt.Sprintf("%s, on the %s plan, at step %d", runtime.ScopeOf(ctx), plan, ctx.Session().Step)
}

func ExampleCall() {
	fmt.Println(tooltest.Call[string](t, GreetTool(), `{"name":"Ada"}`))
	// Output: Hello, Ada.
}

func ExampleFail() {
	fmt.Println(tooltest.Fail(t, runtime.Pending, RefundTool(), `{"order":7}`))
	// Output: refund: the call waits for approval
}

func ExampleContext() {
	ctx := tooltest.Context(t, tooltest.Scope("ada"), tooltest.Provide(Plan("pro")), tooltest.Session(runtime.Session{Step: 3}))
	fmt.Println(Whoami(ctx))
	// Output: ada, on the pro plan, at step 3
}

func TestGreet(t *testing.T) {
	if got := tooltest.Call[string](t, GreetTool(), `{"name":"Ada"}`); got != "Hello, Ada." {
		t.Errorf("got %q", got)
	}
}

func TestRefund(t *testing.T) {
	person := tooltest.Decide(t, runtime.Decision{Deny: true, Reason: "too late"}, runtime.Decision{Approve: true})

	err := tooltest.Fail(t, runtime.Denied, RefundTool(), `{"order":7}`, person)
	if !strings.Contains(err.Error(), "too late") {
		t.Errorf("the model is not told why: %v", err)
	}
	tooltest.Call[string](t, RefundTool(), `{"order":8}`, person)
}
