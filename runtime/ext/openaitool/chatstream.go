package openaitool

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/openai/openai-go/v3"

	"github.com/toolgen-dev/toolgen/runtime/ext/internal/adapter"
)

// A chatStream puts a reply together from its chunks. The SDK's accumulator would drop the fields that it does not
// know, such as reasoning and signatures, and would join the calls of a server that gives them all one index.
type chatStream struct {
	turn    chatTurn
	message adapter.Fields
	texts   map[string]*strings.Builder
	lists   map[string][]json.RawMessage
	calls   []*streamedCall
	byIndex map[string]*streamedCall
	byID    map[string]*streamedCall
}

type streamedCall struct {
	adapter.Fields
	index, id, name string
	arguments       []byte
	latest          string // the last piece of the arguments
	isPartwise      bool   // some piece did not begin with the one before it
}

// text returns the arguments. Some servers send, in each piece, all of them so far.
func (c *streamedCall) text() string {
	if !c.isPartwise && !json.Valid(c.arguments) && adapter.IsObject([]byte(c.latest)) {
		return c.latest
	}
	return string(c.arguments)
}

func newChatStream() *chatStream {
	return &chatStream{
		message: adapter.Fields{}, texts: map[string]*strings.Builder{}, lists: map[string][]json.RawMessage{},
		byIndex: map[string]*streamedCall{}, byID: map[string]*streamedCall{},
	}
}

// add takes in a chunk, and returns its piece of the reply's text.
func (s *chatStream) add(chunk openai.ChatCompletionChunk) (text string) {
	s.turn.id = cmp.Or(s.turn.id, chunk.ID)
	if chunk.JSON.Usage.Valid() {
		s.turn.usage = chunk.Usage
	}
	for _, choice := range chunk.Choices {
		if choice.Index != 0 {
			continue
		}
		s.turn.finish = cmp.Or(choice.FinishReason, s.turn.finish)
		delta := adapter.ReadFields([]byte(choice.Delta.RawJSON()))
		for key := range delta {
			s.addField(delta, key)
		}
		text += contentOf(delta)
	}
	return text
}

func (s *chatStream) addField(delta adapter.Fields, key string) {
	switch value := delta[key]; {
	case key == "role" || string(value) == "null":
	case key == "tool_calls":
		for _, piece := range delta.Objects(key) {
			s.addCall(piece)
		}
	case key == "content" && value[0] == '[':
		s.addText(key, contentOf(delta))
	case value[0] == '"':
		s.addText(key, delta.Text(key))
	case value[0] == '[':
		var items []json.RawMessage
		_ = json.Unmarshal(value, &items) // it has been read once
		s.lists[key] = append(s.lists[key], items...)
	default:
		s.message[key] = value
	}
}

func (s *chatStream) addText(key, text string) {
	if s.texts[key] == nil {
		s.texts[key] = &strings.Builder{}
	}
	s.texts[key].WriteString(text)
}

func (s *chatStream) addCall(piece adapter.Fields) {
	function := piece.Object("function")
	index, id, name, arguments := string(piece["index"]), piece.Text("id"), function.Text("name"), argumentsOf(function)
	call := s.byIndex[index]
	if known := s.byID[id]; known != nil && (call == nil || call.id != id) && (known.index == index || name == "" && arguments != "") {
		call = known
	}
	if call == nil || call.endsBefore(id, name, arguments) {
		call = &streamedCall{Fields: adapter.Fields{}, index: index}
		s.calls = append(s.calls, call)
	}
	call.id, call.name = cmp.Or(call.id, id), cmp.Or(call.name, name)
	if s.byIndex[index] = call; call.id != "" {
		s.byID[call.id] = call
	}
	if call.arguments = append(call.arguments, arguments...); arguments != "" {
		call.isPartwise = call.isPartwise || !strings.HasPrefix(arguments, call.latest)
		call.latest = arguments
	}
	for key, value := range piece {
		if key != "index" && call.Fields[key] == nil && piece.Has(key) {
			call.Fields[key] = value
		}
	}
}

// endsBefore reports whether a piece with the call's index begins another call.
func (c *streamedCall) endsBefore(id, name, arguments string) bool {
	name, _, _ = strings.Cut(name, "<|") // a chat template's marks may trail a name
	switch own, _, _ := strings.Cut(c.name, "<|"); {
	case name == "" || own == "":
		return false
	case name != own || id != "" && c.id != "" && id != c.id:
		return true
	case arguments == "" || !adapter.IsObject(c.arguments):
		return false
	}
	// Beside a call's real arguments, {} stands for none.
	return c.id == "" || adapter.Canonical(c.arguments) != "{}" && strings.TrimSpace(arguments) != "{}"
}

// end returns the reply as it would have come without streaming.
func (s *chatStream) end() chatTurn {
	s.message.Set("role", "assistant")
	for key, text := range s.texts {
		s.message.Set(key, text.String())
	}
	for key, items := range s.lists {
		s.message.Set(key, joinReasoning(items))
	}
	var calls []adapter.Fields
	for _, call := range s.calls {
		call.Set("function", map[string]string{"name": call.name, "arguments": call.text()})
		calls = append(calls, call.Fields)
	}
	if calls != nil {
		s.message.Set("tool_calls", calls)
	}
	s.turn.message = s.message.JSON()
	return s.turn
}
