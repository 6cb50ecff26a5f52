// Package anthropictool connects tools to Anthropic's official SDK.
//
// In your own loop, use [Tools]. For an agent, use [Model].
//
// # Results
//
// A failed call is marked with is_error. A result may have PNG, JPEG, GIF, WebP and PDF media: up to 3.9 MB an
// image, and 100 files or 21 MB a request, before base64. An image may be 8,000 pixels a side, or 2,000 if there
// are more than 20. In your own loop, those limits apply to each batch.
//
// Media that is text follows the result's text. Links, media of other types and media past a limit are only
// named there.
//
// # Thinking
//
// Claude's thinking is bound to the instructions, tools and messages before it. When one of them changes, a [Model]
// leaves out the thinking up to there from then on, as Anthropic's guide allows. The last item of such a turn's Raw
// is a digest for this purpose, and is never sent.
//
// In your own loop, change nothing that has been sent, or set the API's drop_block.
//
// # Unfinished replies
//
// A reply that stops with pause_turn counts as cut off. A stream that ends with message_stop but gives no reason
// counts if every call is whole. In your own loop such a stream is an error, since the SDK's accumulator cannot
// tell.
package anthropictool

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/packages/param"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/dialect"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/adapter"
)

const provider = "anthropic"

var format = adapter.Format[anthropic.ToolUnionParam]{Dialect: dialect.Anthropic, Parse: parseTool}

var mediaLimits = adapter.MediaLimits{
	Types:      []string{"image/png", "image/jpeg", "image/gif", "image/webp", adapter.PDF},
	ImageBytes: (5 << 20) * 3 / 4, Side: 8000, // 5 MiB as base64
	Bytes: 21e6, Count: 100, // a request may have 32 MB
	Many: 20, SideOfMany: 2000,
}

func parseTool(definition []byte) (anthropic.ToolUnionParam, error) {
	var tool struct {
		Name        string                       `json:"name"`
		Description param.Opt[string]            `json:"description"`
		Schema      json.RawMessage              `json:"input_schema"`
		Strict      param.Opt[bool]              `json:"strict"`
		Examples    []map[string]json.RawMessage `json:"input_examples"`
	}
	err := json.Unmarshal(definition, &tool)
	var examples []map[string]any
	for _, example := range tool.Examples {
		examples = append(examples, adapter.Verbatim(example))
	}
	return anthropic.ToolUnionParam{OfTool: &anthropic.ToolParam{
		Name: tool.Name, Description: tool.Description, Strict: tool.Strict, InputExamples: examples,
		// The SDK writes a schema's ExtraFields in a random order, which would defeat prompt caching.
		InputSchema: param.Override[anthropic.ToolInputSchemaParam](tool.Schema),
	}}, err
}

// Tools is a toolset as the Messages API sees it, for a loop of your own. It is safe for concurrent use.
type Tools struct {
	lowered *adapter.Tools[anthropic.ToolUnionParam]
}

// NewTools returns the tools of set that the request in ctx may see.
func NewTools(ctx context.Context, set *runtime.Toolset) (*Tools, error) {
	lowered, err := format.List(ctx, set)
	if err != nil {
		return nil, err
	}
	return &Tools{lowered}, nil
}

// Params returns the value for a request's Tools.
func (t *Tools) Params() []anthropic.ToolUnionParam { return slices.Clone(t.lowered.Params) }

// Problems names the tools that are left out, or that are not strict though they should be.
func (t *Tools) Problems() []dialect.Problem { return t.lowered.Problems }

// Calls returns the calls of a reply, for [runtime.Toolset.Run].
// If the token limit cut the reply off, there are none and the error is agent.ErrTruncated.
func (t *Tools) Calls(reply *anthropic.Message) ([]runtime.Call, error) {
	return adapter.Runnable(read(t.lowered.Set, reply))
}

// Turn returns a reply as the message to add to the conversation, its thinking included, or none if it is empty.
func (t *Tools) Turn(reply *anthropic.Message) []anthropic.MessageParam {
	turn, err := read(t.lowered.Set, reply)
	if turn.Truncated {
		turn.Message = runtime.Message{Text: turn.Message.Text}
	}
	blocks := assistantBlocks(turn.Message, true)
	if err != nil || blocks == nil {
		return nil
	}
	return []anthropic.MessageParam{anthropic.NewAssistantMessage(blocks...)}
}

// Results returns the one message that answers a batch's calls. It fails if the batch is paused.
func (t *Tools) Results(batch *runtime.Batch) ([]anthropic.MessageParam, error) {
	outcomes, err := mediaLimits.Outcomes(batch)
	if len(outcomes) == 0 {
		return nil, err
	}
	return []anthropic.MessageParam{anthropic.NewUserMessage(resultBlocks(outcomes)...)}, nil
}
