package openaitool

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/packages/param"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/agent"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/adapter"
)

// A Model is an [agent.Model] on Chat Completions.
type Model struct {
	// Params is the start of every request. Set its temperature and the like before the model's first use.
	Params openai.ChatCompletionNewParams

	client openai.Client
	tools  adapter.Memo[openai.ChatCompletionToolUnionParam]
	server atomic.Pointer[chatServer]
}

// NewModel returns the model of that name. The client decides the server, the key and the retries.
func NewModel(client openai.Client, name string) *Model {
	return &Model{client: client, Params: openai.ChatCompletionNewParams{Model: name}}
}

// MaxTools implements [agent.ToolLimit].
func (m *Model) MaxTools() int { return adapter.RoomFor(chatFormat.Dialect, len(m.Params.Tools)) }

// Generate implements [agent.Model].
func (m *Model) Generate(ctx context.Context, prompt agent.Prompt) (agent.Reply, error) {
	tools, err := m.tools.Lower(ctx, chatFormat, prompt.Tools)
	if err != nil {
		return agent.Reply{}, err
	}
	r := chatRequest{Model: m, prompt: prompt, tools: tools}
	reply, err := chatMedia.Send(adapter.Conversation(prompt.Messages, chatProvider, tools.Set), r.last.refusal, func(messages []runtime.Message) (agent.Reply, error) {
		return r.negotiate(ctx, messages)
	})
	return reply, adapter.TooLong(r.secrets.Hide(explain(err)), r.last.refusal)
}

// A chatRequest asks for one turn.
type chatRequest struct {
	*Model
	prompt  agent.Prompt
	tools   *adapter.Tools[openai.ChatCompletionToolUnionParam]
	secrets adapter.Secrets
	last    exchange
}

// negotiate sends the request again for as long as the server's refusals say how to change it. The model keeps what worked.
func (r *chatRequest) negotiate(ctx context.Context, messages []runtime.Message) (agent.Reply, error) {
	server := *cmp.Or(r.server.Load(), &chatServer{})
	for {
		reply, err := r.send(ctx, r.params(server, messages))
		if err == nil {
			r.server.Store(&server)
			return reply, nil
		}
		status, text := r.last.refusal(err)
		if strings.Contains(text+err.Error(), `"tool_use_failed"`) { // Groq fails the request for the model's mistake
			return agent.Reply{Malformed: true}, nil
		}
		if !adapter.IsInvalid(status) || !server.learn(text, messages, r.Params.MaxTokens.Valid()) {
			return agent.Reply{}, err
		}
	}
}

func (r *chatRequest) params(server chatServer, messages []runtime.Message) openai.ChatCompletionNewParams {
	params := r.Params
	params.Tools, params.Messages = slices.Concat(params.Tools, r.tools.Params), slices.Clone(params.Messages)
	if server.needsCompletionTokens {
		params.MaxCompletionTokens, params.MaxTokens = params.MaxTokens, param.Opt[int64]{}
	}
	if r.prompt.Instructions != "" {
		params.Messages = append(params.Messages, openai.SystemMessage(r.prompt.Instructions))
	}
	for _, message := range messages {
		switch message.Role {
		case runtime.RoleUser:
			params.Messages = append(params.Messages, openai.UserMessage(message.Text))
		case runtime.RoleAssistant:
			params.Messages = append(params.Messages, server.assistantMessage(message))
		case runtime.RoleTool:
			params.Messages = append(params.Messages, toolMessages(message.Outcomes)...)
		}
	}
	return params
}

func (r *chatRequest) send(ctx context.Context, params openai.ChatCompletionNewParams) (agent.Reply, error) {
	watch := option.WithMiddleware(r.secrets.Watch, r.last.watch)
	if r.prompt.OnText == nil {
		completion, err := r.client.Chat.Completions.New(ctx, params, watch)
		if err != nil {
			return agent.Reply{}, err
		}
		return readCompletion(r.tools.Set, completion)
	}
	params.StreamOptions.IncludeUsage = openai.Bool(params.StreamOptions.IncludeUsage.Or(true))
	stream := r.client.Chat.Completions.NewStreaming(ctx, params, watch)
	defer stream.Close()
	chunks := newChatStream()
	for stream.Next() {
		if text := chunks.add(stream.Current()); text != "" {
			r.prompt.OnText(text)
		}
	}
	if err := stream.Err(); err != nil {
		return agent.Reply{}, err
	}
	turn := chunks.end()
	reply, err := turn.read(r.tools.Set)
	if err == nil && turn.finish == "" && (!r.last.done || !r.tools.IsWhole(reply.Message)) {
		return agent.Reply{}, adapter.ErrStreamCut
	}
	return reply, err
}
