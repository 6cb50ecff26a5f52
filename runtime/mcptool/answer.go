package mcptool

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/internal/conform"
	"github.com/toolgen-dev/toolgen/runtime/internal/secret"
)

// result makes a call's result of the server's answer.
func (r *remote) result(answer *mcp.CallToolResult, x *exchange) (runtime.Result, error) {
	var exact struct {
		StructuredContent json.RawMessage `json:"structuredContent"`
	}
	if err := x.decode(&exact); err != nil {
		return runtime.Result{}, runtime.InDoubt(r.source.wrapError(err))
	}
	value := exact.StructuredContent
	texts, media := fromContent(answer.Content)
	words := strings.Join(texts, "\n")
	switch {
	case answer.IsError:
		return runtime.Result{}, r.toolError(value, texts, media)
	case r.output == nil && (value == nil || string(value) == "null"):
		if words == "" {
			return runtime.Result{Media: media}, nil
		}
		return runtime.TextResult(words, media...), nil
	case r.output == nil:
	case value == nil:
		return runtime.Result{}, runtime.InDoubt(fmt.Errorf("the call ran, but gave no structured result though its schema promises one; it said: %s", words))
	default:
		if err := r.output(value); err != nil {
			return runtime.Result{}, runtime.InDoubt(fmt.Errorf("the call ran, but its result does not fit its schema: %w\nThe result was: %s", err, value))
		}
	}
	if more := strings.Join(beyond(value, texts), "\n"); more != "" {
		media = slices.Insert(media, 0, runtime.Media{MIMEType: "text/plain", Data: []byte(more)})
	}
	if masker := r.secretsIn(value); masker != nil {
		media = runtime.Result{Media: media}.Masked(masker.Text).Media
	}
	return runtime.Result{JSON: value, Media: media}, nil
}

// toolError returns all that a tool says of its failure.
func (r *remote) toolError(value json.RawMessage, texts []string, media []runtime.Media) error {
	if value != nil && string(value) != "null" && len(beyond(value, texts)) == len(texts) {
		texts = append(texts, string(value))
	}
	for _, m := range media {
		if text, ok := m.Text(); ok {
			texts = append(texts, text)
		}
	}
	return errors.New(cmp.Or(r.secretsIn(value).Text(strings.Join(texts, "\n")), "the tool failed and gave no reason"))
}

// secretsIn returns a masker of what the output schema marks as secret in value, or nil. The text beside it may repeat that.
func (r *remote) secretsIn(value json.RawMessage) *secret.Masker {
	tree := r.secrets()
	if tree == nil {
		return nil
	}
	_, secrets := conform.Mask(tree, value)
	return secret.NewMasker(secrets...)
}

// beyond returns the texts that say more than the structured content, which servers repeat as text for older clients:
// the whole of it, or the value under its only key, or each item of that in a block of its own.
func beyond(structured json.RawMessage, texts []string) []string {
	whole := untyped(structured)
	inner := whole
	if object, ok := whole.(map[string]any); ok && len(object) == 1 {
		inner = slices.Collect(maps.Values(object))[0]
	}
	if items, ok := inner.([]any); ok && slices.EqualFunc(texts, items, spells) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return spells(text, whole) || spells(text, inner) })
}

// spells reports whether text is value, as it is or as JSON.
func spells(text string, value any) bool {
	return value == text || json.Valid([]byte(text)) && reflect.DeepEqual(untyped([]byte(text)), value)
}
