package genkittool_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/firebase/genkit/go/ai"
	"github.com/firebase/genkit/go/genkit"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/genkittool"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/bridge/bridgetest"
)

// scripted returns a Genkit whose default model follows a script.
func scripted(ctx context.Context, script *bridgetest.Model) *genkit.Genkit {
	g := genkit.Init(ctx, genkit.WithDefaultModel("test/scripted"))
	options := &ai.ModelOptions{Supports: &ai.ModelSupports{Tools: true, Multiturn: true}}
	genkit.DefineModel(g, "test/scripted", options, func(_ context.Context, request *ai.ModelRequest, _ ai.ModelStreamCallback) (*ai.ModelResponse, error) {
		schemas := map[string]any{}
		for _, tool := range request.Tools {
			schemas[tool.Name] = tool.InputSchema
		}
		reply := ai.NewModelTextMessage("That is all.")
		for _, call := range script.Reply(schemas, results(request.Messages)) {
			reply.Content = append(reply.Content, ai.NewToolRequestPart(&ai.ToolRequest{Name: call.Name, Ref: call.ID, Input: call.Args}))
		}
		return &ai.ModelResponse{Request: request, Message: reply, FinishReason: ai.FinishReasonStop}, nil
	})
	return g
}

func results(messages []*ai.Message) map[string]bridgetest.Result {
	all := map[string]bridgetest.Result{}
	for _, message := range messages {
		for _, part := range message.Content {
			if !part.IsToolResponse() {
				continue
			}
			result := bridgetest.Result{Text: fmt.Sprint(part.ToolResponse.Output)}
			for _, media := range part.ToolResponse.Content {
				result.Images = append(result.Images, strings.TrimPrefix(media.Text, "data:image/png;base64,"))
			}
			all[part.ToolResponse.Ref] = result
		}
	}
	return all
}

var testKey = genkittool.WithKey([]byte(strings.Repeat("k", 32)))

// generator runs Generate. The stored form of a run is its history as JSON.
func generator(middleware bool) bridgetest.Framework {
	generate := func(ctx context.Context, tools *genkittool.Tools, model *bridgetest.Model, opts ...ai.GenerateOption) (*bridgetest.Pause, error) {
		if opts = append(opts, ai.WithTools(tools.Refs()...)); middleware {
			opts = append(opts, ai.WithMiddleware(tools.Middleware))
		}
		reply, err := genkit.Generate(ctx, scripted(ctx, model), opts...)
		if err != nil || reply.FinishReason != ai.FinishReasonInterrupted {
			return nil, err
		}
		requests, err := tools.Requests(reply.History())
		return &bridgetest.Pause{Stored: bridgetest.Must(json.Marshal(reply.History())), Requests: requests}, err
	}
	return bridgetest.Framework{
		Run: func(ctx context.Context, set *runtime.Toolset, model *bridgetest.Model) (*bridgetest.Pause, error) {
			return generate(ctx, bridgetest.Must(genkittool.NewTools(ctx, set, testKey)), model, ai.WithPrompt("Go."))
		},
		Resume: func(ctx context.Context, set *runtime.Toolset, model *bridgetest.Model, stored []byte, decisions ...runtime.Decision) (*bridgetest.Pause, error) {
			tools := bridgetest.Must(genkittool.NewTools(ctx, set, testKey))
			resumed, err := tools.Resume(ctx, historyOf(stored), decisions...)
			if resumed == nil {
				return nil, err
			}
			if err != nil || len(resumed.Requests) > 0 {
				return &bridgetest.Pause{Stored: bridgetest.Must(json.Marshal(resumed.History)), Requests: resumed.Requests}, err
			}
			return generate(ctx, tools, model, ai.WithMessages(resumed.History...), ai.WithToolResponses(resumed.Responses...))
		},
	}
}

func historyOf(stored []byte) (history []*ai.Message) {
	if err := json.Unmarshal(stored, &history); err != nil {
		panic(err)
	}
	return history
}
