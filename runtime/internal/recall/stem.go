package recall

import "strings"

// stem takes the English endings off a word in lower case, by the steps of Porter's algorithm.
func stem(word string) string {
	if len(word) < 3 || len(word) > 64 {
		return word
	}
	word = withoutTense(replaceEnding(word, plurals, -1))
	if rest, ok := strings.CutSuffix(word, "y"); ok && hasVowel(rest) {
		word = rest + "i"
	}
	word = replaceEnding(replaceEnding(word, doubleSuffixes, 0), lightSuffixes, 0)
	if !strings.HasSuffix(word, "ion") || strings.HasSuffix(word, "sion") || strings.HasSuffix(word, "tion") {
		word = replaceEnding(word, suffixes, 1)
	}
	if rest, ok := strings.CutSuffix(word, "e"); ok && (measure(rest) > 1 || measure(rest) == 1 && !endsShort(rest)) {
		word = rest
	}
	if strings.HasSuffix(word, "ll") && measure(word) > 1 {
		word = word[:len(word)-1]
	}
	return word
}

type ending struct{ from, to string }

// In each list, an ending comes before any that it ends with.
var (
	plurals        = []ending{{"sses", "ss"}, {"ies", "i"}, {"ss", "ss"}, {"s", ""}}
	doubleSuffixes = []ending{
		{"ational", "ate"}, {"tional", "tion"}, {"enci", "ence"}, {"anci", "ance"}, {"izer", "ize"}, {"logi", "log"}, {"bli", "ble"},
		{"alli", "al"}, {"entli", "ent"}, {"eli", "e"}, {"ousli", "ous"}, {"ization", "ize"}, {"ation", "ate"}, {"ator", "ate"},
		{"alism", "al"}, {"iveness", "ive"}, {"fulness", "ful"}, {"ousness", "ous"}, {"aliti", "al"}, {"iviti", "ive"}, {"biliti", "ble"},
	}
	lightSuffixes = []ending{{"icate", "ic"}, {"ative", ""}, {"alize", "al"}, {"iciti", "ic"}, {"ical", "ic"}, {"ful", ""}, {"ness", ""}}
	suffixes      = []ending{
		{"al", ""}, {"ance", ""}, {"ence", ""}, {"er", ""}, {"ic", ""}, {"able", ""}, {"ible", ""}, {"ant", ""}, {"ement", ""}, {"ment", ""},
		{"ent", ""}, {"ion", ""}, {"ou", ""}, {"ism", ""}, {"ate", ""}, {"iti", ""}, {"ous", ""}, {"ive", ""}, {"ize", ""},
	}
)

// replaceEnding replaces the first of endings that word has, if the measure of the rest is above least.
func replaceEnding(word string, endings []ending, least int) string {
	for _, e := range endings {
		if rest, ok := strings.CutSuffix(word, e.from); ok && rest != "" {
			if measure(rest) > least {
				return rest + e.to
			}
			break
		}
	}
	return word
}

// withoutTense takes off -ed and -ing, and undoes what they did to the spelling: hopping is hop, and hoping is hope.
func withoutTense(word string) string {
	if strings.HasSuffix(word, "eed") {
		return replaceEnding(word, []ending{{"eed", "ee"}}, 0)
	}
	rest, ok := strings.CutSuffix(word, "ed")
	if !ok {
		rest, ok = strings.CutSuffix(word, "ing")
	}
	switch last := len(rest) - 1; {
	case !ok || !hasVowel(rest):
		return word
	case strings.HasSuffix(rest, "at"), strings.HasSuffix(rest, "bl"), strings.HasSuffix(rest, "iz"), measure(rest) == 1 && endsShort(rest):
		return rest + "e"
	case last > 0 && rest[last] == rest[last-1] && !strings.Contains("aeioulsz", rest[last:]):
		return rest[:last]
	}
	return rest
}

func isVowel(word string, i int) bool {
	return strings.IndexByte("aeiou", word[i]) >= 0 || word[i] == 'y' && i > 0 && !isVowel(word, i-1)
}

func hasVowel(word string) bool {
	return strings.ContainsAny(word, "aeiou") || strings.LastIndexByte(word, 'y') > 0
}

// measure counts how often a consonant follows a vowel, which is about the number of syllables.
func measure(word string) (m int) {
	for i := 1; i < len(word); i++ {
		if isVowel(word, i-1) && !isVowel(word, i) {
			m++
		}
	}
	return m
}

// endsShort reports whether word ends as hop does: in a consonant, a vowel, and a consonant other than w, x or y.
func endsShort(word string) bool {
	last := len(word) - 1
	return last >= 2 && !isVowel(word, last-2) && isVowel(word, last-1) && !isVowel(word, last) && !strings.Contains("wxy", word[last:])
}
