package runtime

// EstimateTokens returns about how many tokens a model makes of text, and errs on the high side for prose.
// It goes by length alone, so a budget in tokens is also one in bytes, to which text can be cut.
func EstimateTokens[T ~string | ~[]byte](text T) int {
	// Prose has about four bytes to a token, and JSON, code and most other scripts about three.
	return (len(text) + 2) / 3
}

// Tokens estimates what the tool's definition adds to each request to a model: its name, description, input schema
// and examples, as JSON. In English, that is mostly within a tenth of what the tokenizer o200k_base counts.
func (t *Tool) Tokens() int {
	const framing = 8 // the keys and punctuation around a definition
	tokens := framing + tokensByPiece(t.Name) + tokensByPiece(t.Description) + tokensByPiece(t.InputSchema)
	for _, example := range t.Examples {
		tokens += tokensByPiece(example)
	}
	return tokens
}

// tokensByPiece needs no tokenizer's tables. The module in testdata/tokens measures its error.
func tokensByPiece[T ~string | ~[]byte](text T) int {
	// A tokenizer first splits text into words, numbers, punctuation and space. Most of those pieces are one token.
	twelfths := 0
	for i := 0; i < len(text); {
		class, start := byteClasses[text[i]], i
		for i < len(text) && byteClasses[text[i]] == class {
			i++
		}
		capitals := 0
		if class == upperByte {
			capitals = i - start
			for i < len(text) && byteClasses[text[i]] == lowerByte {
				i++
			}
		}
		next := spaceByte
		if i < len(text) {
			next = byteClasses[text[i]]
		}
		twelfths += pieceCost(class, next, i-start, capitals)
	}
	return (twelfths + 11) / 12
}

// pieceCost returns twelfths of a token for a piece of n bytes.
func pieceCost(class, next byteClass, n, capitals int) int {
	switch class {
	case lowerByte, upperByte:
		if capitals > 1 && capitals < n { // seldom a word: base64, or a key
			return 8 * n
		}
		return 12 + 2*max(0, n-10) + 3*max(0, capitals-3)
	case digitByte:
		return 12 * ((n + 2) / 3)
	case spaceByte:
		if n == 1 && next != digitByte { // it is part of the next piece
			return 0
		}
		return 12 + n/4
	case markByte:
		if n == 1 && (next == lowerByte || next == upperByte) { // it often is
			return 4
		}
		return 12 + 4*max(0, n-3)
	}
	return 3 * n // outside ASCII
}

type byteClass uint8

const (
	markByte byteClass = iota
	lowerByte
	upperByte
	digitByte
	spaceByte
	wideByte
)

var byteClasses = func() (classes [256]byteClass) {
	for c := range classes {
		switch {
		case 'a' <= c && c <= 'z':
			classes[c] = lowerByte
		case 'A' <= c && c <= 'Z':
			classes[c] = upperByte
		case '0' <= c && c <= '9':
			classes[c] = digitByte
		case c <= ' ':
			classes[c] = spaceByte
		case c >= 0x80:
			classes[c] = wideByte
		}
	}
	return classes
}()
