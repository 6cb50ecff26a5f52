package mcptool

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/internal/jsontree"
)

const mostCompletions = 100 // the protocol's limit

// complete suggests the values of an enum or a bool. For any other argument, the host's own handler may.
func (o *offer) complete(ctx context.Context, req *mcp.CompleteRequest, pass func() (mcp.Result, error)) (mcp.Result, error) {
	ref, argument := req.Params.Ref, req.Params.Argument
	if ref == nil || o.resources == nil && o.prompts == nil {
		return pass()
	}
	tool, err := o.referred(o.scoped(ctx, req, ""), ref)
	if err != nil {
		return nil, protocolError(err)
	}
	var choices []string
	if tool != nil {
		choices = choicesOf(parse(tool.InputSchema).Get("properties").Get(argument.Name), map[*jsontree.Value]bool{})
	}
	if choices == nil {
		if result, err := pass(); !hasCode(err, jsonrpc.CodeMethodNotFound) {
			return result, err
		}
	}
	if tool == nil {
		return nil, invalidParams(fmt.Errorf("there is no prompt or template %.100q", cmp.Or(ref.Name, ref.URI)))
	}
	values := []string{}
	for _, choice := range choices {
		if strings.HasPrefix(strings.ToLower(choice), strings.ToLower(argument.Value)) {
			values = append(values, choice)
		}
	}
	return &mcp.CompleteResult{Completion: mcp.CompletionResultDetails{
		Values: values[:min(len(values), mostCompletions)], Total: len(values), HasMore: len(values) > mostCompletions,
	}}, nil
}

// referred returns the prompt or the resource that ref names, or nil if it is none of the toolset's.
// It fails if it is one that the caller may not use, so that the host's handler is not asked.
func (o *offer) referred(ctx context.Context, ref *mcp.CompleteReference) (*runtime.Tool, error) {
	part, name := o.prompts, ref.Name
	if ref.Type == "ref/resource" {
		part = nil
		if i := slices.IndexFunc(o.routes, func(r route) bool { return r.uri == ref.URI }); i >= 0 {
			part, name = o.resources, o.routes[i].name
		}
	}
	if part == nil {
		return nil, nil
	}
	tool, err := part.set.Lookup(ctx, name)
	if runtime.KindOf(err) == runtime.UnknownTool {
		return nil, nil
	}
	return tool, err
}

// choicesOf returns the values that a schema lists, or gives as examples.
func choicesOf(schema *jsontree.Value, seen map[*jsontree.Value]bool) (choices []string) {
	if schema == nil || seen[schema] {
		return nil
	}
	seen[schema] = true
	for _, value := range cmp.Or(schema.Get("enum"), schema.Get("examples")).List() {
		if value.Kind != jsontree.Null && value.Text != "" {
			choices = append(choices, value.Text)
		}
	}
	if choices != nil {
		return choices
	}
	if schema.Get("type").Has("boolean") {
		return []string{"true", "false"}
	}
	for _, inner := range slices.Concat(schema.Get("anyOf").List(), []*jsontree.Value{schema.Ref()}) {
		choices = append(choices, choicesOf(inner, seen)...)
	}
	return choices
}
