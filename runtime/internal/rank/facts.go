package rank

import (
	"strings"

	"github.com/toolgen-dev/toolgen/runtime"
)

// IsBlank reports whether a query asks for the newest facts, and not for any words.
func IsBlank(query string) bool { return strings.TrimSpace(query) == "" }

// Facts returns at most limit of the facts that share words with query, the best first and among equals the earlier.
// A blank query gives the first ones.
func Facts(facts []runtime.Fact, query string, limit int) (best []runtime.Fact) {
	if IsBlank(query) {
		return append(best, facts[:min(len(facts), max(limit, 0))]...)
	}
	l, numbers := NewLexicon(), make([]int32, len(facts))
	l.everyWord = true
	for i, fact := range facts {
		numbers[i] = l.Add(func(yield func(string, Field) bool) { yield(fact.Key+"\n"+fact.Text, Body) })
	}
	for _, i := range Best(l.View(numbers).Scores(query), limit) {
		best = append(best, facts[i])
	}
	return best
}
