package runtime

// EstimateTokens returns about how many tokens a model makes of text, and errs on the high side for prose.
// It goes by length alone, so it costs nothing: it is for budgets, and not for bills.
func EstimateTokens[T ~string | ~[]byte](text T) int {
	// Prose has about four bytes to a token, and JSON, code and most other scripts about three.
	return (len(text) + 2) / 3
}

// Tokens estimates what the tool's definition adds to each request to a model, as [EstimateTokens] does.
func (t *Tool) Tokens() int {
	const framing = 10 // the keys and punctuation around a definition
	tokens := framing + EstimateTokens(t.Name) + EstimateTokens(t.Description) + EstimateTokens(t.InputSchema)
	for _, example := range t.Examples {
		tokens += EstimateTokens(example)
	}
	return tokens
}
