package anthropictool

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/agent"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/adapter"
)

// A Model is an [agent.Model] on the Messages API.
type Model struct {
	// Params is the start of every request. Set its thinking and the like before the model's first use.
	// MaxTokens, which the API requires, begins as 8192.
	Params anthropic.MessageNewParams
	// PromptCache says whether requests are marked for the prompt cache. If it is nil, a request is marked if it has
	// tools, unless Params has marks of its own.
	//
	// Anthropic charges a quarter more to write its cache, and about a tenth to read it. So marking saves money from a
	// run's first tool call on, and a run that makes none pays up to a quarter more for its input. Set it to true for a
	// brisk chat without tools, and to false if calls are rare.
	PromptCache *bool
	// ToolSearch says whether the tools that an agent finds go by the API's defer_loading and tool_reference, which
	// keep the prompt cache. If it is nil, they do when the model's name is one of Claude's, so set it for a deployment
	// with a name of your own. Otherwise, or once the server has refused that form, found tools join the others.
	ToolSearch *bool

	client anthropic.Client
	tools  adapter.Memo[anthropic.ToolUnionParam]
	search adapter.NativeSearch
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
	if prompt.Instructions != "" {
		params.System = append(slices.Clip(params.System), anthropic.TextBlockParam{Text: prompt.Instructions})
	}

	var secrets adapter.Secrets
	watch := option.WithMiddleware(secrets.Watch)
	send := func(params anthropic.MessageNewParams) (*anthropic.Message, error) {
		return m.send(ctx, params, prompt.OnText, watch)
	}
	turns := adapter.Conversation(prompt.Messages, provider, tools.Set)
	loaded := tools.Plain(prompt)
	if m.searchesNatively(prompt) {
		loaded = tools.Load(prompt, turns, anyTurn)
	}
	reply, err := m.search.Send(len(loaded.Deferred) > 0, refusal, func(native bool) (agent.Reply, error) {
		if !native {
			loaded = tools.Plain(prompt)
		}
		params.Tools = slices.Concat(m.Params.Tools, loaded.Listed)
		return mediaLimits.Send(turns, refusal, func(turns []runtime.Message) (agent.Reply, error) { return m.ask(params, turns, tools, loaded, send) })
	})
	return reply, adapter.TooLong(secrets.Hide(err), refusal)
}

// ask sends the turns with the thinking that is still valid. If the API disagrees, it sends none, or all.
func (m *Model) ask(
	start anthropic.MessageNewParams, turns []runtime.Message, tools *adapter.Tools[anthropic.ToolUnionParam], loaded loading,
	send func(anthropic.MessageNewParams) (*anthropic.Message, error),
) (agent.Reply, error) {
	thinkingFrom, origin, err := validThinking(m.withoutFound(start, loaded), turns)
	if err != nil {
		return agent.Reply{}, err
	}
	message, err := send(m.request(start, turns, loaded, thinkingFrom))
	status, text := refusal(err)
	refused := !origin.First && adapter.IsInvalid(status) && blamesThinking.MatchString(text)
	switch {
	case refused:
		origin.First = true
		message, err = send(m.request(start, turns, loaded, len(turns)))
	case thinkingFrom > 0 && adapter.IsInvalid(status) && strings.Contains(text, missesThinking):
		origin.First = false
		message, err = send(m.request(start, turns, loaded, 0))
	}
	if err != nil {
		return agent.Reply{}, err
	}
	reply, err := read(tools.Set, message)
	if message.StopReason == unexplained && !tools.IsWhole(reply.Message) {
		return agent.Reply{}, adapter.ErrStreamCut
	}
	// A turn that the server's own tools have paused is no answer yet.
	reply.Truncated = reply.Truncated || message.StopReason == anthropic.StopReasonPauseTurn
	reply.Message.Raw = origin.record(reply.Message.Raw, refused)
	return reply, err
}

func (m *Model) request(params anthropic.MessageNewParams, turns []runtime.Message, loaded loading, thinkingFrom int) anthropic.MessageNewParams {
	own := conversation(turns, thinkingFrom)
	if params.Messages = slices.Concat(params.Messages, own); m.caches(params) {
		markCache(&params)
	}
	refer(&params, own, loaded) // afterwards, as a deferred tool takes no mark
	return params
}

func refusal(err error) (status int, text string) {
	if refused, ok := errors.AsType[*anthropic.Error](err); ok {
		return refused.StatusCode, refused.RawJSON()
	}
	return 0, ""
}

// unexplained stands for the stop reason of a stream that ended properly, but gave none.
const unexplained anthropic.StopReason = "unexplained"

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
	open := 0 // blocks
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
			if message.StopReason == "" && open == 0 {
				message.StopReason = unexplained
			}
			return &message, nil
		case event.Type == "content_block_start":
			open++
		case event.Type == "content_block_stop":
			open--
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
