// Package spell converts Go names to JSON names and suggests the name that a typo meant.
package spell

import (
	"fmt"
	"strings"
	"unicode"
)

// Snake converts a Go name to snake_case. An initialism stays one word, also
// in the plural: GetURLInfo is get_url_info, and userIDs is user_ids.
func Snake(name string) string {
	runes := []rune(name)
	var out strings.Builder
	for i, r := range runes {
		if i > 0 && unicode.IsUpper(r) && startsWord(runes, i) {
			out.WriteByte('_')
		}
		out.WriteRune(unicode.ToLower(r))
	}
	return out.String()
}

// startsWord reports whether the capital at i begins a new word.
func startsWord(runes []rune, i int) bool {
	if before := runes[i-1]; !unicode.IsUpper(before) {
		return before != '_'
	}
	lowerAt := func(j int) bool { return j < len(runes) && unicode.IsLower(runes[j]) }
	if !lowerAt(i + 1) {
		return false
	}
	plural := runes[i+1] == 's' && !lowerAt(i+2)
	version := runes[i+1] == 'v' && i+2 < len(runes) && unicode.IsDigit(runes[i+2]) // IPv6
	return !plural && !version
}

// Nearest returns the candidate that word most likely misspells, or "" if none is close.
func Nearest(word string, candidates []string) string {
	typed := []rune(strings.ToLower(word))
	best, fewest := "", len(typed)/3+2
	for _, candidate := range candidates {
		if n := edits(typed, []rune(strings.ToLower(candidate))); n < fewest {
			best, fewest = candidate, n
		}
	}
	return best
}

// Suggest returns `; did you mean "x"?` for the nearest candidate, or "" if none is close.
func Suggest(word string, candidates []string) string {
	if nearest := Nearest(word, candidates); nearest != "" {
		return fmt.Sprintf("; did you mean %q?", nearest)
	}
	return ""
}

// edits counts the insertions, deletions, replacements and swaps of neighbours that turn a into b.
func edits(a, b []rune) int {
	older, above, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		older, above, row = above, row, older
		row[0] = i + 1
		for j := range b {
			replace := above[j]
			if a[i] != b[j] {
				replace++
			}
			row[j+1] = min(replace, above[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
