package openaitool

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/openai/openai-go/v3"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/agent"
	"github.com/toolgen-dev/toolgen/runtime/dialect"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/adapter"
)

// A chatTurn is one reply of Chat Completions, streamed or not.
type chatTurn struct {
	id, finish string
	message    json.RawMessage
	usage      openai.CompletionUsage
}

// argumentsOf returns a function's arguments, which some servers send as an object rather than as its text.
func argumentsOf(function adapter.Fields) string {
	if adapter.IsObject(function["arguments"]) {
		return string(function["arguments"])
	}
	return function.Text("arguments")
}

// contentOf returns a message's text, which some servers send as a list of parts.
func contentOf(message adapter.Fields) string {
	text := message.Text("content")
	for _, part := range message.Objects("content") {
		text += part.Text("text")
	}
	return cmp.Or(text, message.Text("refusal"))
}

// The reasons that OpenAI and compatible servers give for an unfinished reply.
var (
	stopped = []string{"content_filter", "error", "abort", "insufficient_system_resource"}
	cutOff  = []string{"length", "model_length", "max_tokens"}
)

func (t chatTurn) read(tools *dialect.Set) (agent.Reply, error) {
	finish := strings.ToLower(t.finish)
	if slices.Contains(stopped, finish) {
		return agent.Reply{}, fmt.Errorf("the provider stopped the reply: %s", t.finish)
	}
	reply := agent.Reply{
		Usage: runtime.Usage{
			InputTokens:  int(t.usage.PromptTokens),
			CachedTokens: int(t.usage.PromptTokensDetails.CachedTokens),
			OutputTokens: int(t.usage.CompletionTokens),
		},
		CacheWriteTokens: int(t.usage.PromptTokensDetails.CacheWriteTokens),
		Truncated:        slices.Contains(cutOff, finish),
		Malformed:        strings.Contains(finish, "malformed_") || strings.Contains(finish, "unexpected_tool_call"), // Gemini's, passed on
	}
	if !adapter.IsObject(t.message) {
		return agent.Reply{}, fmt.Errorf("the reply's message is not an object: %.80s", t.message)
	}
	message := adapter.ReadFields(t.message)
	reply.Message = runtime.Message{Role: runtime.RoleAssistant, Text: contentOf(message), Provider: chatProvider}
	reply.Message.Calls = t.mendCalls(tools, message)
	if message["tool_calls"] == nil && message.Text("content") == "" { // a refusal, which may not come back without content
		message.Set("content", reply.Message.Text)
	}
	message.Set("role", "assistant")
	reply.Message.Raw = message.JSON()
	return reply, nil
}

// mendCalls returns a message's calls, and leaves them in it as the server takes them back.
func (t chatTurn) mendCalls(tools *dialect.Set, message adapter.Fields) (calls []runtime.Call) {
	var functions, back []adapter.Fields
	var sent []runtime.Call
	for _, call := range message.Objects("tool_calls") {
		if kind := call.Text("type"); kind != "" && kind != "function" {
			back = append(back, call)
			continue
		}
		function := call.Object("function")
		functions = append(functions, call)
		sent = append(sent, runtime.Call{ID: call.Text("id"), Name: function.Text("name"), Args: json.RawMessage(argumentsOf(function))})
	}
	for i, mended := range adapter.Mend(tools, sent, append([]byte(t.id), t.message...)) {
		if mended.Repeat {
			continue
		}
		call := functions[i]
		call.Set("id", mended.Back.ID)
		call.Set("type", "function")
		call.Set("function", map[string]string{"name": mended.Back.Name, "arguments": string(mended.Back.Args)})
		calls, back = append(calls, mended.Run), append(back, call)
	}
	if delete(message, "tool_calls"); back != nil {
		message.Set("tool_calls", back)
	}
	return calls
}
