package toolcli

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/toolgen-dev/toolgen/runtime/internal/conform"
	"github.com/toolgen-dev/toolgen/runtime/internal/jsontree"
	"github.com/toolgen-dev/toolgen/runtime/internal/scan"
)

// A shape is a part of a schema, read just far enough to turn typed text into JSON.
// It validates nothing: the tool does that, and has the better messages.
type shape struct {
	node     *jsontree.Value // nil for a schema that says nothing
	inSecret bool            // it is a part of a secret value
}

type property struct {
	shape
	name     string
	required bool
}

func parseShape(schema json.RawMessage) shape {
	root, err := jsontree.ParseSchema(schema)
	if err != nil {
		return shape{}
	}
	return shape{node: root}
}

// choices returns the schemas that s refers to or is made of, after its own.
func (s shape) choices() []*jsontree.Value {
	found := []*jsontree.Value{s.node}
	for i := 0; i < len(found); i++ {
		node := found[i]
		next := slices.Concat(node.Get("anyOf").List(), node.Get("oneOf").List(), node.Get("allOf").List())
		if target := node.Ref(); target != nil {
			next = append(next, target)
		}
		for _, choice := range next {
			if !slices.Contains(found, choice) {
				found = append(found, choice)
			}
		}
	}
	return found
}

// keyword returns the value of the first choice that has the key.
func (s shape) keyword(key string) *jsontree.Value {
	for _, choice := range s.choices() {
		if value := choice.Get(key); value != nil {
			return value
		}
	}
	return nil
}

func (s shape) is(kind string) bool {
	return slices.ContainsFunc(s.choices(), func(choice *jsontree.Value) bool { return choice.Get("type").Has(kind) })
}

func (s shape) isSecret() bool {
	return s.inSecret || s.keyword("writeOnly").Is("true") || s.keyword("format").Is("password")
}

// holdsSecret is isSecret for the value and for every part of it.
func (s shape) holdsSecret() bool { return s.inSecret || conform.ReachesSecret(s.node) }

func (s shape) part(node *jsontree.Value) shape { return shape{node, s.isSecret()} }

func (s shape) items() shape { return s.part(s.keyword("items")) }

func (s shape) others() shape { return s.part(s.keyword("additionalProperties")) }

func (s shape) properties() []property {
	var found []property
	for _, choice := range s.choices() {
		for _, m := range choice.Get("properties").Entries() {
			found = append(found, property{s.part(m.Value), m.Key, choice.Get("required").Has(m.Key)})
		}
	}
	return found
}

// member returns the shape of an object's value, and whether the schema names its key.
func (s shape) member(key string) (shape, bool) {
	for _, p := range s.properties() {
		if p.name == key {
			return p.shape, true
		}
	}
	return s.others(), false
}

// read returns the value that text stands for. Where a string is wanted, that is the text itself,
// however much it looks like JSON. Where a list is wanted, a single item makes one.
func (s shape) read(text string) *jsontree.Value {
	if !s.is("array") || s.is("string") {
		return s.readOne(text)
	}
	if list, err := jsontree.Parse(text); err == nil && list.Kind == jsontree.Array {
		return list
	}
	if strings.HasPrefix(text, `["`) { // a mistyped list must not pass for one odd item
		return literal(text)
	}
	return &jsontree.Value{Kind: jsontree.Array, Items: []*jsontree.Value{s.items().readOne(text)}}
}

func (s shape) readOne(text string) *jsontree.Value {
	if s.is("string") || scan.Valid(text, 0) != nil {
		return literal(text)
	}
	value, _ := jsontree.Parse(text) // it is valid
	return value
}

func literal(text string) *jsontree.Value { return &jsontree.Value{Kind: jsontree.String, Text: text} }

func (s shape) description() string {
	if text := s.keyword("description"); text != nil {
		return text.Text
	}
	return ""
}
