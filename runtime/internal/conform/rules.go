package conform

import (
	"cmp"
	"slices"

	"github.com/toolgen-dev/toolgen/runtime/internal/jsontree"
)

// Rules returns what a schema demands, in one spelling: without its prose, its layout and the order of its keys.
// Text that is not JSON is returned as it is.
//
// Paused batches store a digest of the result, so it must stay the same for every schema that a release has seen.
func Rules(schema []byte) []byte {
	tree, err := jsontree.ParseSchema(schema)
	if err != nil {
		return schema
	}
	dropProse(tree)
	sortKeys(tree)
	return tree.Append(nil)
}

// dropProse goes by the keywords that hold schemas, because a property or a default's key may be named "description" too.
func dropProse(schema *jsontree.Value) {
	schema.Members = slices.DeleteFunc(schema.Members, func(m jsontree.Member) bool {
		return m.Key == "description" || m.Key == "title" || m.Key == "examples" || m.Key == "$comment"
	})
	for _, m := range schema.Members {
		switch m.Key {
		case "properties", "patternProperties", "dependentSchemas", "$defs", "definitions":
			for _, named := range m.Value.Members {
				dropProse(named.Value)
			}
		case "items", "prefixItems", "additionalItems", "contains", "additionalProperties", "propertyNames",
			"anyOf", "oneOf", "allOf", "not", "if", "then", "else":
			dropProse(m.Value)
			for _, listed := range m.Value.Items {
				dropProse(listed)
			}
		case "required", "enum", "type":
			slices.SortStableFunc(m.Value.Items, func(a, b *jsontree.Value) int { return cmp.Compare(a.Text, b.Text) })
		}
	}
}

func sortKeys(v *jsontree.Value) {
	slices.SortStableFunc(v.Members, func(a, b jsontree.Member) int { return cmp.Compare(a.Key, b.Key) })
	for _, m := range v.Members {
		sortKeys(m.Value)
	}
	for _, item := range v.Items {
		sortKeys(item)
	}
}
