package openaitool

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/responses"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/agent"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/adapter"
)

// A ResponsesModel is an [agent.Model] on the Responses API. It sends the whole conversation with each request.
type ResponsesModel struct {
	// Params is the start of every request. Set its reasoning effort and the like before the model's first use.
	Params responses.ResponseNewParams
	// ToolSearch says whether the tools that an agent finds go in the output of the API's tool_search, which keeps the
	// prompt cache. If it is nil, they do when the model's name is that of one of OpenAI's hosted GPT models, so set it
	// for a deployment with a name of your own. Otherwise, or once the server has refused that form, found tools join
	// the others.
	ToolSearch *bool

	client openai.Client
	tools  adapter.Memo[responses.ToolUnionParam]
	search adapter.NativeSearch
	// plain says that the model does not reason, and refuses to be asked for its reasoning.
	plain atomic.Bool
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
	var last exchange
	return m.search.Send(m.searchesNatively(prompt), last.refusal, func(native bool) (agent.Reply, error) {
		return m.ask(ctx, prompt, tools, native, &last)
	})
}

func (m *ResponsesModel) ask(
	ctx context.Context, prompt agent.Prompt, tools *adapter.Tools[responses.ToolUnionParam], native bool, last *exchange,
) (agent.Reply, error) {
	messages, loaded := arrange(prompt, tools, native)
	search := ""
	if native {
		search = prompt.SearchTool.Name
	}
	var secrets adapter.Secrets
	watch := option.WithMiddleware(secrets.Watch, last.watch)
	send := func(messages []runtime.Message) (agent.Reply, error) {
		params := m.params(prompt.Instructions, messages, loaded)
		if prompt.OnText != nil {
			return m.stream(ctx, params, tools, search, prompt.OnText, watch, last)
		}
		response, err := m.client.Responses.New(ctx, params, watch)
		if err != nil {
			return agent.Reply{}, err
		}
		return readResponse(tools.Set, search, response)
	}
	reply, err := responsesMedia.Send(messages, last.refusal, send)
	if status, text := last.refusal(err); adapter.IsInvalid(status) && strings.Contains(text, "Encrypted content is not supported") {
		m.plain.Store(true)
		reply, err = responsesMedia.Send(messages, last.refusal, send)
	}
	return reply, adapter.TooLong(secrets.Hide(explain(err)), last.refusal)
}

func (m *ResponsesModel) params(instructions string, messages []runtime.Message, tools loading) responses.ResponseNewParams {
	params := m.Params
	params.Tools = slices.Concat(params.Tools, tools.Listed)
	params.Input = responses.ResponseNewParamsInputUnion{OfInputItemList: slices.Concat(params.Input.OfInputItemList, withSearchOutputs(inputItems(messages), tools))}
	if instructions != "" {
		params.Instructions = openai.String(instructions)
	}
	// Reasoning that the server does not store can only come back if it was handed over.
	if reasoning := responses.ResponseIncludableReasoningEncryptedContent; !params.Store.Or(true) && !m.plain.Load() && !slices.Contains(params.Include, reasoning) {
		params.Include = append(slices.Clip(params.Include), reasoning)
	}
	return params
}

func inputItems(messages []runtime.Message) (items responses.ResponseInputParam) {
	for _, message := range messages {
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

func (m *ResponsesModel) stream(
	ctx context.Context, params responses.ResponseNewParams, tools *adapter.Tools[responses.ToolUnionParam], search string,
	onText func(string), watch option.RequestOption, last *exchange,
) (agent.Reply, error) {
	stream := m.client.Responses.NewStreaming(ctx, params, watch)
	defer stream.Close()
	var items []responses.ResponseOutputItemUnion
	begun := 0
	for stream.Next() {
		switch event := stream.Current(); event.Type {
		case "response.output_text.delta", "response.refusal.delta":
			onText(event.Delta)
		case "response.output_item.added":
			begun++
		case "response.output_item.done":
			items = append(items, event.Item)
		case "response.completed", "response.incomplete", "response.failed":
			if len(event.Response.Output) == 0 { // not every server repeats it
				event.Response.Output = items
			}
			return readResponse(tools.Set, search, &event.Response)
		case "error":
			return agent.Reply{}, fmt.Errorf("the response failed: %s", event.Message)
		}
	}
	if err := stream.Err(); err != nil {
		return agent.Reply{}, err
	}
	reply, err := readResponse(tools.Set, search, &responses.Response{Output: items})
	if !last.done || begun > len(items) || !tools.IsWhole(reply.Message) {
		return agent.Reply{}, adapter.ErrStreamCut
	}
	return reply, err
}
