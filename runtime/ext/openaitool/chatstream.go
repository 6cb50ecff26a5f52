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
	message fields
	texts   map[string]*strings.Builder
	lists   map[string][]json.RawMessage
	calls   []*streamedCall
	byIndex map[string]*streamedCall
}

type streamedCall struct {
	fields
	name      string
	arguments strings.Builder
}

func newChatStream() *chatStream {
	return &chatStream{
		message: fields{}, texts: map[string]*strings.Builder{}, lists: map[string][]json.RawMessage{},
		byIndex: map[string]*streamedCall{},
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
		var delta fields
		_ = json.Unmarshal([]byte(choice.Delta.RawJSON()), &delta) // a last chunk may have none
		for key := range delta {
			s.addField(delta, key)
		}
		text += delta.content()
	}
	return text
}

func (s *chatStream) addField(delta fields, key string) {
	switch value := delta[key]; {
	case key == "role" || string(value) == "null":
	case key == "tool_calls":
		for _, piece := range delta.objects(key) {
			s.addCall(piece)
		}
	case key == "content" && value[0] == '[':
		s.addText(key, delta.content())
	case value[0] == '"':
		s.addText(key, delta.text(key))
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

func (s *chatStream) addCall(piece fields) {
	index, function := string(piece["index"]), piece.object("function")
	call := s.byIndex[index]
	if call == nil || call.endsBefore(piece.text("id"), function) {
		call = &streamedCall{fields: fields{}}
		s.calls, s.byIndex[index] = append(s.calls, call), call
	}
	call.name = cmp.Or(call.name, function.text("name"))
	call.arguments.WriteString(function.arguments())
	for key, value := range piece {
		if key != "index" && call.fields[key] == nil && string(value) != "null" && string(value) != `""` {
			call.fields[key] = value
		}
	}
}

// endsBefore reports whether a piece with the call's index begins another call.
func (c *streamedCall) endsBefore(id string, function fields) bool {
	if function.text("name") == "" || c.name == "" {
		return false
	}
	if own := c.text("id"); id != "" && own != "" && id != own {
		return true
	}
	return function.text("name") != c.name || function.arguments() != "" && adapter.IsObject([]byte(c.arguments.String()))
}

func (s *chatStream) end() (chatTurn, error) {
	if s.turn.finish == "" {
		return chatTurn{}, adapter.ErrStreamCut
	}
	s.message.set("role", "assistant")
	for key, text := range s.texts {
		if text.Len() > 0 || key == "content" {
			s.message.set(key, text.String())
		}
	}
	for key, items := range s.lists {
		s.message.set(key, items)
	}
	var calls []fields
	for _, call := range s.calls {
		call.set("function", map[string]string{"name": call.name, "arguments": call.arguments.String()})
		calls = append(calls, call.fields)
	}
	if calls != nil {
		s.message.set("tool_calls", calls)
	}
	var err error
	s.turn.message, err = json.Marshal(s.message)
	return s.turn, err
}
