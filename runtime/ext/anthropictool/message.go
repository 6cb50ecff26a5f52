package anthropictool

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/packages/param"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/agent"
	"github.com/toolgen-dev/toolgen/runtime/dialect"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/adapter"
)

func read(tools *dialect.Set, message *anthropic.Message) (agent.Reply, error) {
	if message.StopReason == anthropic.StopReasonRefusal {
		return agent.Reply{}, fmt.Errorf("the provider stopped the reply: %s", message.StopReason)
	}
	usage := message.Usage
	reply := agent.Reply{
		Message: runtime.Message{Role: runtime.RoleAssistant, Provider: provider},
		Usage: runtime.Usage{
			InputTokens:  int(usage.InputTokens + usage.CacheReadInputTokens + usage.CacheCreationInputTokens),
			CachedTokens: int(usage.CacheReadInputTokens),
			OutputTokens: int(usage.OutputTokens),
		},
		Truncated: message.StopReason == anthropic.StopReasonMaxTokens || message.StopReason == anthropic.StopReasonModelContextWindowExceeded,
	}
	var blocks []string
	for _, block := range message.Content {
		switch block.Type {
		case "text":
			if reply.Message.Text += block.Text; strings.TrimSpace(block.Text) == "" {
				continue // the API sends blank text, but does not take it back
			}
		case "tool_use":
			reply.Message.Calls = append(reply.Message.Calls, tools.Restore(runtime.Call{ID: block.ID, Name: block.Name, Args: block.Input}))
		}
		blocks = append(blocks, block.RawJSON())
	}
	if message.StopReason == "" && reply.Message.Calls != nil { // accumulated from a stream that broke off
		return agent.Reply{}, adapter.ErrStreamCut
	}
	reply.Message.Raw = json.RawMessage("[" + strings.Join(blocks, ",") + "]")
	return reply, nil
}

func conversation(prompt agent.Prompt, tools *dialect.Set) (messages []anthropic.MessageParam) {
	for _, message := range adapter.Conversation(prompt.Messages, provider, tools) {
		switch last := len(messages) - 1; {
		case message.Role == runtime.RoleAssistant:
			messages = append(messages, anthropic.NewAssistantMessage(assistantBlocks(message)...))
		case message.Role == runtime.RoleTool:
			messages = append(messages, anthropic.NewUserMessage(resultBlocks(message.Outcomes)...))
		case last >= 0 && messages[last].OfUser != nil:
			messages[last].OfUser.Content = append(messages[last].OfUser.Content, anthropic.NewTextBlock(message.Text))
		default:
			messages = append(messages, anthropic.NewUserMessage(anthropic.NewTextBlock(message.Text)))
		}
	}
	return messages
}

func assistantBlocks(message runtime.Message) (blocks []anthropic.ContentBlockParamUnion) {
	var verbatim []json.RawMessage
	if json.Unmarshal(message.Raw, &verbatim) == nil {
		for _, block := range verbatim {
			blocks = append(blocks, param.Override[anthropic.ContentBlockParamUnion](block))
		}
		return blocks
	}
	if strings.TrimSpace(message.Text) != "" {
		blocks = append(blocks, anthropic.NewTextBlock(message.Text))
	}
	for _, call := range message.Calls {
		blocks = append(blocks, anthropic.NewToolUseBlock(call.ID, call.Args, call.Name))
	}
	return blocks
}

func resultBlocks(outcomes []runtime.Outcome) (blocks []anthropic.ContentBlockParamUnion) {
	for _, outcome := range outcomes {
		text, media := adapter.Content(outcome, "image/png", "image/jpeg", "image/gif", "image/webp", adapter.PDF)
		block := anthropic.NewToolResultBlock(outcome.Call.ID, text, outcome.Err != nil)
		result := block.OfToolResult
		if strings.TrimSpace(text) == "" {
			result.Content = nil
		}
		for _, m := range media {
			result.Content = append(result.Content, mediaBlock(m))
		}
		blocks = append(blocks, block)
	}
	return blocks
}

func mediaBlock(m runtime.Media) anthropic.ToolResultBlockParamContentUnion {
	data := base64.StdEncoding.EncodeToString(m.Data)
	if m.MIMEType == adapter.PDF {
		return anthropic.ToolResultBlockParamContentUnion{OfDocument: anthropic.NewDocumentBlock(anthropic.Base64PDFSourceParam{Data: data}).OfDocument}
	}
	return anthropic.ToolResultBlockParamContentUnion{OfImage: anthropic.NewImageBlockBase64(m.MIMEType, data).OfImage}
}
