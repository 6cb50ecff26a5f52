package toolcli

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
)

// oneLine makes text safe to show on a terminal. It may come from a remote server,
// and must not be able to redraw or reorder what a person is asked to approve.
func oneLine(text string) string {
	var b strings.Builder
	for _, r := range text {
		switch {
		case r == '\n' || r == '\t':
			b.WriteByte(' ')
		case unicode.In(r, unicode.Cc, unicode.Bidi_Control):
			fmt.Fprintf(&b, `\u%04x`, r)
		default:
			b.WriteRune(r)
		}
	}
	return b.String()
}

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
