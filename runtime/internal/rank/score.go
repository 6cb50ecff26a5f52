package rank

import (
	"maps"
	"math"
	"slices"
)

// BM25's usual constants, and how much a relative of a stem counts beside the stem itself.
const (
	saturation     = 1.2
	lengthBias     = 0.75
	relativeWeight = 0.5
)

// A View is the documents that one caller may see. Scores depend on those alone, so they tell nothing of any other.
type View struct {
	*Lexicon
	size int
	// positions and worth are by a document's number. The position of one that is not in view is -1.
	positions []int32
	worth     []byField // of a word in each field, which is less in a field that is longer than usual
}

// View returns the documents with those numbers. It is of no use once another has been added.
func (l *Lexicon) View(numbers []int32) *View {
	var usual byField
	for _, number := range numbers {
		for in, length := range l.lengths[number] {
			usual[in] += length / float32(len(numbers))
		}
	}
	v := &View{l, len(numbers), slices.Repeat([]int32{-1}, len(l.lengths)), make([]byField, len(l.lengths))}
	for i, number := range numbers {
		v.positions[number] = int32(i)
		for in, length := range l.lengths[number] {
			v.worth[number][in] = weights[in] / (1 - lengthBias + lengthBias*length/max(usual[in], math.SmallestNonzeroFloat32))
		}
	}
	return v
}

// MaxQuery is how many bytes of a query count.
const MaxQuery = 2000

// Scores returns the BM25F score of each document in view, in their order.
func (v *View) Scores(query string) []float32 {
	query = query[:min(len(query), MaxQuery)]
	isWord := map[string]bool{}
	for compound := range compounds(query) {
		isWord[v.stem(compound)] = false
	}
	for word := range Words(query) {
		isWord[v.stem(word)] = true
	}
	t := tally{View: v, total: make([]float32, v.size), best: make([]float32, v.size)}
	for _, stem := range slices.Sorted(maps.Keys(isWord)) {
		having := t.match(stem, 1, 0)
		if isWord[stem] {
			for _, relative := range v.relatives(stem) {
				t.match(relative, relativeWeight, having)
			}
		}
		t.nextWord()
	}
	return t.total
}

// A tally adds up a query's words. For each, a document earns by its best match.
type tally struct {
	*View
	total, best []float32
	matched     []int32
}

// match returns how many documents have the stem. It takes the stem as no rarer than one that atLeast documents have.
func (t *tally) match(stem string, weight float32, atLeast int) (having int) {
	postings := t.postings[stem]
	for _, p := range postings {
		if t.positions[p.document] >= 0 {
			having++
		}
	}
	common := float64(max(having, atLeast))
	weight *= float32(math.Log(1 + (float64(t.size)-common+0.5)/(common+0.5)))
	for _, p := range postings {
		i, worth := t.positions[p.document], &t.worth[p.document]
		if i < 0 {
			continue
		}
		if t.best[i] == 0 {
			t.matched = append(t.matched, i)
		}
		count := p.counts[0]*worth[0] + p.counts[1]*worth[1] + p.counts[2]*worth[2]
		t.best[i] = max(t.best[i], weight*count/(count+saturation))
	}
	return having
}

func (t *tally) nextWord() {
	for _, i := range t.matched {
		t.total[i], t.best[i] = t.total[i]+t.best[i], 0
	}
	t.matched = t.matched[:0]
}

// Best returns the positions of the highest scores above zero, and of equal ones the earlier first.
func Best(scores []float32, limit int) (top []int) {
	for i, score := range scores {
		if score <= 0 || limit <= 0 || len(top) == limit && score <= scores[top[limit-1]] {
			continue
		}
		at := len(top)
		for at > 0 && scores[top[at-1]] < score {
			at--
		}
		top = slices.Insert(top, at, i)
		top = top[:min(len(top), limit)]
	}
	return top
}
