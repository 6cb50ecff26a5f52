package store

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// searchable reduces a text to its words, so that both databases see the same: in lower case, without accents or
// ligatures, and with each character by itself in the scripts that have no spaces.
func searchable(text string) string {
	plain := strings.Map(func(r rune) rune {
		if 0x300 <= r && r <= 0x36f {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(text))
	var words strings.Builder
	for _, r := range norm.NFC.String(plain) {
		switch {
		case !unicode.In(r, unicode.L, unicode.N, unicode.M):
			words.WriteByte(' ')
		case r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai):
			words.WriteString(" " + string(r) + " ")
		default:
			words.WriteRune(r)
		}
	}
	return words.String()
}
