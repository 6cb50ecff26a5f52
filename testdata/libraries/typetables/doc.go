// Package typetables holds the samples from which docs/reference/type-tables.md is made.
//
// Its test goes through types.go, tags.go, results.go and messages.go in order. A comment that stands alone is Markdown,
// and goes on the page as it is. A tool that takes a struct or a message becomes a table, with the generated schema of
// each field. Any other tool is called, and becomes a row with what the model reads.
package typetables

//go:generate go tool toolgen
