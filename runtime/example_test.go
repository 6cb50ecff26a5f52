package runtime_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"log/slog"
	"os"
	"time"

	"github.com/toolgen-dev/toolgen/runtime"
)

// WeatherTool and RefundTool stand for generated tools.
func WeatherTool() *runtime.Tool {
	return runtime.NewTool(runtime.Tool{Name: "get_weather"}, nil, func(context.Context, json.RawMessage) (runtime.Result, error) {
		return runtime.TextResult("sunny"), nil
	})
}

func RefundTool() *runtime.Tool {
	definition := runtime.Tool{Name: "refund", Config: runtime.Config{Approval: new(true)}}
	return runtime.NewTool(definition, nil, func(_ context.Context, args json.RawMessage) (runtime.Result, error) {
		return runtime.TextResult("refunded " + string(args)), nil
	})
}

func Tools() []*runtime.Tool { return []*runtime.Tool{WeatherTool(), RefundTool()} }

func ExampleTool_Invoke() {
	ctx := context.Background()
	result, err := WeatherTool().Invoke(ctx, []byte(`{"city":"Berlin"}`))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Text())
	// Output: sunny
}

func ExampleNewTool() {
	double := runtime.NewTool(runtime.Tool{
		Name:        "double",
		Description: "Doubles a number.",
		InputSchema: json.RawMessage(`{"type":"object","properties":{"n":{"type":"integer"}}}`),
	}, nil, func(_ context.Context, args json.RawMessage) (runtime.Result, error) {
		var in struct{ N int }
		if err := json.Unmarshal(args, &in); err != nil {
			return runtime.Result{}, runtime.Hint(errors.New("n must be an integer"))
		}
		return runtime.Result{JSON: fmt.Append(nil, 2*in.N)}, nil
	})

	result, err := double.Invoke(context.Background(), []byte(`{"n":"21"}`))
	fmt.Println(result.Text(), err)
	// Output: 42 <nil>
}

func ExampleToolset_Run() {
	ctx := context.Background()
	set, err := runtime.NewToolset(Tools())
	if err != nil {
		log.Fatal(err)
	}
	defer set.Close()

	batch, err := set.Run(ctx, []runtime.Call{
		{ID: "a", Name: "get_weather", Args: []byte(`{"city":"Berlin"}`)},
		{ID: "b", Name: "get_wether", Args: []byte(`{"city":"Paris"}`)},
	})
	if err != nil {
		log.Fatal(err)
	}
	for _, outcome := range batch.Outcomes() {
		fmt.Println(outcome.Call.ID, outcome.Text)
	}
	// Output:
	// a sunny
	// b there is no tool named "get_wether"; did you mean "get_weather"?
}

func ExampleDefaults() {
	weather := WeatherTool()
	weather.Config.Timeout = new(2 * time.Second)

	set, err := runtime.NewToolset([]*runtime.Tool{weather, RefundTool()},
		runtime.Defaults(runtime.Config{Timeout: new(time.Minute)}),
		runtime.Logger(slog.Default()),
	)
	if err != nil {
		log.Fatal(err)
	}
	tools, _ := set.Tools(context.Background())
	for _, tool := range tools {
		fmt.Println(tool.Name, *tool.Config.Timeout)
	}
	// Output:
	// get_weather 2s
	// refund 1m0s
}

func ExampleMiddleware() {
	hideFailures := func(next runtime.Handler) runtime.Handler {
		return func(ctx context.Context, call runtime.Call) (runtime.Result, error) {
			result, err := next(ctx, call)
			if runtime.KindOf(err) == runtime.Failed && runtime.MarkOf(err) == "" {
				return result, fmt.Errorf("%s is not working at the moment", call.Name)
			}
			return result, err
		}
	}
	query := runtime.NewTool(runtime.Tool{Name: "query"}, nil, func(context.Context, json.RawMessage) (runtime.Result, error) {
		return runtime.Result{}, errors.New("dial db.internal: refused")
	})
	set, _ := runtime.NewToolset([]*runtime.Tool{query}, runtime.Use(hideFailures))
	batch, _ := set.Run(context.Background(), []runtime.Call{{ID: "a", Name: "query"}})
	fmt.Println(batch.Outcomes()[0].Text)
	// Output: query is not working at the moment
}

func ExampleTransient() {
	fetch := runtime.NewTool(runtime.Tool{Name: "fetch"}, nil, func(ctx context.Context, _ json.RawMessage) (runtime.Result, error) {
		attempt := runtime.ContextOf(ctx).Attempt
		if attempt < 3 {
			return runtime.Result{}, runtime.Transient(errors.New("the server is busy"))
		}
		return runtime.TextResult(fmt.Sprint("fetched at attempt ", attempt)), nil
	})
	fetch.Config.RetryInterval = new(time.Millisecond)

	result, err := fetch.Invoke(context.Background(), nil)
	fmt.Println(result.Text(), err)
	// Output: fetched at attempt 3 <nil>
}

func ExampleWithApprover() {
	ctx := context.Background()
	ctx = runtime.WithApprover(ctx, func(_ context.Context, request runtime.Request) (runtime.Decision, error) {
		fmt.Printf("May %s run with %s?\n", request.Tool, request.Args)
		return runtime.Deny(request.ID, "the order is too old"), nil
	})
	_, err := RefundTool().Invoke(ctx, []byte(`{"order":7}`))
	fmt.Println(err)
	// Output:
	// May refund run with {"order":7}?
	// refund: the user denied the call: the order is too old
}

func ExampleToolset_Resume() {
	ctx := runtime.WithScope(context.Background(), "customer-42")
	set, _ := runtime.NewToolset(Tools())
	batch, _ := set.Run(ctx, []runtime.Call{{ID: "a", Name: "refund", Args: []byte(`{"order":7}`)}})
	data, _ := json.Marshal(batch)

	// Later, perhaps in another process:
	var paused runtime.Batch
	if err := paused.UnmarshalJSON(data); err != nil {
		log.Fatal(err)
	}
	done, err := set.Resume(ctx, &paused, runtime.Approve("a"))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(done.Outcomes()[0].Text)

	_, err = set.Resume(ctx, &paused, runtime.Approve("a"))
	fmt.Println(err)
	// Output:
	// refunded {"order":7}
	// the batch has been resumed already
}

func ExampleBatch_Seal() {
	set, _ := runtime.NewToolset(Tools())
	batch, _ := set.Run(context.Background(), []runtime.Call{{ID: "a", Name: "refund"}})
	key := []byte("in earnest, 32 or more random bytes")

	token, err := batch.Seal(key, 24*time.Hour)
	if err != nil {
		log.Fatal(err)
	}
	// The token goes to a browser, and comes back.
	batch, err = runtime.Unseal(key, token)
	if err != nil {
		log.Fatal(err)
	}
	if err := json.NewEncoder(os.Stdout).Encode(batch.Requests()); err != nil {
		log.Fatal(err)
	}
	// Output: [{"id":"a","tool":"refund","args":{},"approval":true}]
}
