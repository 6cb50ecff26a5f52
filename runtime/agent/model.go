package agent

import (
	"context"

	"github.com/toolgen-dev/toolgen/runtime"
)

// A Model takes one turn of a conversation. It must be safe for concurrent use.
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
