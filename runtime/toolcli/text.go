package toolcli

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
)

// asText makes text safe to show on a terminal. It may come from a model or a remote server,
// and must not be able to redraw or reorder what a person is asked to approve.
func asText(text string) string {
	var b strings.Builder
	for i, r := range text {
		if r != '\n' && r != '\t' && unicode.In(r, unicode.Cc, unicode.Bidi_Control) && !strings.HasPrefix(text[i:], "\r\n") {
			fmt.Fprintf(&b, `\u%04x`, r)
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

var breaks = strings.NewReplacer("\n", " ", "\t", " ")

// oneLine is asText for a place that has no room for lines.
func oneLine(text string) string { return asText(breaks.Replace(text)) }

// A full stop before a small letter, as in "e.g. this", ends no sentence.
var sentenceEnd = regexp.MustCompile(`[.!?] \p{Lu}`)

func firstSentence(text string) string {
	paragraph, _, _ := strings.Cut(strings.TrimSpace(text), "\n\n")
	paragraph = strings.Join(strings.Fields(paragraph), " ")
	if at := sentenceEnd.FindStringIndex(paragraph); at != nil {
		return paragraph[:at[0]+1]
	}
	return paragraph
}
