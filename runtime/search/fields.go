package search

import (
	"iter"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/internal/jsontree"
	"github.com/toolgen-dev/toolgen/runtime/internal/rank"
)

// texts yields all that says what a tool is for.
func texts(tool *runtime.Tool) iter.Seq2[string, rank.Field] {
	return func(yield func(string, rank.Field) bool) {
		if !yield(tool.Name, rank.Name) || !yield(tool.Title, rank.Body) || !yield(tool.Description, rank.Body) {
			return
		}
		var found []string
		if schema, err := jsontree.ParseSchema(tool.InputSchema); err == nil {
			found = schemaTexts(found, schema)
		}
		for _, example := range tool.Examples {
			if value, err := jsontree.Parse(string(example)); err == nil {
				found = valueTexts(found, value)
			}
		}
		for _, text := range found {
			if !yield(text, rank.Detail) {
				return
			}
		}
	}
}

// schemaTexts appends the names, descriptions, enum values and examples of parameters, at any depth.
func schemaTexts(found []string, schema *jsontree.Value) []string {
	for _, item := range schema.Items {
		found = schemaTexts(found, item)
	}
	for _, keyword := range schema.Entries() {
		switch keyword.Key {
		case "description", "title", "enum", "const", "examples":
			found = valueTexts(found, keyword.Value)
		case "properties", "$defs", "definitions":
			for _, named := range keyword.Value.Entries() {
				found = schemaTexts(append(found, named.Key), named.Value)
			}
		default:
			found = schemaTexts(found, keyword.Value)
		}
	}
	return found
}

func valueTexts(found []string, value *jsontree.Value) []string {
	if value.Kind == jsontree.String {
		return append(found, value.Text)
	}
	for _, item := range value.Items {
		found = valueTexts(found, item)
	}
	for _, member := range value.Members {
		found = valueTexts(found, member.Value)
	}
	return found
}
