// Package nearest tells a model which name it probably meant.
package nearest

import (
	"strconv"
	"strings"
)

// Word returns the index of the candidate that word most likely misspells, or -1.
// Case counts for nothing, so a name in the wrong case always finds its match.
func Word(word string, candidates []string) int {
	const longestTypo = 200
	if len(word) > longestTypo {
		return -1
	}
	typed := []rune(strings.ToLower(word))
	best, fewest := -1, len(typed)/3+2
	for i, candidate := range candidates {
		if n := distance(typed, []rune(strings.ToLower(candidate))); n < fewest && 2*n <= len(typed) {
			best, fewest = i, n
		}
	}
	return best
}

// distance counts the insertions, deletions, replacements and swaps of neighbours that turn a into b.
func distance(a, b []rune) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		diagonal := row[0]
		row[0] = i + 1
		for j := range b {
			// The second half of a swap is free.
			if a[i] != b[j] && (i == 0 || j == 0 || a[i] != b[j-1] || a[i-1] != b[j]) {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}

// Hint returns `did you mean "x"?` for the nearest candidate, or "" if none is close.
func Hint(word string, candidates []string) string {
	if i := Word(word, candidates); i >= 0 {
		return "did you mean " + strconv.Quote(candidates[i]) + "?"
	}
	return ""
}

// List joins the first few names in quotes, and counts the rest.
func List(names []string) string {
	const shown = 20
	quoted := make([]string, 0, shown+1)
	for _, name := range names[:min(len(names), shown)] {
		quoted = append(quoted, strconv.Quote(name))
	}
	if len(names) > shown {
		quoted = append(quoted, "and "+strconv.Itoa(len(names)-shown)+" more")
	}
	return strings.Join(quoted, ", ")
}
