package shape

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

const maxMistakes = 20

// A Schema validates values. Nil takes any.
type Schema struct{ compiled *jsonschema.Schema }

// Compile returns nil for no schema. References to other documents are refused.
func Compile(schema json.RawMessage) (*Schema, error) {
	if schema == nil {
		return nil, nil
	}
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(schema))
	if err != nil {
		return nil, fmt.Errorf("the schema is not JSON: %w", err)
	}
	const url = "flow:///schema"
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(jsonschema.SchemeURLLoader{})
	compiler.AssertFormat()
	if err := compiler.AddResource(url, document); err != nil {
		return nil, err
	}
	compiled, err := compiler.Compile(url)
	if invalid, ok := errors.AsType[*jsonschema.SchemaValidationError](err); ok {
		err = explain(invalid.Err)
	}
	if err != nil {
		return nil, fmt.Errorf("it is no valid JSON Schema: %w", err)
	}
	return &Schema{compiled}, nil
}

// Validate returns an error of one line that lists the mistakes in data.
func (s *Schema) Validate(data []byte) error {
	if s == nil {
		return nil
	}
	value, err := jsonschema.UnmarshalJSON(bytes.NewReader(data))
	if err != nil {
		return fmt.Errorf("it is not JSON: %w", err)
	}
	if !isModest(value) {
		return errors.New("a number is too large or too long")
	}
	return explain(s.compiled.Validate(value))
}

// isModest is false for a number such as 1e999999, of which the validator would work out every digit.
func isModest(value any) bool {
	switch v := value.(type) {
	case json.Number:
		_, exponent, _ := strings.Cut(strings.ToLower(string(v)), "e")
		return len(v) <= 1000 && len(strings.TrimLeft(exponent, "+-0")) <= 3
	case []any:
		return !slices.ContainsFunc(v, func(item any) bool { return !isModest(item) })
	case map[string]any:
		for _, member := range v {
			if !isModest(member) {
				return false
			}
		}
	}
	return true
}

// Defaults returns the defaults of an object's own properties.
func (s *Schema) Defaults() map[string]any {
	defaults := map[string]any{}
	for name, property := range s.compiled.Properties {
		if property.Default != nil {
			defaults[name] = *property.Default
		}
	}
	return defaults
}

var printer = message.NewPrinter(language.English)

func explain(err error) error {
	invalid, ok := errors.AsType[*jsonschema.ValidationError](err)
	if !ok {
		return err
	}
	mistakes := slices.Compact(slices.Sorted(slices.Values(leaves(invalid))))
	return errors.New(strings.Join(mistakes[:min(len(mistakes), maxMistakes)], "; "))
}

func leaves(e *jsonschema.ValidationError) (mistakes []string) {
	for _, cause := range e.Causes {
		mistakes = append(mistakes, leaves(cause)...)
	}
	if mistakes != nil {
		return mistakes
	}
	if unknown, ok := e.ErrorKind.(*kind.AdditionalProperties); ok {
		slices.Sort(unknown.Properties) // they come in a map's order
	}
	var path string
	for _, step := range e.InstanceLocation {
		if _, err := strconv.Atoi(step); err == nil {
			path += "[" + step + "]"
		} else {
			path += "." + step
		}
	}
	text := fmt.Sprintf("%.200s: %.300s", strings.TrimPrefix(path, "."), e.ErrorKind.LocalizedString(printer))
	return []string{strings.TrimPrefix(text, ": ")}
}
