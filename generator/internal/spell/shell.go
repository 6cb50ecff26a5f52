package spell

import (
	"regexp"
	"strings"
)

var plainWord = regexp.MustCompile(`^[\w./,:@+-]+$`)

// ShellWord quotes word if a shell would otherwise split or expand it.
func ShellWord(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
