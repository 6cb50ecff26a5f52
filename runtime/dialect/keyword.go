package dialect

import (
	"fmt"
	"slices"
	"strings"

	"github.com/toolgen-dev/toolgen/runtime/internal/jsontree"
)

// A keyword is one that stands alone, so that it can be kept or put into words.
type keyword struct {
	on    string // the type that it speaks of; "number" includes integers, and "" is all
	holds string // the type of its value
	words string
}

var keywords = map[string]keyword{
	"minimum":          {"number", "number", "At least %s."},
	"maximum":          {"number", "number", "At most %s."},
	"exclusiveMinimum": {"number", "number", "More than %s."},
	"exclusiveMaximum": {"number", "number", "Less than %s."},
	"multipleOf":       {"number", "number", "A multiple of %s."},
	"minLength":        {"string", "integer", "Length in characters: at least %s."},
	"maxLength":        {"string", "integer", "Length in characters: at most %s."},
	"pattern":          {"string", "string", "Must match the pattern %s"},
	"contentEncoding":  {"string", "string", "Encoding: %s."},
	"contentMediaType": {"string", "string", "Media type: %s."},
	"format":           {"", "string", "Format: %s."},
	"minItems":         {"array", "integer", "Number of items: at least %s."},
	"maxItems":         {"array", "integer", "Number of items: at most %s."},
	"uniqueItems":      {"array", "boolean", "The items must be unique."},
	"minProperties":    {"object", "integer", "Number of keys: at least %s."},
	"maxProperties":    {"object", "integer", "Number of keys: at most %s."},
	"propertyNames":    {"object", "object", "Each key must fit %s."},
}

var (
	structural = strings.Fields("type enum const properties required additionalProperties unevaluatedProperties items prefixItems")
	// conditional keywords are only ever quoted. No provider enforces them, and they may hold references and names.
	conditional = strings.Fields(`not if then else dependencies dependentRequired dependentSchemas patternProperties
		contains minContains maxContains unevaluatedItems`)
)

const exactlyOne = "Must fit exactly one of the alternatives."

func constrains(m jsontree.Member) bool {
	_, alone := keywords[m.Key]
	return alone || slices.Contains(structural, m.Key) || slices.Contains(conditional, m.Key)
}

func annotates(m jsontree.Member) bool {
	switch m.Key {
	case "title":
		return m.Value.Kind == jsontree.String
	case "default":
		return m.Value.Kind != jsontree.Null
	case "examples":
		return len(m.Value.Items) > 0
	case "deprecated":
		return m.Value.Kind == jsontree.Boolean && m.Value.Is("true")
	}
	return false
}

// inWords returns the sentence that stands in for a keyword.
func inWords(m jsontree.Member) string {
	switch m.Key {
	case "default":
		return fmt.Sprintf("Default: %s.", m.Value)
	case "examples":
		return fmt.Sprintf("Examples: %s.", list(m.Value.Items))
	case "enum":
		return fmt.Sprintf("One of: %s.", list(m.Value.Items))
	case "deprecated":
		return "Deprecated."
	}
	content := m.Value.String()
	if m.Value.Kind == jsontree.String {
		content = m.Value.Text
	}
	return strings.Replace(keywords[m.Key].words, "%s", content, 1)
}

func list(values []*value) string {
	texts := make([]string, len(values))
	for i, v := range values {
		texts[i] = v.String()
	}
	return strings.Join(texts, ", ")
}

// ruleOf returns one of a schema's keywords in its present-day form, if it says anything of values of the kind.
func ruleOf(schema *value, m jsontree.Member, kind string) (jsontree.Member, bool) {
	k, known := keywords[m.Key]
	if !known || !hasType(m.Value, k.holds) || m.Key == "uniqueItems" && m.Value.Is("false") {
		return m, false
	}
	if m.Key == "format" {
		k.on = "string"
		if slices.Contains([]string{"int32", "int64", "float", "double"}, m.Value.Text) {
			k.on = "number"
		}
	}
	if k.holds == "integer" {
		digits, _ := integerIn(m.Value)
		m.Value = &value{Kind: jsontree.Number, Text: digits}
	}
	// Draft 4 and OpenAPI 3.0 make a bound exclusive with a flag beside it.
	if m.Key == "minimum" || m.Key == "maximum" {
		if exclusive := "exclusiveM" + m.Key[1:]; schema.Get(exclusive).Is("true") {
			m.Key = exclusive
		}
	}
	return m, kind == "" || k.on == kind || k.on == "number" && kind == "integer"
}
