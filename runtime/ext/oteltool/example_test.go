package oteltool_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"

	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/sdk/trace/tracetest"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/oteltool"
)

func ExampleMiddleware() {
	spans := tracetest.NewSpanRecorder()
	provider := sdktrace.NewTracerProvider(sdktrace.WithSpanProcessor(spans))
	tools := []*runtime.Tool{runtime.NewTool(runtime.Tool{Name: "ping"}, nil, func(context.Context, json.RawMessage) (runtime.Result, error) {
		return runtime.TextResult("pong"), nil
	})}

	telemetry := oteltool.Middleware(oteltool.Config{TracerProvider: provider})
	set, err := runtime.NewToolset(tools, runtime.Use(telemetry))
	if err != nil {
		log.Fatal(err)
	}
	if _, err := set.Run(context.Background(), []runtime.Call{{ID: "call_1", Name: "ping"}}); err != nil {
		log.Fatal(err)
	}
	fmt.Println(spans.Ended()[0].Name())
	// Output: execute_tool ping
}
