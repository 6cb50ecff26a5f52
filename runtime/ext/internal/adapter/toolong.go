package adapter

import (
	"net/http"
	"regexp"
	"strconv"
	"strings"

	"github.com/toolgen-dev/toolgen/runtime/agent"
)

// saysTooLong has the servers' wordings, each with the model's limit as a group if it gives that.
var saysTooLong = regexp.MustCompile(`(?i)` + strings.Join([]string{
	`maximum context length(?: is| of)? ?(\d+)?`,                        // Chat Completions, vLLM and OpenRouter
	`exceeds the context window(?: of (\d+))?`,                          // Responses
	`prompt is too long(?:: \d+ tokens (?:>|\\u003e) (\d+))?`,           // Anthropic
	`exceed context limit(?:: \d+ \+ \d+ (?:>|\\u003e) (\d+))?`,         // Anthropic, with max_tokens
	`input is too long for requested model`,                             // Bedrock
	`exceeds the maximum number of tokens allowed(?: \(?(\d+))?`,        // Gemini
	`exceeds the available context size(?: \((\d+))?`,                   // llama.cpp
	`longer than the maximum model length(?: of (\d+))?`,                // vLLM's engine
	`context_length_exceeded|exceed_context_size_error|"n_ctx": ?(\d+)`, // the codes of OpenAI and llama.cpp
}, "|"))

// TooLong returns err as an [*agent.TooLongError] if it, or the status and text that refusal finds in it, says that
// the request was too long. A stream may say so after a status of success.
func TooLong(err error, refusal func(error) (status int, text string)) error {
	if err == nil {
		return nil
	}
	status, text := refusal(err)
	found := saysTooLong.FindAllStringSubmatch(text+"\n"+err.Error(), -1)
	if found == nil && status != http.StatusRequestEntityTooLarge {
		return err
	}
	tooLong := &agent.TooLongError{Err: err}
	for _, match := range found {
		if limit, err := strconv.Atoi(strings.Join(match[1:], "")); err == nil {
			tooLong.Limit = limit
		}
	}
	return tooLong
}
