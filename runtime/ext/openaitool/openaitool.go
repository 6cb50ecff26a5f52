// Package openaitool connects tools to OpenAI's official SDK, and so to any server that speaks its API.
//
// In your own loop, use [Tools] with Chat Completions and [ResponsesTools] with the Responses API.
// For an agent, use [Model] or [ResponsesModel]. Choose Responses for OpenAI itself, and Chat Completions for other servers.
//
// The models behave as [github.com/toolgen-dev/toolgen/runtime/agent.Model] describes. OpenAI caches prompts without being asked.
//
// # Results
//
// Neither API can mark a failed call, so only its text says so. Chat Completions takes no media in a result.
// Responses takes PNG, JPEG, GIF, WebP and PDF: up to 20 MB an image, and 500 files or 35 MB a request, before
// base64. In your own loop, those limits apply to each batch.
//
// Media that is text follows the result's text. Links, media of other types and media past a limit are only
// named there.
//
// # Compatible servers
//
// Other servers stray from OpenAI's API in many small ways. Their replies are mended, and a message's Raw holds
// what ran:
//
//   - The same call twice with one id runs once. Equal calls with different ids, or with none, all run.
//   - If one id and name come with both the real arguments and {} or their beginning, that is one call with the
//     real ones.
//   - Calls that lack an id, a type or an index get their own. So do different calls that share an id.
//   - Arguments may come as an object, encoded twice, streamed twice or cumulatively, or beside a {}. They are read
//     as the one object that they mean. Broken arguments are refused, and go back as {}.
//   - Names such as "lookup<|channel|>commentary", "lookupcommentary", "functions.lookup" and "functions.lookup:0"
//     mean lookup, unless a tool has the longer name.
//   - Groq's error tool_use_failed makes the reply malformed, so an agent's model tries again.
//   - The pieces of each block of reasoning_details or thinking_blocks are joined.
//   - A server's own fields for reasoning and signatures go back with the turn, even if empty. Others, such as
//     channel, do not.
//
// A stream that ends with [DONE] but gives no reason counts if every call is whole. A call with no arguments at all
// is whole only if its tool takes none. In your own loop such a stream is an error, since the SDK's accumulator
// cannot tell.
//
// A model also learns from some refusals, and sends the request again. It does so if the server refuses a reasoning
// field, needs reasoning_content in every turn, wants max_completion_tokens for max_tokens, or has no encrypted
// reasoning to hand over.
package openaitool

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/packages/param"

	"github.com/toolgen-dev/toolgen/runtime/ext/internal/adapter"
)

// A function is a definition in either API.
type function struct {
	Name        string                     `json:"name"`
	Description param.Opt[string]          `json:"description"`
	Parameters  map[string]json.RawMessage `json:"parameters"`
	Strict      bool                       `json:"strict"`
}

// explain gives a refusal its status and the server's message, but for that of a 401, which quotes part of the key.
// The SDK's own text has the whole body in some releases, and no message in others.
func explain(err error) error {
	refusal, ok := errors.AsType[*openai.Error](err)
	if !ok {
		return err
	}
	text := fmt.Sprintf("OpenAI API error: %d %s", refusal.StatusCode, http.StatusText(refusal.StatusCode))
	if refusal.Message != "" && refusal.StatusCode != http.StatusUnauthorized {
		text += ": " + refusal.Message
	}
	return adapter.WithText(err, text)
}
