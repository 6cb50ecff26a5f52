package anthropictool

import (
	"slices"
	"strings"

	"github.com/anthropics/anthropic-sdk-go/v2"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/agent"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/adapter"
)

// The Messages API lets any tool be the search: its result refers to tools that the request marks with defer_loading.
// A request has only those that the conversation has found.

type loading = adapter.Loading[anthropic.ToolUnionParam]

// MaxTools implements [agent.ToolLimit].
func (m *Model) MaxTools() int { return adapter.RoomFor(format.Dialect, len(m.Params.Tools)) }

// searchesNatively goes by the model's name, as a server of other models may drop what it does not know and say nothing.
func (m *Model) searchesNatively(prompt agent.Prompt) bool {
	if prompt.SearchTool == nil {
		return false
	}
	if m.ToolSearch != nil {
		return *m.ToolSearch
	}
	return strings.Contains(m.Params.Model, "claude")
}

// withoutFound returns what thinking is taken to be bound to. The models that bind theirs have deferred loading,
// and the others need it back though a search has added to their tools.
func (m *Model) withoutFound(params anthropic.MessageNewParams, tools loading) anthropic.MessageNewParams {
	if tools.Search >= 0 {
		params.Tools = params.Tools[:len(m.Params.Tools)+tools.Search+1]
	}
	return params
}

// anyTurn says that a tool can be loaded in any turn, whichever provider's it was.
func anyTurn(runtime.Message, runtime.Call) bool { return true }

// refer adds the deferred tools to a request, and makes the searches' results in turns refer to them. The turns must be the request's own.
func refer(params *anthropic.MessageNewParams, turns []anthropic.MessageParam, tools loading) {
	if len(tools.Deferred) == 0 {
		return
	}
	params.Tools = slices.Clip(params.Tools)
	for _, tool := range tools.Deferred {
		deferred := *tool.OfTool
		deferred.DeferLoading = anthropic.Bool(true)
		params.Tools = append(params.Tools, anthropic.ToolUnionParam{OfTool: &deferred})
	}
	number := 0
	for _, turn := range turns {
		if turn.OfUser == nil {
			continue
		}
		for _, block := range turn.OfUser.Content {
			if block.OfToolResult == nil {
				continue
			}
			loaded := tools.Results[number]
			if number++; loaded.Tools == nil {
				continue
			}
			block.OfToolResult.Content = references(loaded.Tools)
			if loaded.Note != "" { // the API refuses text beside references
				turn.OfUser.Content = append(turn.OfUser.Content, anthropic.NewTextBlock("The search gave: "+loaded.Note))
			}
		}
	}
}

func references(tools []anthropic.ToolUnionParam) (blocks []anthropic.ToolResultBlockParamContentUnion) {
	for _, tool := range tools {
		blocks = append(blocks, anthropic.ToolResultBlockParamContentUnion{OfToolReference: &anthropic.ToolReferenceBlockParam{ToolName: tool.OfTool.Name}})
	}
	return blocks
}
