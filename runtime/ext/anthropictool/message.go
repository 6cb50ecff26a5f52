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
		CacheWriteTokens: int(usage.CacheCreationInputTokens),
		Truncated:        message.StopReason == anthropic.StopReasonMaxTokens || message.StopReason == anthropic.StopReasonModelContextWindowExceeded,
	}
	var sent []runtime.Call
	seed := []byte(message.ID)
	for _, block := range message.Content {
		if block.Type == "tool_use" {
			sent, seed = append(sent, runtime.Call{ID: block.ID, Name: block.Name, Args: block.Input}), append(seed, block.RawJSON()...)
		}
	}
	if message.StopReason == "" && sent != nil { // accumulated from a stream that broke off
		return agent.Reply{}, adapter.ErrStreamCut
	}
	mended := adapter.Mend(tools, sent, seed)
	var blocks []json.RawMessage
	for _, block := range message.Content {
		raw := json.RawMessage(block.RawJSON())
		switch block.Type {
		case "text":
			if reply.Message.Text += block.Text; strings.TrimSpace(block.Text) == "" {
				continue // the API sends blank text, but does not take it back
			}
		case "tool_use":
			call := mended[0]
			if mended = mended[1:]; call.Repeat {
				continue
			}
			back := adapter.ReadFields(raw)
			back.Set("id", call.Back.ID)
			back.Set("name", call.Back.Name)
			back.Set("input", call.Back.Args)
			raw, reply.Message.Calls = back.JSON(), append(reply.Message.Calls, call.Run)
		}
		blocks = append(blocks, raw)
	}
	reply.Message.Raw = join(blocks)
	return reply, nil
}

// join returns a list of blocks, each byte for byte.
func join(blocks []json.RawMessage) json.RawMessage {
	texts := make([]string, len(blocks))
	for i, block := range blocks {
		texts[i] = string(block)
	}
	return json.RawMessage("[" + strings.Join(texts, ",") + "]")
}

// conversation leaves out the thinking of the turns before thinkingFrom.
func conversation(turns []runtime.Message, thinkingFrom int) (messages []anthropic.MessageParam) {
	for i, message := range turns {
		switch last := len(messages) - 1; {
		case message.Role == runtime.RoleAssistant:
			messages = append(messages, anthropic.NewAssistantMessage(assistantBlocks(message, i >= thinkingFrom)...))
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

func assistantBlocks(message runtime.Message, withThinking bool) (blocks []anthropic.ContentBlockParamUnion) {
	if verbatim, _ := split(message.Raw); len(verbatim) > 0 {
		for _, block := range verbatim {
			if withThinking || !isThinking(block) {
				blocks = append(blocks, param.Override[anthropic.ContentBlockParamUnion](block))
			}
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
		text, media := outcome.Text, outcome.Result.Media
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
