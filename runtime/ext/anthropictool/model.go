package anthropictool

import (
	"context"
	"slices"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"

	"github.com/toolgen-dev/toolgen/runtime/agent"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/adapter"
)

// A Model is an [agent.Model] on the Messages API.
type Model struct {
	// Params is the start of every request. Set its thinking and the like before the model's first use.
	// MaxTokens, which the API requires, begins as 8192.
	Params anthropic.MessageNewParams

	client anthropic.Client
	tools  adapter.Memo[anthropic.ToolUnionParam]
}

// NewModel returns the model of that name. The client decides the server, the key and the retries.
func NewModel(client anthropic.Client, name string) *Model {
	return &Model{client: client, Params: anthropic.MessageNewParams{Model: name, MaxTokens: 8192}}
}

// Generate implements [agent.Model].
func (m *Model) Generate(ctx context.Context, prompt agent.Prompt) (agent.Reply, error) {
	tools, err := m.tools.Lower(ctx, format, prompt.Tools)
	if err != nil {
		return agent.Reply{}, err
	}
	params := m.Params
	params.Tools = slices.Concat(params.Tools, tools.Params)
	params.Messages = slices.Concat(params.Messages, conversation(prompt, tools.Set))
	if prompt.Instructions != "" {
		params.System = append(slices.Clip(params.System), anthropic.TextBlockParam{Text: prompt.Instructions})
	}

	var secrets adapter.Secrets
	message, err := m.send(ctx, params, prompt.OnText, option.WithMiddleware(secrets.Watch))
	if err != nil {
		return agent.Reply{}, secrets.Hide(err)
	}
	reply, err := read(tools.Set, message)
	// A turn that the server's own tools have paused is no answer yet.
	reply.Truncated = reply.Truncated || message.StopReason == anthropic.StopReasonPauseTurn
	return reply, err
}

func (m *Model) send(ctx context.Context, params anthropic.MessageNewParams, onText func(string), watch option.RequestOption) (*anthropic.Message, error) {
	if onText != nil {
		return m.stream(ctx, params, onText, watch)
	}
	// The SDK refuses to wait for a reply that may be long, unless it is streamed.
	if _, err := anthropic.CalculateNonStreamingTimeout(int(params.MaxTokens), params.Model, nil); err != nil {
		return m.stream(ctx, params, func(string) {}, watch)
	}
	return m.client.Messages.New(ctx, params, watch)
}

func (m *Model) stream(ctx context.Context, params anthropic.MessageNewParams, onText func(string), watch option.RequestOption) (*anthropic.Message, error) {
	stream := m.client.Messages.NewStreaming(ctx, params, watch)
	defer stream.Close()
	var message anthropic.Message
	// The SDK replaces broken arguments with {}, with which a tool might run.
	inputs := map[int64][]byte{}
	for stream.Next() {
		event := stream.Current()
		if err := message.Accumulate(event); err != nil {
			return nil, err
		}
		switch {
		case event.Type == "message_stop":
			for i, input := range inputs {
				message.Content[i].Input = input
			}
			return &message, nil
		case event.Type != "content_block_delta":
		case event.Delta.Text != "":
			onText(event.Delta.Text)
		case event.Delta.PartialJSON != "":
			inputs[event.Index] = append(inputs[event.Index], event.Delta.PartialJSON...)
		}
	}
	if err := stream.Err(); err != nil {
		return nil, err
	}
	return nil, adapter.ErrStreamCut
}
