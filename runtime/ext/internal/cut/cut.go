// Package cut shortens text without splitting a character.
package cut

import "unicode/utf8"

// Bytes returns as much of text as fits in limit bytes, and reports whether there was more.
func Bytes[T string | []byte](text T, limit int) (kept T, long bool) {
	if len(text) <= limit {
		return text, false
	}
	for end := limit; end >= 0 && end > limit-utf8.UTFMax; end-- {
		if utf8.RuneStart(text[end]) {
			return text[:end], true
		}
	}
	return text[:limit], true // It is not UTF-8 here.
}

// Chars returns the first limit characters of text, and reports whether there were more.
func Chars(text string, limit int) (kept string, long bool) {
	for i := range text {
		if limit--; limit < 0 {
			return text[:i], true
		}
	}
	return text, false
}

// Ellipsis is like [Bytes], but ends what it has cut with "…".
func Ellipsis(text string, limit int) string {
	if kept, long := Bytes(text, limit); long {
		return kept + "…"
	}
	return text
}
