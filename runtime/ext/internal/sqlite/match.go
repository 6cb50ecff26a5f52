package sqlite

import (
	"slices"
	"strings"
	"unicode"
)

// AnyWord returns the FTS5 query that finds rows with any of the words of text, or "" if it has none.
// Nothing in text is an operator. Only the first 100 words count.
func AnyWord(text string) string {
	var terms []string
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.In(r, unicode.L, unicode.N, unicode.M) }) {
		if term := `"` + word + `"`; !slices.Contains(terms, term) {
			terms = append(terms, term)
		}
		if len(terms) == 100 {
			break
		}
	}
	return strings.Join(terms, " OR ")
}
