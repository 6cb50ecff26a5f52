// Package schema validates values against a JSON Schema that is known only at run time, with the verdicts and the
// messages of a generated tool. MCP import, OpenAPI import and flows use it, and [Validator] serves runtime.NewTool.
//
// A schema is read in the draft that it names, or else as 2020-12. A reference may lead to a pointer, an anchor or an
// "$id" in the same document; nothing is ever fetched. The formats date, date-time, email, hostname, ipv4, ipv6, uri and
// uuid are checked, and so is base64 content. Any other format is only a note.
//
// A number keeps every digit, up to 1,000. A longer one is refused.
package schema

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/toolgen-dev/toolgen/runtime/internal/jsontree"
)

// An Option relaxes the checks.
type Option int

const (
	// Lenient is for the schema of a server that checks values itself. What cannot be checked here passes: a reference
	// to another document, a pattern that Go's regexp cannot read, and all of a schema that is itself invalid.
	Lenient Option = iota + 1
	// NoFormats checks no format or content, as is right for the result of a call that has already run.
	NoFormats
)

// A Schema validates values. It is safe for concurrent use. Nil takes any value.
type Schema struct {
	compiled *jsonschema.Schema
	prepared *jsontree.Value // what was compiled
	source   *jsontree.Value // as it was given
	partial  bool            // a part of it is not checked
}

// Compile reads a schema. It returns nil for an empty one.
func Compile(schema json.RawMessage, opts ...Option) (*Schema, error) {
	if len(schema) == 0 {
		return nil, nil
	}
	lenient := slices.Contains(opts, Lenient)
	s, err := compile(schema, lenient, !slices.Contains(opts, NoFormats))
	if err != nil && !lenient {
		return nil, fmt.Errorf("it is no valid JSON Schema: %w", err)
	}
	return s, nil
}

// Validator returns the function that runtime.NewTool takes to check arguments. It compiles the schema on first use,
// which most of a large catalogue's tools never come to. If [Compile] would fail, every value is refused with the reason.
func Validator(schema json.RawMessage, opts ...Option) func(json.RawMessage) error {
	compiled := sync.OnceValues(func() (*Schema, error) { return Compile(schema, opts...) })
	return func(value json.RawMessage) error {
		s, err := compiled()
		if err != nil {
			return fmt.Errorf("the tool's schema cannot be used: %w", err)
		}
		return s.Validate(value)
	}
}

// Validate returns an error that lists the mistakes in value, each with its path, and never quotes a secret.
// It converts nothing; runtime.NewTool does that before it calls its validator.
func (s *Schema) Validate(value json.RawMessage) error {
	if s == nil {
		return nil
	}
	decoded, err := decode(value)
	if err != nil {
		return err
	}
	if invalid, ok := errors.AsType[*jsonschema.ValidationError](s.compiled.Validate(decoded)); ok {
		return s.explain(invalid, value)
	}
	return nil
}

func decode(data []byte) (any, error) {
	value, err := jsonschema.UnmarshalJSON(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("it is not JSON: %w", err)
	}
	if hasHugeNumber(value) {
		return nil, errors.New("a number has more than 1,000 digits")
	}
	return value, nil
}

// hasHugeNumber spares the validator, which would work out every digit of 1e999999.
func hasHugeNumber(value any) bool {
	switch v := value.(type) {
	case json.Number:
		_, exponent, _ := strings.Cut(strings.ToLower(string(v)), "e")
		return len(v) > 1000 || len(strings.TrimLeft(exponent, "+-0")) > 3
	case []any:
		return slices.ContainsFunc(v, hasHugeNumber)
	case map[string]any:
		return slices.ContainsFunc(slices.Collect(maps.Values(v)), hasHugeNumber)
	}
	return false
}
