// Package rank orders texts by how well they fit a query, for the search of tools and the recall of facts.
package rank

import (
	"iter"
	"strings"
)

// A Field is where in a document a word stands.
type Field int

// The fields, from the one whose words count most.
const (
	Name Field = iota
	Body
	Detail
)

// byField has a number for each field.
type byField [3]float32

var weights = byField{Name: 2, Body: 1, Detail: 0.5}

// A Lexicon says which documents have each stem. Documents are only ever added.
type Lexicon struct {
	everyWord bool              // or else those like "the" do not count
	lengths   []byField         // by number
	stems     map[string]string // by word, as stemming is most of the cost
	postings  map[string][]posting
	families  map[string][]string // the stems, by their first few letters
}

type posting struct {
	document int32
	counts   byField
}

// NewLexicon returns an empty one.
func NewLexicon() *Lexicon {
	return &Lexicon{stems: map[string]string{}, postings: map[string][]posting{}, families: map[string][]string{}}
}

// Add returns the number of a new document, counting from zero.
func (l *Lexicon) Add(texts iter.Seq2[string, Field]) int32 {
	number, lengths := int32(len(l.lengths)), byField{}
	for text, in := range texts {
		for word := range Words(text) {
			if l.post(word, number, in) {
				lengths[in]++
			}
		}
		for word := range mixedCase(text) {
			l.post(word, number, in)
		}
	}
	l.lengths = append(l.lengths, lengths)
	return number
}

// post reports whether the word counts.
func (l *Lexicon) post(word string, document int32, in Field) bool {
	stem, known := l.stems[word]
	if !known {
		stem = l.stem(word)
		l.stems[word] = stem
	}
	if stem == "" {
		return false
	}
	list := l.postings[stem]
	if list == nil && len(stem) >= familyLength {
		l.families[stem[:familyLength]] = append(l.families[stem[:familyLength]], stem)
	}
	if list == nil || list[len(list)-1].document != document {
		list = append(list, posting{document: document})
		l.postings[stem] = list
	}
	list[len(list)-1].counts[in]++
	return true
}

const familyLength = 4

// relatives returns the stems that begin with stem, or that it begins with. So "repo" finds "repository", and "historic" "history".
func (l *Lexicon) relatives(stem string) (found []string) {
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
