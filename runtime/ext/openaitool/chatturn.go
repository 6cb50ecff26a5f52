package openaitool

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"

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

// fields is a JSON object whose values stay as they came, since servers add their own and want them back.
type fields map[string]json.RawMessage

func (f fields) text(key string) (text string) {
	_ = json.Unmarshal(f[key], &text) // anything else reads as empty
	return text
}

func (f fields) object(key string) fields {
	var object fields
	if json.Unmarshal(f[key], &object) != nil || object == nil {
		return fields{}
	}
	return object
}

func (f fields) objects(key string) (objects []fields) {
	_ = json.Unmarshal(f[key], &objects) // likewise
	for i := range objects {
		if objects[i] == nil {
			objects[i] = fields{}
		}
	}
	return objects
}

// arguments returns a function's arguments, which some servers send as an object rather than as its text.
func (f fields) arguments() string {
	if adapter.IsObject(f["arguments"]) {
		return string(f["arguments"])
	}
	return f.text("arguments")
}

// content returns a message's text, which some servers send as a list of parts.
func (f fields) content() string {
	text := f.text("content")
	for _, part := range f.objects("content") {
		text += part.text("text")
	}
	return cmp.Or(text, f.text("refusal"))
}

// set reports whether it changed anything. The value is a string, or made of JSON that has been read.
func (f fields) set(key string, value any) bool {
	old := f[key]
	if text, ok := value.(string); ok && len(old) > 0 && old[0] == '"' && f.text(key) == text {
		return false
	}
	f[key], _ = json.Marshal(value)
	return !bytes.Equal(old, f[key])
}

func (t chatTurn) read(tools *dialect.Set) (agent.Reply, error) {
	if t.finish == "content_filter" || t.finish == "error" {
		return agent.Reply{}, fmt.Errorf("the provider stopped the reply: %s", t.finish)
	}
	var message fields
	if err := json.Unmarshal(t.message, &message); err != nil || message == nil {
		return agent.Reply{}, fmt.Errorf("the reply's message is not an object: %.80s", t.message)
	}
	reply := agent.Reply{
		Message: runtime.Message{Role: runtime.RoleAssistant, Text: message.content(), Provider: chatProvider, Raw: t.message},
		Usage: runtime.Usage{
			InputTokens:  int(t.usage.PromptTokens),
			CachedTokens: int(t.usage.PromptTokensDetails.CachedTokens),
			OutputTokens: int(t.usage.CompletionTokens),
		},
		Truncated: t.finish == "length",
	}
	calls, repaired := t.repair(message)
	for _, call := range calls {
		reply.Message.Calls = append(reply.Message.Calls, tools.Restore(call))
	}
	var err error
	if repaired {
		reply.Message.Raw, err = json.Marshal(message)
	}
	return reply, err
}

// repair returns a message's calls, and mends what compatible servers send but do not take back: calls with no id
// of their own or no type, arguments that are not the text of an object, and an empty list of calls.
func (t chatTurn) repair(message fields) (calls []runtime.Call, repaired bool) {
	sent := message.objects("tool_calls")
	seen := map[string]bool{"": true}
	for i, call := range sent {
		if kind := call.text("type"); kind != "" && kind != "function" {
			continue
		}
		function, id := call.object("function"), call.text("id")
		if seen[id] { // the same reply always gives the same id
			digest := sha256.Sum256(append([]byte(t.id), t.message...))
			id = fmt.Sprintf("call_%x_%d", digest[:8], i)
		}
		seen[id] = true
		args := function.arguments()
		calls = append(calls, runtime.Call{ID: id, Name: function.text("name"), Args: json.RawMessage(args)})
		if !adapter.IsObject([]byte(args)) {
			args = "{}"
		}
		repaired = function.set("arguments", args) && call.set("function", function) || repaired
		repaired = call.set("id", id) || repaired
		repaired = call.set("type", "function") || repaired
	}
	if _, listed := message["tool_calls"]; listed && len(sent) == 0 {
		delete(message, "tool_calls")
		repaired = true
	} else if repaired {
		message.set("tool_calls", sent)
	}
	if len(sent) == 0 && message.text("content") == "" { // a refusal, which may not come back without content
		repaired = message.set("content", message.content()) || repaired
	}
	return calls, message.set("role", "assistant") || repaired
}
