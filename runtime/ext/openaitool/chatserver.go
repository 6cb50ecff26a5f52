package openaitool

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/adapter"
)

// A chatServer is what the refusals of a server have shown of it. The zero value suits most.
type chatServer struct {
	refuses               []string // fields of its own, or of another server's, turns
	needsReasoning        bool     // every turn has reasoning_content
	needsCompletionTokens bool     // in place of max_tokens
}

var (
	standardFields = []string{"role", "content", "tool_calls", "id", "type", "function", "custom"}
	// carriesReasoning matches the names under which servers hand over a model's state, to get it back.
	carriesReasoning = regexp.MustCompile(`(?i)reasoning|thinking|thought|signature|encrypted|^extra_content$|^provider_specific_fields$`)

	saysUnknown = regexp.MustCompile(`(?i)unsupported|not supported|not permitted|not allowed|unknown|unrecognized|unexpected`)
	saysMissing = regexp.MustCompile(`(?i)reasoning_content\W.{0,60}(passed back|is missing|required)|missing\W{1,4}reasoning_content`)
	words       = regexp.MustCompile(`\w+`)
)

// takeBack returns a turn without the fields that only belong in a reply, and the names of those beyond the standard that stay.
func (s chatServer) takeBack(raw json.RawMessage) (turn json.RawMessage, extras []string) {
	message := adapter.ReadFields(raw)
	calls := message.Objects("tool_calls")
	for _, object := range append(calls, message) {
		maps.DeleteFunc(object, func(key string, value json.RawMessage) bool {
			if slices.Contains(standardFields, key) {
				return false
			}
			stays := carriesReasoning.MatchString(key) && string(value) != "null" && !slices.Contains(s.refuses, key)
			if stays {
				extras = append(extras, key)
			}
			return !stays
		})
	}
	if len(calls) > 0 {
		message.Set("tool_calls", calls)
	}
	if s.needsReasoning && message["reasoning_content"] == nil {
		message.Set("reasoning_content", "")
	}
	return message.JSON(), extras
}

// learn takes in why a request was refused, and reports whether that changes the request.
func (s *chatServer) learn(refusal string, sent []runtime.Message, sentMaxTokens bool) bool {
	switch {
	case saysMissing.MatchString(refusal) && !s.needsReasoning:
		s.needsReasoning = true
		return true
	case !saysUnknown.MatchString(refusal):
		return false
	case sentMaxTokens && strings.Contains(refusal, "max_completion_tokens") && !s.needsCompletionTokens:
		s.needsCompletionTokens = true
		return true
	}
	named, known := words.FindAllString(refusal, -1), len(s.refuses)
	for _, message := range sent {
		_, extras := s.takeBack(message.Raw)
		for _, field := range extras {
			if slices.Contains(named, field) {
				s.refuses = append(slices.Clip(s.refuses), field)
			}
		}
	}
	return len(s.refuses) > known
}
