package agent

import (
	"context"

	"github.com/toolgen-dev/toolgen/runtime"
)

// A Model takes one turn of a conversation. It must be safe for concurrent use.
//
// # The providers' models
//
// The models in openaitool, anthropictool and geminitool behave alike. Each request begins as a copy of the model's
// Params, and the agent's tools and messages are added. The reply is streamed if the run has a listener. Each tool
// that is left out or is not strict is logged once, as a warning of log/slog.
//
// A provider's turn is kept in Message.Raw, and goes back with its reasoning, even after it was stored. A turn from
// another provider or API is rebuilt from its text and calls, so a conversation can change models. The turns around
// and after a masked secret are rebuilt too, since their reasoning may hold the secret and their signatures cover
// it. Empty messages are dropped, the user's consecutive messages are joined, and a call with no result is answered
// with an error.
//
// A request that is too long gives a [*TooLongError]. The models know the status 413, and the wordings of OpenAI,
// Anthropic, Bedrock, Gemini, llama.cpp and vLLM. A stream that breaks off, or a reply that the provider's filter
// stops, is an error.
//
// The text of an error never has an API key of 8 or more characters, or a URL's credentials. errors.As still finds
// the SDK's own error, which holds the request and the response as they were.
//
// Media that is text follows a result's text. Links, media of a type that the provider does not take, and media
// past its limits are only named there. The newest media is sent first. If the provider still refuses a request for
// its media, as for a damaged image, the model sends it again with only the latest results' media, and then with
// none.
//
// The limits on media leave room under the lowest that each provider has published.
type Model interface {
	// Generate returns the model's next message. Any error but a [*TooLongError] ends the run, so retrying is up to the Model.
	Generate(ctx context.Context, prompt Prompt) (Reply, error)
}

// A Prompt is all that a model reads for one turn. The model must not change it.
type Prompt struct {
	Instructions string
	// Messages are the conversation, shortened to the agent's [Budget].
	Messages []runtime.Message
	// Tools are the same pointers from turn to turn, so their translations can be kept.
	Tools []*runtime.Tool
	// SearchTool is set if the agent defers tools. It is one of Tools, and those after it are what the model has found.
	// A Model may ignore it, or use its provider's own form of search: see [Prompt.Loaded].
	SearchTool *runtime.Tool
	// OnText, if set, asks for the reply's text as it is written. It is not called concurrently, or after Generate returns.
	OnText func(delta string)
}

// A Reply is a model's turn.
type Reply struct {
	// Message has the tools' own names and arguments, whatever the provider called them. Its role need not be set.
	Message runtime.Message
	Usage   runtime.Usage
	// CacheWriteTokens are those of the input that the provider wrote to its prompt cache. They have a price of their own.
	CacheWriteTokens int
	// Truncated says that a token limit cut the reply off. None of its calls then runs.
	Truncated bool
	// Malformed says that the provider could not read what the model wrote. The message is dropped, and the model tries again.
	Malformed bool
}
