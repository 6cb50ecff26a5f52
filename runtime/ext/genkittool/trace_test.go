package genkittool_test

import (
	"context"
	"encoding/json"
	"strings"
	"sync"
	"testing"

	"github.com/firebase/genkit/go/ai"
	"github.com/firebase/genkit/go/core/tracing"
	"github.com/firebase/genkit/go/genkit"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/genkittool"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/bridge/bridgetest"
)

var shutDown bool

func TestSpanHasNoSecret(t *testing.T) {
	if shutDown {
		t.Skip("the process's tracer provider cannot start again")
	}
	client := tracing.NewTestOnlyTelemetryClient()
	tracing.WriteTelemetryImmediate(client)

	set := bridgetest.Must(runtime.NewToolset([]*runtime.Tool{bridgetest.LoginTool()}))
	login := bridgetest.Must(genkittool.NewTools(t.Context(), set)).Refs()[0].(ai.Tool)
	bridgetest.Must(login.RunRaw(t.Context(), map[string]any{"password": "opensesame"}))
	if traces := string(bridgetest.Must(json.Marshal(client.Traces))); strings.Contains(traces, "opensesame") || !strings.Contains(traces, `password\":\"***`) {
		t.Errorf("the traces are %s", traces)
	}
}

// A provider that has shut down gives every span the same id, so spans cannot tell users apart.
func TestUsersStayApartWithoutTracing(t *testing.T) {
	shutDown = true
	if err := tracing.TracerProvider().Shutdown(t.Context()); err != nil {
		t.Fatal(err)
	}
	r := bridgetest.NewRig(t, bridgetest.Framework{})
	tools := bridgetest.Must(genkittool.NewTools(r.Ctx, r.Set()))
	// Eve's turn begins between Ann's reply and its calls.
	eve := sync.OnceFunc(func() {
		ctx := runtime.WithScope(r.Ctx, "eve")
		bridgetest.Must(genkit.Generate(ctx, scripted(ctx, bridgetest.Calls(booking, `book {"city":"Rome","nights":1}`)), ai.WithPrompt("Go."),
			ai.WithTools(tools.Refs()...), ai.WithMiddleware(tools.Middleware), ai.WithReturnToolRequests(true)))
	})
	interleave := func(next ai.ModelFunc) ai.ModelFunc {
		return func(ctx context.Context, request *ai.ModelRequest, cb ai.ModelStreamCallback) (*ai.ModelResponse, error) {
			defer eve()
			return next(ctx, request, cb)
		}
	}
	bridgetest.Must(genkit.Generate(r.Ctx, scripted(r.Ctx, bridgetest.Calls(booking)), ai.WithPrompt("Go."),
		ai.WithTools(tools.Refs()...), ai.WithMiddleware(interleave, tools.Middleware)))
	r.Wrote("bob booked 2 in Oslo for ann")
}
