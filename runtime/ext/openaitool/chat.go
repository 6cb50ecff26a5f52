package openaitool

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/packages/param"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/agent"
	"github.com/toolgen-dev/toolgen/runtime/dialect"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/adapter"
)

const chatProvider = "openai"

// chatMedia takes none, as a result is only text.
var chatMedia adapter.MediaLimits

var chatFormat = adapter.Format[openai.ChatCompletionToolUnionParam]{
	Dialect: dialect.OpenAI,
	Parse: func(definition []byte) (openai.ChatCompletionToolUnionParam, error) {
		var tool struct{ Function function }
		err := json.Unmarshal(definition, &tool)
		f := tool.Function
		return openai.ChatCompletionFunctionTool(openai.FunctionDefinitionParam{
			Name: f.Name, Description: f.Description, Parameters: adapter.Verbatim(f.Parameters), Strict: openai.Bool(f.Strict),
		}), err
	},
}

// Tools is a toolset as Chat Completions sees it, for a loop of your own. It is safe for concurrent use.
type Tools struct {
	lowered *adapter.Tools[openai.ChatCompletionToolUnionParam]
}

// NewTools returns the tools of set that the request in ctx may see.
func NewTools(ctx context.Context, set *runtime.Toolset) (*Tools, error) {
	lowered, err := chatFormat.List(ctx, set)
	if err != nil {
		return nil, err
	}
	return &Tools{lowered}, nil
}

// Params returns the value for a request's Tools.
func (t *Tools) Params() []openai.ChatCompletionToolUnionParam { return slices.Clone(t.lowered.Params) }

// Problems names the tools that are left out, or that are not strict though they should be.
func (t *Tools) Problems() []dialect.Problem { return t.lowered.Problems }

// Calls returns the calls of a reply, for [runtime.Toolset.Run].
// If the token limit cut the reply off, there are none and the error is [agent.ErrTruncated].
func (t *Tools) Calls(reply *openai.ChatCompletion) ([]runtime.Call, error) {
	return adapter.Runnable(readCompletion(t.lowered.Set, reply))
}

// Turn returns a reply as the message to add to the conversation, or none if it is empty.
func (t *Tools) Turn(reply *openai.ChatCompletion) []openai.ChatCompletionMessageParamUnion {
	message, ok := adapter.Turn(readCompletion(t.lowered.Set, reply))
	if !ok {
		return nil
	}
	return []openai.ChatCompletionMessageParamUnion{chatServer{}.assistantMessage(message)}
}

// Results returns the messages that answer a batch's calls. It fails if the batch is paused.
func (t *Tools) Results(batch *runtime.Batch) ([]openai.ChatCompletionMessageParamUnion, error) {
	outcomes, err := chatMedia.Outcomes(batch)
	return toolMessages(outcomes), err
}

func toolMessages(outcomes []runtime.Outcome) []openai.ChatCompletionMessageParamUnion {
	var messages []openai.ChatCompletionMessageParamUnion
	for _, outcome := range outcomes {
		messages = append(messages, openai.ToolMessage(outcome.Text, outcome.Call.ID))
	}
	return messages
}

func (s chatServer) assistantMessage(message runtime.Message) openai.ChatCompletionMessageParamUnion {
	var assistant openai.ChatCompletionAssistantMessageParam
	if message.Raw != nil {
		turn, _ := s.takeBack(message.Raw)
		param.SetJSON(turn, &assistant)
		return openai.ChatCompletionMessageParamUnion{OfAssistant: &assistant}
	}
	if s.needsReasoning {
		assistant.SetExtraFields(map[string]any{"reasoning_content": ""})
	}
	assistant.Content.OfString = openai.String(message.Text)
	for _, call := range message.Calls {
		assistant.ToolCalls = append(assistant.ToolCalls, openai.ChatCompletionMessageToolCallUnionParam{
			OfFunction: &openai.ChatCompletionMessageFunctionToolCallParam{
				ID:       call.ID,
				Function: openai.ChatCompletionMessageFunctionToolCallFunctionParam{Name: call.Name, Arguments: string(call.Args)},
			},
		})
	}
	return openai.ChatCompletionMessageParamUnion{OfAssistant: &assistant}
}

func readCompletion(tools *dialect.Set, completion *openai.ChatCompletion) (agent.Reply, error) {
	if len(completion.Choices) == 0 {
		// Some gateways report a failure in the body of a 200.
		if failure := completion.JSON.ExtraFields["error"].Raw(); failure != "" {
			return agent.Reply{}, errors.New("the server reported " + failure)
		}
		return agent.Reply{}, errors.New("the reply has no choices")
	}
	choice := completion.Choices[0]
	raw := json.RawMessage(choice.Message.RawJSON())
	if len(raw) == 0 { // the SDK's accumulator fills in only the fields
		if choice.FinishReason == "" {
			return agent.Reply{}, adapter.ErrStreamCut
		}
		var err error
		if raw, err = json.Marshal(choice.Message.ToParam()); err != nil {
			return agent.Reply{}, err
		}
	}
	turn := chatTurn{id: completion.ID, message: raw, finish: choice.FinishReason, usage: completion.Usage}
	return turn.read(tools)
}
