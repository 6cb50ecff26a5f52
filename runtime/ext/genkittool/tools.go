package genkittool

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"slices"
	"sync"

	"github.com/firebase/genkit/go/ai"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/dialect"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/bridge"
)

// Tools is a toolset as Genkit sees it. It is safe for concurrent use.
type Tools struct {
	set    *runtime.Toolset
	listed *bridge.Set
	refs   []ai.ToolRef
	key    []byte
	floats *dialect.Set // finds the integers that a float may have rounded
	turns  sync.Map     // of *turn, by a weak pointer to the context in which Genkit asks the model and runs its calls
}

// An Option changes what [NewTools] returns.
type Option func(*Tools)

// WithKey sets the key that seals paused calls in a conversation. It is at least 32 random bytes, and the same in
// every process that may resume them. The default is a key that lasts as long as the process.
func WithKey(key []byte) Option { return func(t *Tools) { t.key = slices.Clone(key) } }

var processKey = sync.OnceValue(func() []byte { return []byte(rand.Text() + rand.Text()) })

// NewTools returns the tools of set that the request in ctx may see.
//
// They may serve many users, as each call is checked against its own caller. The model then
// sees the same tools for all of them. To list those that require a permission, give ctx a caller who holds it.
func NewTools(ctx context.Context, set *runtime.Toolset, opts ...Option) (*Tools, error) {
	listed, err := bridge.List(ctx, set)
	if err != nil {
		return nil, err
	}
	t := &Tools{set: set, listed: listed, key: processKey()}
	for _, opt := range opts {
		opt(t)
	}
	if _, err := new(runtime.Batch).Seal(t.key, sealLifetime); err != nil {
		return nil, fmt.Errorf("WithKey: %w", err)
	}
	var sources []*runtime.Tool
	for _, tool := range listed.Tools {
		ref, err := t.define(tool)
		if err != nil {
			return nil, err
		}
		t.refs, sources = append(t.refs, ref), append(sources, tool.Source)
	}
	t.floats, _ = dialect.Lower(dialect.Gemini, sources) // its limit on the number of tools does not apply
	return t, nil
}

// Refs returns the tools, for [ai.WithTools]. You may append others. Each is an [ai.Tool].
func (t *Tools) Refs() []ai.ToolRef { return slices.Clone(t.refs) }

// call returns a model's call as the toolset takes it. Genkit has passed its numbers through float64, as Gemini does.
func (t *Tools) call(id, name string, input json.RawMessage) runtime.Call {
	call := t.listed.Call(id, name, input)
	if checked := t.floats.Restore(t.floats.Translate(call)); rounding(checked) != "" {
		call.Args = checked.Args
	}
	return call
}

// rounding returns the reason that [dialect.Set.Restore] has put in place of arguments that were rounded, or "".
func rounding(call runtime.Call) (reason string) {
	if bytes.HasPrefix(call.Args, []byte(`"The call did not run:`)) {
		_ = json.Unmarshal(call.Args, &reason)
	}
	return reason
}

func response(outcome runtime.Outcome) *ai.MultipartToolResponse {
	text, media := bridge.Content(outcome, func(mimeType string) bool {
		return slices.Contains(bridge.Images, mimeType) || mimeType == "application/pdf"
	})
	reply := &ai.MultipartToolResponse{Output: cmp.Or(rounding(outcome.Call), text)}
	for _, m := range media {
		reply.Content = append(reply.Content, ai.NewMediaPart(m.MIMEType, "data:"+m.MIMEType+";base64,"+base64.StdEncoding.EncodeToString(m.Data)))
	}
	return reply
}
