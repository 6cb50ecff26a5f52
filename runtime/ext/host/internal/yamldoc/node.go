package yamldoc

import (
	"encoding/json"
	"strconv"
)

// A Kind is the JSON type of a node.
type Kind int

// The kinds of node.
const (
	Null Kind = iota
	Bool
	Number
	String
	List
	Map
)

// A Node is a value with its position. Aliases, merge keys and variables have been replaced.
// Its methods take nil for a value that is absent.
type Node struct {
	Kind         Kind
	Line, Column int
	// Text is a scalar as it was written, without quotes.
	Text   string
	Items  []*Node
	Fields []Field

	literal  string // the JSON of a Bool or a Number
	template string // Text before its variables were replaced, if it had any
	broken   bool   // has been reported, so what follows from it need not be
	size     int    // of the tree, with every alias written out
}

// A Field is one entry of a mapping.
type Field struct{ Key, Value *Node }

// Get returns the value under key, or nil.
func (n *Node) Get(key string) *Node { return n.field(key).Value }

// Key returns the key itself, or nil.
func (n *Node) Key(key string) *Node { return n.field(key).Key }

func (n *Node) field(key string) Field {
	if n != nil {
		for _, f := range n.Fields {
			if f.Key.Text == key {
				return f
			}
		}
	}
	return Field{}
}

// List returns the items of a list, and none for anything else.
func (n *Node) List() []*Node {
	if n == nil {
		return nil
	}
	return n.Items
}

// String returns the text of a scalar, and "" for anything else.
func (n *Node) String() string {
	if n == nil || n.Kind == Null || n.broken {
		return ""
	}
	return n.Text
}

// JSON returns the value as JSON, with its keys in order.
//
// The schema may be nil. It settles what YAML leaves open: 8080 is text where a string is wanted,
// and a variable is a number or a boolean where one of those is. A known key whose value is empty
// once its variables are replaced is left out.
func (n *Node) JSON(schema json.RawMessage) json.RawMessage {
	var s shape
	_ = json.Unmarshal(schema, &s) // a part that has another form settles nothing
	return n.appendJSON(nil, &s)
}

// A shape is as much of a JSON Schema as says what type a value has.
type shape struct {
	Type       string
	Properties map[string]*shape
	Items      *shape
	Others     *shape `json:"additionalProperties"`
}

func (n *Node) appendJSON(out []byte, s *shape) []byte {
	if s == nil {
		s = &shape{}
	}
	switch {
	case n == nil || n.Kind == Null:
		return append(out, "null"...)
	case n.Kind == Map:
		return n.appendObject(out, s)
	case n.Kind == List:
		out = append(out, '[')
		for i, item := range n.Items {
			if i > 0 {
				out = append(out, ',')
			}
			out = item.appendJSON(out, s.Items)
		}
		return append(out, ']')
	case n.Kind == String && (s.Type == "array" || s.Type == "object"):
		return append(out, `"text"`...) // a decoder would unwrap JSON in it, as it does for a model
	case n.Kind != String && s.Type != "string":
		return append(out, n.literal...)
	case n.template != "" && s.Type == "boolean":
		if on, err := strconv.ParseBool(n.Text); err == nil {
			return strconv.AppendBool(out, on)
		}
	case n.template != "" && (s.Type == "integer" || s.Type == "number") && jsonNumber.MatchString(n.Text):
		return append(out, n.Text...)
	}
	return appendString(out, n.Text)
}

func (n *Node) appendObject(out []byte, s *shape) []byte {
	out = append(out, '{')
	first := len(out)
	for _, f := range n.Fields {
		property, known := s.Properties[f.Key.Text]
		if !known {
			property = s.Others
		} else if f.Value.template != "" && f.Value.Text == "" {
			continue
		}
		if len(out) > first {
			out = append(out, ',')
		}
		out = f.Value.appendJSON(append(appendString(out, f.Key.Text), ':'), property)
	}
	return append(out, '}')
}

func appendString(out []byte, text string) []byte {
	quoted, _ := json.Marshal(text) // a string always can be
	return append(out, quoted...)
}
