package recall

import (
	"iter"
	"strings"
	"sync"
	"unicode"
)

// terms yields the stems of a text's words, in lower case and without accents.
func terms(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for word := range strings.FieldsFuncSeq(strings.Map(fold, text), func(r rune) bool { return !unicode.In(r, unicode.L, unicode.N, unicode.M) }) {
			if !yield(stem(word)) {
				return
			}
		}
	}
}

func fold(r rune) rune {
	if r = unicode.ToLower(r); r <= unicode.MaxASCII {
		return r
	}
	if '\u0300' <= r && r <= '\u036f' { // an accent that is written after its letter
		return -1
	}
	if plain, ok := plainLetters()[r]; ok {
		return plain
	}
	return r
}

var plainLetters = sync.OnceValue(func() map[rune]rune {
	plain := map[rune]rune{}
	for letter, forms := range variants {
		for _, form := range forms {
			plain[form] = letter
		}
	}
	return plain
})

// variants are spelled out, as the standard library cannot take a letter apart from its accents.
var variants = map[rune]string{
	'a': "àáâãäåāăąǎǟǡǻȁȃȧḁạảấầẩẫậắằẳẵặ",
	'b': "ḃḅḇ",
	'c': "çćĉċčḉ",
	'd': "ďḋḍḏḑḓđ",
	'e': "èéêëēĕėęěȅȇȩḕḗḙḛḝẹẻẽếềểễệ",
	'f': "ḟ",
	'g': "ĝğġģǧǵḡ",
	'h': "ĥȟḣḥḧḩḫẖħ",
	'i': "ìíîïĩīĭįǐȉȋḭḯỉịı",
	'j': "ĵǰ",
	'k': "ķǩḱḳḵ",
	'l': "ĺļľḷḹḻḽł",
	'm': "ḿṁṃ",
	'n': "ñńņňǹṅṇṉṋ",
	'o': "òóôõöōŏőơǒǫǭȍȏȫȭȯȱṍṏṑṓọỏốồổỗộớờởỡợø",
	'p': "ṕṗ",
	'r': "ŕŗřȑȓṙṛṝṟ",
	's': "śŝşšșṡṣṥṧṩ",
	't': "ţťțṫṭṯṱẗ",
	'u': "ùúûüũūŭůűųưǔǖǘǚǜȕȗṳṵṷṹṻụủứừửữự",
	'v': "ṽṿ",
	'w': "ŵẁẃẅẇẉẘ",
	'x': "ẋẍ",
	'y': "ýÿŷȳẏẙỳỵỷỹ",
	'z': "źżžẑẓẕ",
	'σ': "ς",
}
