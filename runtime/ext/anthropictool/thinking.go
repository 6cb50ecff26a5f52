package anthropictool

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"hash"
	"regexp"
	"slices"

	"github.com/anthropics/anthropic-sdk-go/v2"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/adapter"
)

// Claude binds each thinking block to the instructions, tools and messages before it, and refuses the block once they
// change. Its guide allows leaving out thinking from the start of a conversation, but not from the middle, and what was
// left out must stay out. So each turn that thinks records its origin, and thinking goes back from the last change on.

// An origin is the last item in the Raw of a turn that thinks. It is never sent.
type origin struct {
	Type    string `json:"type"`
	Version int    `json:"version"`
	// Prefix is a digest of all that came before the turn, apart from thinking.
	Prefix string `json:"prefix"`
	// First says that the turn's request had no thinking.
	First bool `json:"first,omitempty"`
}

const originType = "toolgen_origin"

var blamesThinking = regexp.MustCompile("(?i)signature.{1,12}thinking|bound to a different conversation|thinking.{1,60}cannot be modified")

// missesThinking is said by models that do not bind their thinking, and need it back with the results of their calls.
const missesThinking = "must start with a thinking block"

func isThinking(block json.RawMessage) bool {
	kind := adapter.ReadFields(block).Text("type")
	return kind == "thinking" || kind == "redacted_thinking"
}

// split returns the blocks in a turn's Raw, and its origin if it has one.
func split(raw json.RawMessage) (blocks []json.RawMessage, from *origin) {
	if json.Unmarshal(raw, &blocks) != nil || len(blocks) == 0 {
		return nil, nil
	}
	if last := len(blocks) - 1; json.Unmarshal(blocks[last], &from) == nil && from != nil && from.Type == originType {
		return blocks[:last], from
	}
	return blocks, nil
}

// record returns a turn's Raw with its origin, if it thinks or if the origin must be known regardless.
func (o origin) record(raw json.RawMessage, regardless bool) json.RawMessage {
	blocks, _ := split(raw)
	if !regardless && !slices.ContainsFunc(blocks, isThinking) {
		return raw
	}
	item, _ := json.Marshal(o) // cannot fail
	return join(append(blocks, item))
}

// validThinking returns the first message whose thinking may go back, and the origin of the reply to such a request.
// A turn with no origin is trusted until the API refuses it.
func validThinking(params anthropic.MessageNewParams, messages []runtime.Message) (start int, next origin, err error) {
	prefix := sha256.New()
	if err := json.NewEncoder(prefix).Encode([]any{params.System, params.Tools, params.Messages}); err != nil {
		return 0, origin{}, err
	}
	digest := func() string { return fmt.Sprintf("%x", prefix.Sum(nil)[:16]) }
	latest := -1 // that thinks
	for i, message := range messages {
		blocks, from := split(message.Raw)
		switch {
		case from == nil:
		case from.Prefix != digest():
			start = i + 1
		case from.First:
			start = i
		}
		if slices.ContainsFunc(blocks, isThinking) {
			latest = i
		}
		addMessage(prefix, message)
	}
	return start, origin{Type: originType, Version: 1, Prefix: digest(), First: latest < start}, nil
}

// addMessage writes what the API reads of a message, in a form that storing it does not change.
func addMessage(prefix hash.Hash, message runtime.Message) {
	fmt.Fprintf(prefix, "%v %t %q", message.Role, message.Raw == nil, message.Text)
	for _, call := range message.Calls {
		fmt.Fprintf(prefix, "%q %q %q", call.ID, call.Name, adapter.Canonical(call.Args))
	}
	for _, outcome := range message.Outcomes {
		fmt.Fprintf(prefix, "%t %q", outcome.Err != nil, outcome.Text)
		for _, m := range outcome.Result.Media {
			fmt.Fprintf(prefix, "%q %x", m.MIMEType, sha256.Sum256(m.Data))
		}
	}
}
