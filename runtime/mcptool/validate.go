package mcptool

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
)

// A validator checks values against a server's schema, in the draft that the schema names or else 2020-12.
// What it cannot check is left to the server: another document, a pattern beyond RE2, or a schema that is itself wrong.
type validator struct {
	schema func() *jsonschema.Schema
}

func newValidator(schema json.RawMessage) *validator {
	return &validator{sync.OnceValue(func() *jsonschema.Schema {
		const address = "https://schema.invalid/tool.json"
		c := jsonschema.NewCompiler()
		c.DefaultDraft(jsonschema.Draft2020)
		c.UseLoader(noLoader{})
		c.UseRegexpEngine(compilePattern)
		document, err := jsonschema.UnmarshalJSON(bytes.NewReader(schema))
		if err != nil || c.AddResource(address, withoutForeignRefs(document)) != nil {
			return nil
		}
		compiled, _ := c.Compile(address)
		return compiled
	})}
}

// noLoader replaces the default, which would read any file that a server names.
type noLoader struct{}

func (noLoader) Load(string) (any, error) { return nil, errors.ErrUnsupported }

// withoutForeignRefs lets the rest of a schema be checked when a part of it is elsewhere.
func withoutForeignRefs(node any) any {
	switch node := node.(type) {
	case []any:
		for _, item := range node {
			withoutForeignRefs(item)
		}
	case map[string]any:
		if ref, ok := node["$ref"].(string); ok && !strings.HasPrefix(ref, "#") {
			delete(node, "$ref")
		}
		for _, value := range node {
			withoutForeignRefs(value)
		}
	}
	return node
}

func compilePattern(pattern string) (jsonschema.Regexp, error) {
	if compiled, err := regexp.Compile(pattern); err == nil {
		return compiled, nil
	}
	return uncheckedPattern(pattern), nil
}

// An uncheckedPattern is one such as JavaScript's lookaheads.
type uncheckedPattern string

func (uncheckedPattern) MatchString(string) bool { return true }
func (p uncheckedPattern) String() string        { return string(p) }

const maxMistakes = 20

// check returns an error that lists the mistakes in value, in a stable order.
func (v *validator) check(value json.RawMessage) error {
	schema := v.schema()
	if schema == nil {
		return nil
	}
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(value))
	if err != nil {
		return err
	}
	invalid, ok := errors.AsType[*jsonschema.ValidationError](schema.Validate(document))
	if !ok {
		return nil
	}
	found := mistakes(invalid)
	count := len(found)
	if count == 1 {
		return errors.New(found[0])
	}
	if count > maxMistakes {
		found = append(found[:maxMistakes], fmt.Sprintf("and %d more", count-maxMistakes))
	}
	return fmt.Errorf("%d mistakes:\n- %s", count, strings.Join(found, "\n- "))
}

func mistakes(e *jsonschema.ValidationError) []string {
	var found []string
	for _, cause := range e.Causes {
		found = append(found, mistakes(cause)...)
	}
	slices.Sort(found)
	found = slices.Compact(found)
	switch k := e.ErrorKind.(type) {
	case *kind.AnyOf, *kind.OneOf:
		if found != nil {
			return []string{fmt.Sprintf("%sfits none of its forms (%.500s)", pathOf(e), strings.Join(found, "; "))}
		}
	case *kind.Minimum: // the library's words read as if only the bound would do
		return []string{fmt.Sprintf("%swant at least %s, got %s", pathOf(e), decimal(k.Want), decimal(k.Got))}
	case *kind.Maximum:
		return []string{fmt.Sprintf("%swant at most %s, got %s", pathOf(e), decimal(k.Want), decimal(k.Got))}
	case *kind.AdditionalProperties:
		slices.Sort(k.Properties)
	}
	if found != nil {
		return found
	}
	return []string{fmt.Sprintf("%s%.300s", pathOf(e), e.BasicOutput().Error)}
}

func decimal(n *big.Rat) string {
	digits, _ := n.FloatPrec() // a JSON number has an exact form
	return fmt.Sprintf("%.60s", n.FloatString(digits))
}

// pathOf returns where the mistake is, as "items[3].qty: ".
func pathOf(e *jsonschema.ValidationError) string {
	var path strings.Builder
	for _, step := range e.InstanceLocation {
		if _, err := strconv.Atoi(step); err == nil {
			path.WriteString("[" + step + "]")
		} else {
			path.WriteString("." + step)
		}
	}
	if path.Len() == 0 {
		return ""
	}
	return strings.TrimPrefix(path.String(), ".") + ": "
}
