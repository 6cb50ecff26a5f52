package openaitool

import (
	"context"
	"slices"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/agent"
	"github.com/toolgen-dev/toolgen/runtime/dialect"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/adapter"
)

// A Model is an [agent.Model] on Chat Completions.
type Model struct {
	// Params is the start of every request. Set its temperature and the like before the model's first use.
	Params openai.ChatCompletionNewParams

	client openai.Client
	tools  adapter.Memo[openai.ChatCompletionToolUnionParam]
}

// NewModel returns the model of that name. The client decides the server, the key and the retries.
func NewModel(client openai.Client, name string) *Model {
	return &Model{client: client, Params: openai.ChatCompletionNewParams{Model: name}}
}

// Generate implements [agent.Model].
func (m *Model) Generate(ctx context.Context, prompt agent.Prompt) (agent.Reply, error) {
	tools, err := m.tools.Lower(ctx, chatFormat, prompt.Tools)
	if err != nil {
		return agent.Reply{}, err
	}
	params := m.Params
	params.Tools = slices.Concat(params.Tools, tools.Params)
	params.Messages = slices.Concat(params.Messages, chatMessages(prompt, tools.Set))

	var secrets adapter.Secrets
	reply, err := m.send(ctx, params, tools.Set, prompt.OnText, option.WithMiddleware(secrets.Watch))
	return reply, secrets.Hide(explain(err))
}

func chatMessages(prompt agent.Prompt, tools *dialect.Set) []openai.ChatCompletionMessageParamUnion {
	var messages []openai.ChatCompletionMessageParamUnion
	if prompt.Instructions != "" {
		messages = append(messages, openai.SystemMessage(prompt.Instructions))
	}
	for _, message := range adapter.Conversation(prompt.Messages, chatProvider, tools) {
		switch message.Role {
		case runtime.RoleUser:
			messages = append(messages, openai.UserMessage(message.Text))
		case runtime.RoleAssistant:
			messages = append(messages, assistantMessage(message))
		case runtime.RoleTool:
			messages = append(messages, toolMessages(message.Outcomes)...)
		}
	}
	return messages
}

func (m *Model) send(ctx context.Context, params openai.ChatCompletionNewParams, tools *dialect.Set, onText func(string), watch option.RequestOption) (agent.Reply, error) {
	if onText == nil {
		completion, err := m.client.Chat.Completions.New(ctx, params, watch)
		if err != nil {
			return agent.Reply{}, err
		}
		return readCompletion(tools, completion)
	}
	params.StreamOptions.IncludeUsage = openai.Bool(params.StreamOptions.IncludeUsage.Or(true))
	stream := m.client.Chat.Completions.NewStreaming(ctx, params, watch)
	defer stream.Close()
	chunks := newChatStream()
	for stream.Next() {
		if text := chunks.add(stream.Current()); text != "" {
			onText(text)
		}
	}
	if err := stream.Err(); err != nil {
		return agent.Reply{}, err
	}
	turn, err := chunks.end()
	if err != nil {
		return agent.Reply{}, err
	}
	return turn.read(tools)
}
