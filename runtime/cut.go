package runtime

import (
	"context"
	"strings"

	"github.com/toolgen-dev/toolgen/runtime/internal/clip"
)

// OnCut has keep see each text that [TextLimit] is about to cut, so that it can offer the model the rest. An agent sets its own.
// Keep returns the text, changed if it likes, and advice on how to read on, with which each note of a cut then ends.
func OnCut(keep func(ctx context.Context, tool *Tool, text string) (kept, advice string)) Option {
	return Option{set: func(s *Toolset) { s.onCut = keep }}
}

// cut returns text within limit bytes, or about that. A limit of zero is none.
func (r *runner) cut(tool *Tool, text string, limit int) string {
	if limit == 0 || len(text) <= limit {
		return text
	}
	var advice string
	if r.set.onCut != nil {
		text, advice = r.set.onCut(r.ctx, tool, text)
	}
	return clip.Result(text, limit, advice)
}

// cutResult cuts a result's value apart from its attachments, which would keep it from being JSON.
func (r *runner) cutResult(tool *Tool, value string, media []Media) string {
	limit, text := r.set.textLimit, withAttachments(value, media)
	if limit == 0 || len(text) <= limit || value == "" || text == value {
		return r.cut(tool, text, limit)
	}
	attached := strings.TrimPrefix(text, value+"\n")
	share := max(1, clip.Share([]int{len(value), len(attached)}, limit))
	return r.cut(tool, value, share) + "\n" + r.cut(tool, attached, share)
}
