// Package chunk cuts documents into pieces that can each be found and read alone.
package chunk

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/toolgen-dev/toolgen/runtime/ext/internal/cut"
)

// A Chunk is a piece of a document.
type Chunk struct {
	// Heading is the path of headings above it, and Place its page or lines. Either may be empty.
	Heading, Place string
	Text           string
}

// A Chunker makes chunks of at most Size characters, of which up to Overlap repeat the previous one.
// Overlap is at most half of Size.
type Chunker struct{ Size, Overlap int }

// Text cuts plain text at the strongest break that is near the size, and labels each chunk like label.
func (c Chunker) Text(text string, label Chunk) (chunks []Chunk) {
	for text = strings.TrimSpace(text); text != ""; {
		end, next := len(text), len(text)
		if limit := offset(text, c.Size); limit < len(text) {
			end = bestBreak(text, offset(text, (c.Size+c.Overlap)/2), limit)
			next = c.overlap(text, end)
		}
		label.Text = strings.TrimSpace(text[:end])
		chunks = append(chunks, label)
		text = strings.TrimSpace(text[next:])
	}
	return chunks
}

// offset returns where the first n characters end.
func offset(text string, n int) int {
	kept, _ := cut.Chars(text, n)
	return len(kept)
}

var breaks = [][]string{{"\n\n"}, {". ", ".\n", "? ", "! ", "。"}, {"\n"}, {" "}}

func bestBreak(text string, from, to int) int {
	for _, marks := range breaks {
		end := 0
		for _, mark := range marks {
			if i := strings.LastIndex(text[from:to], mark); i >= 0 {
				end = max(end, from+i+len(mark))
			}
		}
		if end > 0 {
			return end
		}
	}
	return to
}

// overlap returns where the chunk after text[:end] starts: at a word, if there is one to start at.
func (c Chunker) overlap(text string, end int) int {
	start := offset(text, utf8.RuneCountInString(text[:end])-c.Overlap)
	return start + max(strings.IndexFunc(text[start:end], unicode.IsSpace), 0)
}
