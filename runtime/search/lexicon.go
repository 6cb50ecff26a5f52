package search

import (
	"strings"

	"github.com/toolgen-dev/toolgen/runtime"
)

// A lexicon says which tools have each stem. Tools are only ever added.
type lexicon struct {
	numbers  map[*runtime.Tool]int32
	lengths  []byField         // by number
	stems    map[string]string // by word, as stemming is most of the cost
	postings map[string][]posting
	families map[string][]string // the stems, by their first few letters
}

type posting struct {
	tool   int32
	counts byField
}

func newLexicon() *lexicon {
	return &lexicon{numbers: map[*runtime.Tool]int32{}, stems: map[string]string{}, postings: map[string][]posting{}, families: map[string][]string{}}
}

// add returns the tool's number.
func (l *lexicon) add(tool *runtime.Tool) int32 {
	number, known := l.numbers[tool]
	if known {
		return number
	}
	number, lengths := int32(len(l.lengths)), byField{}
	for text, in := range texts(tool) {
		for word := range words(text) {
			if l.post(word, number, in) {
				lengths[in]++
			}
		}
		for word := range mixedCase(text) {
			l.post(word, number, in)
		}
	}
	l.numbers[tool], l.lengths = number, append(l.lengths, lengths)
	return number
}

// post reports whether the word counts.
func (l *lexicon) post(word string, tool int32, in field) bool {
	stem, known := l.stems[word]
	if !known {
		stem = stemOf(word)
		l.stems[word] = stem
	}
	if stem == "" {
		return false
	}
	list := l.postings[stem]
	if list == nil && len(stem) >= familyLength {
		l.families[stem[:familyLength]] = append(l.families[stem[:familyLength]], stem)
	}
	if list == nil || list[len(list)-1].tool != tool {
		list = append(list, posting{tool: tool})
		l.postings[stem] = list
	}
	list[len(list)-1].counts[in]++
	return true
}

const familyLength = 4

// relatives returns the stems that begin with stem, or that it begins with. So "repo" finds "repository", and "historic" "history".
func (l *lexicon) relatives(stem string) (found []string) {
	if len(stem) < familyLength {
		return nil
	}
	for _, other := range l.families[stem[:familyLength]] {
		if other != stem && (strings.HasPrefix(other, stem) || strings.HasPrefix(stem, other)) {
			found = append(found, other)
		}
	}
	return found
}
