// Package geminitool connects tools to Google's official SDK for Gemini.
//
// In your own loop, use [Tools]. For an agent, use [Model].
//
// A failed call is marked with the key "error". A result may have PNG, JPEG, WebP and PDF media: up to 7 MB an
// image, and 900 files or 14 MB a request, before base64. In your own loop, those limits apply to each batch.
//
// Media that is text follows the result's text. Links, media of other types and media past a limit are only
// named there.
//
// A reply that ends with MALFORMED_FUNCTION_CALL, MALFORMED_RESPONSE or UNEXPECTED_TOOL_CALL is malformed, so an
// agent's model tries again. Gemini caches prompts without being asked.
package geminitool

import (
	"context"
	"encoding/json"
	"slices"

	"google.golang.org/genai"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/dialect"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/adapter"
)

const provider = "gemini"

var format = adapter.Format[*genai.FunctionDeclaration]{
	Dialect: dialect.Gemini,
	Parse: func(definition []byte) (declaration *genai.FunctionDeclaration, err error) {
		err = json.Unmarshal(definition, &declaration)
		return declaration, err
	},
}

var mediaLimits = adapter.MediaLimits{
	Types:      []string{"image/png", "image/jpeg", "image/webp", adapter.PDF},
	ImageBytes: 7e6, Bytes: 14e6, Count: 900, // a request may have 20 MB
}

// Tools is a toolset as Gemini sees it, for a loop of your own. It is safe for concurrent use.
type Tools struct {
	lowered *adapter.Tools[*genai.FunctionDeclaration]
}

// NewTools returns the tools of set that the request in ctx may see.
func NewTools(ctx context.Context, set *runtime.Toolset) (*Tools, error) {
	lowered, err := format.List(ctx, set)
	if err != nil {
		return nil, err
	}
	return &Tools{lowered}, nil
}

// Params returns the value for the Tools of a request's config.
func (t *Tools) Params() []*genai.Tool { return toolParams(t.lowered.Params) }

func toolParams(declarations []*genai.FunctionDeclaration) []*genai.Tool {
	if len(declarations) == 0 {
		return nil
	}
	return []*genai.Tool{{FunctionDeclarations: slices.Clone(declarations)}}
}

// Problems names the tools that are left out.
func (t *Tools) Problems() []dialect.Problem { return t.lowered.Problems }

// Calls returns the calls of a reply, for [runtime.Toolset.Run]. If the token limit cut the reply off,
// or Gemini could not read what the model wrote, there are none and the error is agent.ErrTruncated.
func (t *Tools) Calls(reply *genai.GenerateContentResponse) ([]runtime.Call, error) {
	return adapter.Runnable(read(t.lowered.Set, reply))
}

// Turn returns a reply as the content to add to the conversation, its signatures included, or none if it is empty.
func (t *Tools) Turn(reply *genai.GenerateContentResponse) []*genai.Content {
	message, ok := adapter.Turn(read(t.lowered.Set, reply))
	if !ok {
		return nil
	}
	return []*genai.Content{modelContent(message)}
}

// Results returns the one content that answers a batch's calls. It fails if the batch is paused.
func (t *Tools) Results(batch *runtime.Batch) ([]*genai.Content, error) {
	outcomes, err := mediaLimits.Outcomes(batch)
	if len(outcomes) == 0 {
		return nil, err
	}
	return []*genai.Content{responseContent(t.lowered.Set, outcomes)}, nil
}
