package search

import (
	"maps"
	"math"
	"slices"

	"github.com/toolgen-dev/toolgen/runtime"
)

// BM25's usual constants, and how much a relative of a stem counts beside the stem itself.
const (
	saturation     = 1.2
	lengthBias     = 0.75
	relativeWeight = 0.5
)

// A view is the tools that one caller may see. Scores depend on those alone, so they tell nothing of any other.
type view struct {
	*lexicon
	tools []*runtime.Tool
	// positions and worth are by a tool's number. The position of one that is not in view is -1.
	positions []int32
	worth     []byField // of a word in each field, which is less in a field that is longer than usual
}

func (l *lexicon) view(tools []*runtime.Tool) *view {
	var usual byField
	for _, tool := range tools {
		number := l.add(tool)
		for in, length := range l.lengths[number] {
			usual[in] += length / float32(len(tools))
		}
	}
	v := &view{l, tools, slices.Repeat([]int32{-1}, len(l.lengths)), make([]byField, len(l.lengths))}
	for i, tool := range tools {
		number := l.numbers[tool]
		v.positions[number] = int32(i)
		for in, length := range l.lengths[number] {
			v.worth[number][in] = weights[in] / (1 - lengthBias + lengthBias*length/max(usual[in], math.SmallestNonzeroFloat32))
		}
	}
	return v
}

// scores returns the BM25F score of each tool in view, in their order.
func (v *view) scores(query string) []float32 {
	isWord := map[string]bool{}
	for compound := range compounds(query) {
		isWord[stemOf(compound)] = false
	}
	for word := range words(query) {
		isWord[stemOf(word)] = true
	}
	t := tally{view: v, total: make([]float32, len(v.tools)), best: make([]float32, len(v.tools))}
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

// A tally adds up a query's words. For each, a tool earns by its best match.
type tally struct {
	*view
	total, best []float32
	matched     []int32
}

// match returns how many tools have the stem. It takes the stem as no rarer than one that atLeast tools have.
func (t *tally) match(stem string, weight float32, atLeast int) (having int) {
	postings := t.postings[stem]
	for _, p := range postings {
		if t.positions[p.tool] >= 0 {
			having++
		}
	}
	common := float64(max(having, atLeast))
	weight *= float32(math.Log(1 + (float64(len(t.tools))-common+0.5)/(common+0.5)))
	for _, p := range postings {
		i, worth := t.positions[p.tool], &t.worth[p.tool]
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
