package rank

import (
	"iter"
	"strings"
	"unicode"

	"github.com/kljensen/snowball/english"
	"golang.org/x/text/unicode/norm"
)

// Words yields the words of prose or of a name in lower case and without accents: listHTTPRoutes_v2 has list, http, routes, v and 2.
// In a script that leaves no spaces, each pair of characters is a word.
func Words(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for field := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.In(r, unicode.L, unicode.N, unicode.M) }) {
			runes, start := []rune(norm.NFC.String(field)), 0
			for i := 1; i <= len(runes); i++ {
				if i < len(runes) && !beginsWord(runes, i) {
					continue
				}
				end := i
				if i < len(runes) && isUnspaced(runes[i-1]) && isUnspaced(runes[i]) {
					end++
				}
				if !yield(fold(string(runes[start:end]))) {
					return
				}
				start = i
			}
		}
	}
}

func beginsWord(runes []rune, i int) bool {
	before, at := runes[i-1], runes[i]
	switch {
	case isUnspaced(before) || isUnspaced(at) || unicode.IsDigit(before) != unicode.IsDigit(at):
		return true
	case !unicode.IsUpper(at):
		return false
	case !unicode.IsUpper(before):
		return true
	}
	// The last capital of an abbreviation begins the next word, unless only a plural's s follows, as in IDs.
	rest := runes[i+1:]
	return len(rest) > 0 && unicode.IsLower(rest[0]) && (rest[0] != 's' || len(rest) > 1 && unicode.IsLower(rest[1]))
}

func isUnspaced(r rune) bool {
	return r >= 0xE00 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}

func fold(word string) string {
	return strings.Map(func(r rune) rune {
		if '\u0300' <= r && r <= '\u036f' { // the accents of Latin, Greek and Cyrillic letters
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFD.String(word))
}

// stem returns "" for a word that does not count.
func (l *Lexicon) stem(word string) string {
	if !l.everyWord && english.IsStopWord(word) {
		return ""
	}
	return english.Stem(word, true)
}

// compounds yields each two neighbouring words as one, so that a query for "web site" finds "website".
func compounds(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		before := ""
		for word := range Words(text) {
			if before != "" && !yield(before+word) {
				return
			}
			before = word
		}
	}
}

// mixedCase yields the words of text that [Words] splits at a capital, whole, so that "github" finds "GitHub".
func mixedCase(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for field := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) }) {
			if strings.ContainsFunc(field[1:], unicode.IsUpper) && strings.ContainsFunc(field, unicode.IsLower) && !yield(fold(field)) {
				return
			}
		}
	}
}
