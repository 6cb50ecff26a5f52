package fantasytool_test

import (
	"context"
	"slices"

	"charm.land/fantasy"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/fantasytool"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/bridge/bridgetest"
)

// scripted is a model of Fantasy's that follows a script.
type scripted struct {
	fantasy.LanguageModel
	script *bridgetest.Model
}

func (s scripted) Generate(_ context.Context, call fantasy.Call) (*fantasy.Response, error) {
	schemas, results := map[string]any{}, map[string]bridgetest.Result{}
	for _, tool := range call.Tools {
		schemas[tool.GetName()] = tool.(fantasy.FunctionTool).InputSchema
	}
	for _, message := range call.Prompt {
		for _, part := range message.Content {
			result, _ := part.(fantasy.ToolResultPart)
			switch output := result.Output.(type) {
			case fantasy.ToolResultOutputContentText:
				results[result.ToolCallID] = bridgetest.Result{Text: output.Text}
			case fantasy.ToolResultOutputContentError:
				results[result.ToolCallID] = bridgetest.Result{Text: output.Error.Error()}
			case fantasy.ToolResultOutputContentMedia:
				results[result.ToolCallID] = bridgetest.Result{Text: output.Text, Images: []string{output.Data}}
			}
		}
	}
	reply := &fantasy.Response{FinishReason: fantasy.FinishReasonStop}
	for _, c := range s.script.Reply(schemas, results) {
		reply.FinishReason = fantasy.FinishReasonToolCalls
		reply.Content = append(reply.Content, fantasy.ToolCallContent{ToolCallID: c.ID, ToolName: c.Name, Input: string(c.Args)})
	}
	return reply, nil
}

func (s scripted) Stream(ctx context.Context, call fantasy.Call) (fantasy.StreamResponse, error) {
	reply := bridgetest.Must(s.Generate(ctx, call))
	var parts []fantasy.StreamPart
	for _, c := range reply.Content.ToolCalls() {
		parts = append(parts, fantasy.StreamPart{Type: fantasy.StreamPartTypeToolCall, ID: c.ToolCallID, ToolCallName: c.ToolName, ToolCallInput: c.Input})
	}
	return slices.Values(append(parts, fantasy.StreamPart{Type: fantasy.StreamPartTypeFinish, FinishReason: reply.FinishReason})), nil
}

// agent runs an agent from NewAgent.
func agent(streaming bool, opts ...fantasy.AgentOption) bridgetest.Framework {
	return bridgetest.Framework{Run: func(ctx context.Context, set *runtime.Toolset, model *bridgetest.Model) (_ *bridgetest.Pause, err error) {
		agent := bridgetest.Must(fantasytool.NewAgent(ctx, scripted{script: model}, set, opts...))
		if streaming {
			_, err = agent.Stream(ctx, fantasy.AgentStreamCall{Prompt: "Go."})
		} else {
			_, err = agent.Generate(ctx, fantasy.AgentCall{Prompt: "Go."})
		}
		return nil, err
	}}
}
