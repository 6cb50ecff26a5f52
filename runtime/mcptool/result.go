package mcptool

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/internal/clip"
	"github.com/toolgen-dev/toolgen/runtime/internal/conform"
	"github.com/toolgen-dev/toolgen/runtime/internal/jsontree"
)

// result returns the answer to a call that has ended.
func (c *call) result(ctx context.Context, outcome runtime.Outcome) *mcp.CallToolResult {
	c.logOutcome(ctx, outcome)
	if c.takeOutcome != nil {
		c.takeOutcome(outcome)
		return &mcp.CallToolResult{}
	}
	if outcome.Err != nil {
		return failed(outcome.Text)
	}
	return c.success(outcome.Result, outcome.Text)
}

func (c *call) logOutcome(ctx context.Context, outcome runtime.Outcome) {
	if failure, ok := errors.AsType[*runtime.CallError](outcome.Err); ok && failure.Kind == runtime.Panic {
		c.logger.ErrorContext(ctx, "a tool panicked", "tool", c.tool.Name, "panic", failure.PanicText(), "stack", string(failure.Stack))
	}
}

// success returns the answer to a call that gave whole, of which a model would read summary.
func (c *call) success(whole runtime.Result, summary string) *mcp.CallToolResult {
	output, value, media := c.output(), whole.JSON, whole.Media
	if output.secrets != nil {
		value = conform.MaskValue(output.secrets, value)
	}
	result := &mcp.CallToolResult{StructuredContent: output.structured(value, c.stateless)}
	hasValue := c.tool.OutputSchema != nil || len(value) > 0 && string(value) != "null"
	switch words := (runtime.Result{JSON: value}).Text(); {
	case len(media) > 0 && (!hasValue || words == ""):
	case hasValue: // summary would not do, as under show_result it leaves the result out
		result.Content = append(result.Content, &mcp.TextContent{Text: clip.Result(words, c.set.TextLimit(), "")})
	default:
		result.Content = append(result.Content, &mcp.TextContent{Text: summary})
	}
	if part := whole.Partial; part != "" && (hasValue || len(media) > 0) { // or summary has said so
		result.Content = append(result.Content, &mcp.TextContent{Text: "[this is only a part: " + part + "]"})
	}
	for i, m := range media {
		result.Content = append(result.Content, toContent(m, fmt.Sprintf("result:%s/%d", c.tool.Name, i+1)))
	}
	return result
}

func failed(text string) *mcp.CallToolResult {
	return &mcp.CallToolResult{IsError: true, Content: []mcp.Content{&mcp.TextContent{Text: text}}}
}

// An output is the shape of a tool's results as clients get them.
type output struct {
	tool     *runtime.Tool
	schema   json.RawMessage // nil if none is promised
	isObject bool
	secrets  *jsontree.Value // the tool's own schema, if that marks any value as secret
}

func outputOf(tool *runtime.Tool) output {
	o, tree := output{tool: tool, schema: tool.OutputSchema}, parse(tool.OutputSchema)
	if conform.HasSecrets(tree) {
		o.secrets, o.schema = tree, nil
		if tree = conform.MaskedSchema(tree); tree != nil {
			o.schema = tree.Append(nil)
		}
	}
	o.isObject = tree.Get("type").Is("object")
	return o
}

// output is outputOf without reading the schema on each call.
func (c *call) output() output {
	if known, ok := c.outputs.Load(c.tool.Name); ok && known.(output).tool == c.tool {
		return known.(output)
	}
	found := outputOf(c.tool)
	c.outputs.Store(c.tool.Name, found)
	return found
}

// structured returns the result in the shape that define has promised, or nil.
func (o output) structured(value json.RawMessage, stateless bool) any {
	switch {
	case len(value) == 0, o.schema == nil && value[0] != '{':
		return nil
	case stateless, o.schema == nil, o.isObject:
		return value
	}
	return slices.Concat(json.RawMessage(`{"result":`), value, json.RawMessage("}"))
}
