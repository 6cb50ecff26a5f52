package einotool

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/cloudwego/eino/components/tool"
	"github.com/cloudwego/eino/compose"
	"github.com/cloudwego/eino/schema"
	"github.com/eino-contrib/jsonschema"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/bridge"
)

// An Option changes what [ToolsNodeConfig] returns.
type Option func(*node)

// ToolsNodeConfig returns the configuration of a tools node with the tools of set that the request in ctx may see.
// You may append tools of Eino's own to its Tools. Of two tools with one name, Eino runs the later.
//
// One node may serve many users, as each call is checked against its own caller. The model then
// sees the same tools for all of them. To list those that require a permission, give ctx a caller who holds it.
func ToolsNodeConfig(ctx context.Context, set *runtime.Toolset, opts ...Option) (compose.ToolsNodeConfig, error) {
	listed, err := bridge.List(ctx, set)
	if err != nil {
		return compose.ToolsNodeConfig{}, err
	}
	n := &node{set: set, listed: listed}
	for _, opt := range opts {
		opt(n)
	}
	config := compose.ToolsNodeConfig{UnknownToolsHandler: n.unknown, ExecuteSequentially: listed.Sequential}
	for _, t := range listed.Tools {
		params, err := paramsOf(t)
		if err != nil {
			return compose.ToolsNodeConfig{}, fmt.Errorf("the schema of %s does not fit Eino's type: %w", t.Name, err)
		}
		text := &textTool{n, schema.ToolInfo{Name: t.Name, Desc: t.Description, ParamsOneOf: schema.NewParamsOneOfByJSONSchema(params)}}
		if n.media {
			config.Tools = append(config.Tools, &mediaTool{text})
		} else {
			config.Tools = append(config.Tools, text)
		}
	}
	return config, nil
}

// paramsOf writes definitions out, as Eino's Claude model drops them. Other schemas keep the order of their properties.
func paramsOf(t bridge.Tool) (*jsonschema.Schema, error) {
	params := new(jsonschema.Schema)
	if err := json.Unmarshal(t.Schema, params); err != nil || params.Definitions == nil {
		return params, err
	}
	written, err := t.WrittenOut()
	if err != nil {
		return nil, err
	}
	data, err := json.Marshal(written)
	if err != nil {
		return nil, err
	}
	params = new(jsonschema.Schema)
	return params, json.Unmarshal(data, params)
}

// A node is the tools of one configuration.
type node struct {
	set    *runtime.Toolset
	listed *bridge.Set
	media  bool
}

// unknown answers a call of a tool that the node lacks. It starts none, as the host may have taken that tool out.
func (n *node) unknown(ctx context.Context, name, args string) (string, error) {
	if _, paused, _ := tool.GetInterruptState[storedBatch](ctx); paused {
		return n.text(ctx, name, args)
	}
	if _, err := n.set.Lookup(ctx, name); err != nil {
		return err.Error(), ctx.Err()
	}
	return fmt.Sprintf("the tool %q is not available here", name), nil
}

func (n *node) text(ctx context.Context, name, args string) (string, error) {
	outcome, err := n.call(ctx, name, args)
	if err != nil {
		return "", err
	}
	text, _ := bridge.Content(outcome, func(string) bool { return false })
	return text, nil
}

// A textTool is a [tool.InvokableTool].
type textTool struct {
	node *node
	info schema.ToolInfo
}

func (t *textTool) Info(context.Context) (*schema.ToolInfo, error) { return new(t.info), nil }

func (t *textTool) InvokableRun(ctx context.Context, args string, _ ...tool.Option) (string, error) {
	return t.node.text(ctx, t.info.Name, args)
}
