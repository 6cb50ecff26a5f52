package shape

import (
	"cmp"
	"fmt"
	"slices"
)

// KeepRules changes a decoded schema in place, so that schemas which differ only in prose or order become equal.
// Stored runs have a digest of the result, so it must stay the same for every schema that a release has seen.
func KeepRules(schema any) {
	for _, listed := range list(schema) {
		KeepRules(listed)
	}
	keywords, _ := schema.(map[string]any)
	for keyword, value := range keywords {
		switch keyword {
		case "description", "title", "examples", "$comment":
			delete(keywords, keyword)
		case "required", "enum", "type":
			slices.SortStableFunc(list(value), func(a, b any) int { return cmp.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
		case "properties", "patternProperties", "dependentSchemas", "$defs", "definitions":
			named, _ := value.(map[string]any) // its keys are names, and one may be "title"
			for _, member := range named {
				KeepRules(member)
			}
		case "items", "prefixItems", "additionalItems", "contains", "additionalProperties", "propertyNames",
			"anyOf", "oneOf", "allOf", "not", "if", "then", "else":
			KeepRules(value)
		}
	}
}
