package geminitool

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"reflect"
	"slices"

	"google.golang.org/genai"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/agent"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/adapter"
)

// A Model is an [agent.Model] on Gemini.
type Model struct {
	// Params is the start of every request's config. Set its temperature and the like before the model's first use.
	Params genai.GenerateContentConfig

	client *genai.Client
	name   string
	tools  adapter.Memo[*genai.FunctionDeclaration]
}

// NewModel returns the model of that name. The client decides the server, the key and the retries,
// of which it makes none unless its HTTPOptions have RetryOptions.
func NewModel(client *genai.Client, name string) *Model {
	return &Model{client: client, name: name}
}

// MaxTools implements [agent.ToolLimit].
func (m *Model) MaxTools() int {
	own := 0
	for _, tool := range m.Params.Tools {
		own += len(tool.FunctionDeclarations)
	}
	return adapter.RoomFor(format.Dialect, own)
}

// Generate implements [agent.Model].
func (m *Model) Generate(ctx context.Context, prompt agent.Prompt) (agent.Reply, error) {
	tools, err := m.tools.Lower(ctx, format, prompt.Tools)
	if err != nil {
		return agent.Reply{}, err
	}
	config := m.Params
	config.Tools = slices.Concat(config.Tools, toolParams(tools.Params))
	if config.HTTPOptions != nil { // the SDK writes to it
		config.HTTPOptions = new(*config.HTTPOptions)
	}
	if prompt.Instructions != "" {
		own := cmp.Or(config.SystemInstruction, &genai.Content{}).Parts
		config.SystemInstruction = &genai.Content{Parts: append(slices.Clip(own), genai.NewPartFromText(prompt.Instructions))}
	}
	reply, err := mediaLimits.Send(adapter.Conversation(prompt.Messages, provider, tools.Set), refusal, func(messages []runtime.Message) (agent.Reply, error) {
		response, err := m.send(ctx, conversation(messages, tools.Set), &config, prompt.OnText)
		if err != nil {
			return agent.Reply{}, err
		}
		return read(tools.Set, response)
	})
	if err != nil {
		return agent.Reply{}, adapter.TooLong(m.secrets().Hide(err), refusal)
	}
	return reply, nil
}

func refusal(err error) (status int, text string) {
	refused, _ := errors.AsType[genai.APIError](err)
	return refused.Code, refused.Message
}

func (m *Model) secrets() *adapter.Secrets {
	var secrets adapter.Secrets
	config := m.client.ClientConfig()
	secrets.Add(config.APIKey)
	for _, options := range []*genai.HTTPOptions{&config.HTTPOptions, m.Params.HTTPOptions} {
		if options != nil {
			address, _ := url.Parse(options.BaseURL)
			secrets.Note(options.Headers, address)
		}
	}
	return &secrets
}

func (m *Model) send(ctx context.Context, contents []*genai.Content, config *genai.GenerateContentConfig, onText func(string)) (*genai.GenerateContentResponse, error) {
	if onText == nil {
		return m.client.Models.GenerateContent(ctx, m.name, contents, config)
	}
	candidate := &genai.Candidate{Content: &genai.Content{}}
	whole := &genai.GenerateContentResponse{Candidates: []*genai.Candidate{candidate}}
	for chunk, err := range m.client.Models.GenerateContentStream(ctx, m.name, contents, config) {
		if err != nil {
			return nil, err
		}
		if feedback := chunk.PromptFeedback; feedback != nil && feedback.BlockReason != "" {
			return chunk, nil
		}
		whole.UsageMetadata = cmp.Or(chunk.UsageMetadata, whole.UsageMetadata)
		for _, piece := range chunk.Candidates {
			if piece != nil && piece.Index == 0 {
				extend(candidate, piece, onText)
			}
		}
	}
	if candidate.FinishReason == "" {
		return nil, cmp.Or(ctx.Err(), adapter.ErrStreamCut)
	}
	return whole, nil
}

// extend adds a chunk's parts, and joins pieces of text as they would have come without streaming. That also moves a
// signature off an empty last piece, which the SDK would send back with no text at all.
func extend(candidate, piece *genai.Candidate, onText func(string)) {
	candidate.FinishReason = cmp.Or(piece.FinishReason, candidate.FinishReason)
	for _, part := range cmp.Or(piece.Content, &genai.Content{}).Parts {
		if text := spoken(part); text != "" {
			onText(text)
		}
		parts := candidate.Content.Parts
		switch last := len(parts) - 1; {
		case part == nil || isText(part) && part.Text == "" && part.ThoughtSignature == nil:
		case last >= 0 && isText(part) && isText(parts[last]) && parts[last].Thought == part.Thought && parts[last].ThoughtSignature == nil:
			parts[last].Text, parts[last].ThoughtSignature = parts[last].Text+part.Text, part.ThoughtSignature
		default:
			candidate.Content.Parts = append(parts, part)
		}
	}
}

// isText reports whether a part holds nothing but text, whichever other fields the SDK has.
func isText(part *genai.Part) bool {
	return reflect.DeepEqual(part, &genai.Part{Text: part.Text, Thought: part.Thought, ThoughtSignature: part.ThoughtSignature})
}
