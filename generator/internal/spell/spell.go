// Package spell converts Go names to JSON names, quotes words for a shell, and suggests the name that a typo meant.
package spell

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/toolgen-dev/toolgen/runtime/nearest"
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

// Camel converts a tool's name to an exported Go name: list_issues is ListIssues.
func Camel(name string) string {
	var out strings.Builder
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return r == '_' || r == '-' }) {
		out.WriteString(UpperFirst(word))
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

// Suggest returns [nearest.Hint] as the end of a diagnostic: `; did you mean "x"?`, or "".
func Suggest(word string, candidates []string) string {
	return strings.TrimSuffix("; "+nearest.Hint(word, candidates), "; ")
}

// UpperFirst makes a capital of a name's first letter.
func UpperFirst(name string) string {
	first, size := utf8.DecodeRuneInString(name)
	return string(unicode.ToUpper(first)) + name[size:]
}

// LowerFirst lowers a name's first word: URLInfo is urlInfo.
func LowerFirst(name string) string {
	runes := []rune(name)
	end := 1
	for end < len(runes) && unicode.IsUpper(runes[end]) && (end+1 == len(runes) || !unicode.IsLower(runes[end+1])) {
		end++
	}
	return strings.ToLower(string(runes[:end])) + string(runes[end:])
}
