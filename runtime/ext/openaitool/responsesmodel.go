package openaitool

import (
	"context"
	"fmt"
	"slices"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/responses"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/agent"
	"github.com/toolgen-dev/toolgen/runtime/dialect"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/adapter"
)

// A ResponsesModel is an [agent.Model] on the Responses API. It sends the whole conversation with each request.
type ResponsesModel struct {
	// Params is the start of every request. Set its reasoning effort and the like before the model's first use.
	Params responses.ResponseNewParams

	client openai.Client
	tools  adapter.Memo[responses.ToolUnionParam]
}

// NewResponsesModel returns the model of that name. The client decides the server, the key and the retries.
func NewResponsesModel(client openai.Client, name string) *ResponsesModel {
	return &ResponsesModel{client: client, Params: responses.ResponseNewParams{Model: name}}
}

// Generate implements [agent.Model].
func (m *ResponsesModel) Generate(ctx context.Context, prompt agent.Prompt) (agent.Reply, error) {
	tools, err := m.tools.Lower(ctx, responsesFormat, prompt.Tools)
	if err != nil {
		return agent.Reply{}, err
	}
	params := m.Params
	params.Tools = slices.Concat(params.Tools, tools.Params)
	params.Input = responses.ResponseNewParamsInputUnion{OfInputItemList: slices.Concat(params.Input.OfInputItemList, inputItems(prompt, tools.Set))}
	if prompt.Instructions != "" {
		params.Instructions = openai.String(prompt.Instructions)
	}
	// Reasoning that the server does not store can only come back if it was handed over.
	if reasoning := responses.ResponseIncludableReasoningEncryptedContent; !params.Store.Or(true) && !slices.Contains(params.Include, reasoning) {
		params.Include = append(slices.Clip(params.Include), reasoning)
	}

	var secrets adapter.Secrets
	response, err := m.send(ctx, params, prompt.OnText, option.WithMiddleware(secrets.Watch))
	if err != nil {
		return agent.Reply{}, secrets.Hide(explain(err))
	}
	reply, err := readResponse(tools.Set, response)
	return reply, secrets.Hide(err)
}

func inputItems(prompt agent.Prompt, tools *dialect.Set) (items responses.ResponseInputParam) {
	for _, message := range adapter.Conversation(prompt.Messages, responsesProvider, tools) {
		switch message.Role {
		case runtime.RoleUser:
			items = append(items, responses.ResponseInputItemParamOfMessage(message.Text, responses.EasyInputMessageRoleUser))
		case runtime.RoleAssistant:
			items = append(items, assistantItems(message)...)
		case runtime.RoleTool:
			items = append(items, outputItems(message.Outcomes)...)
		}
	}
	return items
}

func (m *ResponsesModel) send(ctx context.Context, params responses.ResponseNewParams, onText func(string), watch option.RequestOption) (*responses.Response, error) {
	if onText == nil {
		return m.client.Responses.New(ctx, params, watch)
	}
	stream := m.client.Responses.NewStreaming(ctx, params, watch)
	defer stream.Close()
	var items []responses.ResponseOutputItemUnion
	for stream.Next() {
		switch event := stream.Current(); event.Type {
		case "response.output_text.delta", "response.refusal.delta":
			onText(event.Delta)
		case "response.output_item.done":
			items = append(items, event.Item)
		case "response.completed", "response.incomplete", "response.failed":
			if len(event.Response.Output) == 0 { // not every server repeats it
				event.Response.Output = items
			}
			return &event.Response, nil
		case "error":
			return nil, fmt.Errorf("the response failed: %s", event.Message)
		}
	}
	if err := stream.Err(); err != nil {
		return nil, err
	}
	return nil, adapter.ErrStreamCut
}
