// Package nearest suggests the name that a typo meant.
package nearest

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Hint returns `did you mean "x"?` for the nearest candidate, or "" if none is close.
func Hint(word string, candidates []string) string {
	hint, fewest := "", min(len(word)/3+2, len(word)/2+1)
	for _, candidate := range candidates {
		if max(len(word)-len(candidate), len(candidate)-len(word)) >= fewest {
			continue
		}
		if n := levenshtein.ComputeDistance(strings.ToLower(word), strings.ToLower(candidate)); n < fewest {
			hint, fewest = fmt.Sprintf("did you mean %q?", candidate), n
		}
	}
	return hint
}

// Advice says which of names was meant by word, or else what they are.
func Advice(word string, names []string) string {
	if len(names) == 0 {
		return "there are none"
	}
	const most = 20
	listed := strings.Join(names[:min(len(names), most)], ", ")
	if len(names) > most {
		listed += ", …"
	}
	return cmp.Or(Hint(word, names), "the choices are "+listed)
}
