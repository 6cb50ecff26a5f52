package mcptool

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/internal/jsontree"
)

func (o *offer) checkPromptNames(ctx context.Context, session *mcp.ClientSession) error {
	for prompt, err := range session.Prompts(ctx, nil) {
		if err != nil {
			return fmt.Errorf("list the prompts that the server has: %w", err)
		}
		if _, err := o.prompts.set.Lookup(ctx, prompt.Name); runtime.KindOf(err) != runtime.UnknownTool {
			return fmt.Errorf("the server has a prompt named %q already; rename one, or give the toolset a prefix", prompt.Name)
		}
	}
	return nil
}

func definePrompt(tool *runtime.Tool) *mcp.Prompt {
	prompt, schema := &mcp.Prompt{Name: tool.Name, Title: tool.Title, Description: tool.Description}, parse(tool.InputSchema)
	for _, property := range schema.Get("properties").Entries() {
		prompt.Arguments = append(prompt.Arguments, &mcp.PromptArgument{
			Name: property.Key, Required: schema.Get("required").Has(property.Key),
			Title: annotation(property.Value, "title"), Description: annotation(property.Value, "description"),
		})
	}
	return prompt
}

// annotation returns a text that a schema has, or else the one that it refers to.
func annotation(schema *jsontree.Value, key string) string {
	if found := cmp.Or(schema.Get(key), schema.Ref().Get(key)); found != nil {
		return found.Text
	}
	return ""
}

func (o *offer) getPrompt(ctx context.Context, req *mcp.GetPromptRequest, pass func() (mcp.Result, error)) (mcp.Result, error) {
	if o.prompts == nil {
		return pass()
	}
	p := req.Params
	ctx = o.scoped(ctx, req, p.RequestState)
	tool, err := o.prompts.set.Lookup(ctx, p.Name)
	if runtime.KindOf(err) == runtime.UnknownTool {
		return pass()
	} else if err != nil {
		challenge(ctx, err)
		return nil, protocolError(err)
	}
	args, err := argumentsOf(tool, p.Arguments)
	if err != nil {
		return nil, err
	}
	outcome, asks, err := o.prompts.fetch(ctx, tool, &mcp.CallToolRequest{Session: req.Session, Extra: req.Extra, Params: &mcp.CallToolParamsRaw{
		Meta: p.Meta, Name: tool.Name, Arguments: args, InputResponses: p.InputResponses, RequestState: p.RequestState,
	}})
	switch {
	case err != nil:
		return nil, err
	case asks != nil:
		return &mcp.GetPromptResult{InputRequests: asks.InputRequests, RequestState: asks.RequestState}, nil
	case outcome.Err != nil:
		return nil, protocolError(outcome.Err)
	}
	messages, err := messagesOf(tool.Name, outcome.Result)
	if err != nil {
		return nil, protocolError(fmt.Errorf("%s: %w", tool.Name, err))
	}
	return &mcp.GetPromptResult{Description: tool.Description, Messages: messages}, nil
}

// messagesOf returns a prompt's result, whose value is a string or messages. In MCP a
// message has one block, so each of its media becomes a message, ahead of its text.
func messagesOf(name string, result runtime.Result) ([]*mcp.PromptMessage, error) {
	var messages []runtime.PromptMessage
	own := runtime.PromptMessage{Media: result.Media}
	if carriesValue(result) && json.Unmarshal(result.JSON, &own.Text) != nil {
		if err := json.Unmarshal(result.JSON, &messages); err != nil {
			return nil, fmt.Errorf("its result is neither a string nor messages: %w", err)
		}
	}
	blocks := []*mcp.PromptMessage{}
	for _, m := range append(messages, own) {
		role := cmp.Or(m.Role, runtime.RoleUser)
		if role != runtime.RoleUser && role != runtime.RoleAssistant {
			return nil, fmt.Errorf("a message has the role %q; want user or assistant", role)
		}
		for _, media := range m.Media {
			blocks = append(blocks, &mcp.PromptMessage{Role: mcp.Role(role), Content: toContent(media, fmt.Sprintf("prompt:%s/%d", name, len(blocks)+1))})
		}
		if m.Text != "" {
			blocks = append(blocks, &mcp.PromptMessage{Role: mcp.Role(role), Content: &mcp.TextContent{Text: m.Text}})
		}
	}
	return blocks, nil
}
