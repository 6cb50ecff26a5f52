// Package recall ranks one owner's facts for a query.
package recall

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/toolgen-dev/toolgen/runtime"
)

// An Entry is a fact with its words, in the form in which they are compared.
type Entry struct {
	runtime.Fact
	terms []string
}

// Index prepares a fact for [Best].
func Index(fact runtime.Fact) Entry {
	return Entry{fact, slices.Collect(terms(fact.Key + "\n" + fact.Text))}
}

// IsBlank reports whether a query asks for the newest facts, and not for any words.
func IsBlank(query string) bool { return strings.TrimSpace(query) == "" }

// maxTerms is how many different words of a query count.
const maxTerms = 100

// Best returns at most limit of the entries that share words with query, by BM25, and among equals the earlier first.
// It ignores case, accents and English endings. A blank query gives the first entries.
func Best(entries []Entry, query string, limit int) (best []runtime.Fact) {
	scores := score(entries, query)
	var matches []int
	for i := range entries {
		if scores[i] > 0 || IsBlank(query) {
			matches = append(matches, i)
		}
	}
	slices.SortFunc(matches, func(a, b int) int { return cmp.Or(cmp.Compare(scores[b], scores[a]), a-b) })
	for _, i := range matches[:min(len(matches), max(limit, 0))] {
		best = append(best, entries[i].Fact)
	}
	return best
}

// BM25's usual constants: how soon a repeated word stops adding, and how much a long text is marked down.
const (
	saturation   = 1.2
	lengthWeight = 0.75
)

func score(entries []Entry, query string) []float64 {
	wanted := map[string]int{} // each term's index in counts
	for term := range terms(query) {
		if _, seen := wanted[term]; !seen && len(wanted) < maxTerms {
			wanted[term] = len(wanted)
		}
	}
	counts, total := make([]map[int]float64, len(wanted)), 0 // by term, then entry
	for t := range counts {
		counts[t] = map[int]float64{}
	}
	for i, entry := range entries {
		total += len(entry.terms)
		for _, term := range entry.terms {
			if t, ok := wanted[term]; ok {
				counts[t][i]++
			}
		}
	}
	scores, n := make([]float64, len(entries)), float64(len(entries))
	for _, having := range counts {
		// This form stays above zero, so a word counts even if most of a few facts have it.
		rarity := math.Log((n + 1) / (float64(len(having)) + 0.5))
		for i, count := range having {
			length := float64(len(entries[i].terms)) * n / float64(total)
			scores[i] += rarity * count / (count + saturation*(1-lengthWeight+lengthWeight*length))
		}
	}
	return scores
}
