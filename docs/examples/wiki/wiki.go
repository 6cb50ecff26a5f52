// Package wiki is the manual's example of resources and prompts.
package wiki

import (
	"fmt"
	"sync"

	"github.com/toolgen-dev/toolgen/runtime"
)

//go:generate go tool toolgen

var pages sync.Map // of texts, by number

func init() { pages.Store(1, "# Welcome") }

// Page is one page of the wiki.
//
//toolgen:resource uri=wiki://page/{id} mime=text/markdown
func Page(id int) (string, error) {
	text, ok := pages.Load(id)
	if !ok {
		return "", runtime.ErrNotFound
	}
	return text.(string), nil
}

// Review asks for a review of a draft.
//
//toolgen:prompt
func Review(draft string, tone Tone) string {
	return "Review this draft, and be " + string(tone) + ":\n\n" + draft
}

// A Tone is how a review sounds.
type Tone string

// The tones of a review.
const (
	Kind  Tone = "kind"
	Blunt Tone = "blunt"
)

// Caption asks for a caption to a picture.
//
//toolgen:prompt
func Caption(url string) []runtime.PromptMessage {
	return []runtime.PromptMessage{
		{Text: "Write a caption.", Media: []runtime.Media{{URI: url, MIMEType: "image/png"}}},
		{Role: runtime.RoleAssistant, Text: "In one line:"},
	}
}

// Save writes a page.
//
//toolgen:tool idempotent
func Save(id int, text string) {
	pages.Store(id, text)
	runtime.SharedResourceChanged(fmt.Sprintf("wiki://page/%d", id))
}
