package dialect

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/toolgen-dev/toolgen/runtime/internal/jsontree"
)

// Many servers of OpenAI's API run llama.cpp, which builds one grammar from all the schemas of a request, and refuses
// the request if it cannot. A form with grammar set keeps to what it takes. Its rules are in
// common/json-schema-to-grammar.cpp and src/llama-grammar.cpp.

// maxRules is the bound on the rules that one repetition may expand to.
const maxRules = 2000

// grammarNames renames a property that would be read as a reference.
var grammarNames = nameRule{reserved: "$ref", max: math.MaxInt}

// forGrammar returns a keyword of schema as llama.cpp takes it, or false if it has no such form.
func forGrammar(schema *value, m jsontree.Member) (_ jsontree.Member, ok bool) {
	switch m.Key {
	case "pattern":
		pattern, ok := grammarPattern(m.Value.Text)
		return jsontree.Member{Key: m.Key, Value: text(pattern)}, ok
	case "minLength", "maxLength":
		return m, fitsRange(schema, m, 0, maxRules)
	case "minItems", "maxItems":
		const rulesPerItem = 4
		return m, fitsRange(schema, m, 0, maxRules/rulesPerItem)
	case "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum":
		// It reads those of an integer as int64, whose ends stand for no bound.
		const end = 9.2e18
		return m, !schema.Get("type").Is("integer") || fitsRange(schema, m, -end, end)
	}
	return m, !hasKey(m.Value, "$ref") // it follows one even in a default
}

// fitsRange reports whether a bound is from least up to limit, and leaves room for a value beside the bounds that
// schema has already. A range with no room ends the server's process.
func fitsRange(schema *value, bound jsontree.Member, least, limit float64) bool {
	low, high := math.Inf(-1), math.Inf(1)
	for _, m := range append(slices.Clip(schema.Members), bound) {
		n, _ := strconv.ParseFloat(m.Value.Text, 64)
		switch n = math.Trunc(n); m.Key {
		case "minimum", "minLength", "minItems":
			low = max(low, n)
		case "maximum", "maxLength", "maxItems":
			high = min(high, n)
		case "exclusiveMinimum":
			low = max(low, n+1)
		case "exclusiveMaximum":
			high = min(high, n-1)
		}
	}
	n, err := strconv.ParseFloat(bound.Value.Text, 64)
	return err == nil && least <= n && n < limit && low <= high
}

func hasKey(v *value, key string) bool {
	return v.Get(key) != nil || slices.ContainsFunc(v.Items, func(item *value) bool { return hasKey(item, key) }) ||
		slices.ContainsFunc(v.Members, func(m jsontree.Member) bool { return hasKey(m.Value, key) })
}

// hasAwkwardKey reports whether llama.cpp cannot write the rule for any key but p's. It puts each byte in a class, unescaped.
func hasAwkwardKey(p property) bool {
	return strings.ContainsFunc(p.key, func(r rune) bool { return r < ' ' || r > '~' || strings.ContainsRune(`\]^`, r) })
}

// anyValue describes a value of which nothing else is said, as llama.cpp takes the empty schema for an object.
const anyValue = "Any JSON value."

// definitionNames holds the names under $defs in the schemas of one request.
// llama.cpp keeps one table of them, and would hold a tool to an earlier tool's definition of the same name.
type definitionNames map[string]bool

// claim returns l, or a copy of it with other names for the definitions whose own are taken.
func (taken definitionNames) claim(l *lowered) *lowered {
	const prefix = "#/$defs/"
	if !l.form.grammar || !strings.Contains(l.json, prefix) {
		return l
	}
	document, err := jsontree.ParseSchema([]byte(l.json))
	if err != nil {
		return l
	}
	references := map[string]string{}
	definitions := document.Get("$defs").Entries()
	for i, definition := range definitions {
		name := definition.Key
		for taken[name] {
			name = fmt.Sprint(name, "_", len(taken))
		}
		taken[name], definitions[i].Key, references[prefix+definition.Key] = true, name, prefix+name
	}
	for _, schema := range document.Schemas() {
		if reference := schema.Get("$ref"); references[stringIn(reference)] != "" {
			reference.Text = references[reference.Text]
		}
	}
	renamed := *l
	renamed.json = document.String()
	return &renamed
}
