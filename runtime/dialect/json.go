package dialect

import (
	"github.com/toolgen-dev/toolgen/runtime/internal/jsontree"
	"github.com/toolgen-dev/toolgen/runtime/internal/scan"
)

type value = jsontree.Value

func object() *value { return &value{Kind: jsontree.Object} }

func array(items ...*value) *value { return &value{Kind: jsontree.Array, Items: items} }

func text(s string) *value { return &value{Kind: jsontree.String, Text: s} }

// literal returns a value that is written as the given JSON.
func literal(json string) *value { return &value{Text: json} }

func put(object *value, key string, v *value) *value {
	object.Members = append(object.Members, jsontree.Member{Key: key, Value: v})
	return object
}

func is(v *value, kind jsontree.Kind) bool { return v != nil && v.Kind == kind }

func stringIn(v *value) string {
	if is(v, jsontree.String) {
		return v.Text
	}
	return ""
}

// integerIn returns the plain digits of a whole number.
func integerIn(v *value) (string, bool) {
	if !is(v, jsontree.Number) {
		return "", false
	}
	return scan.Integer(v.Text, max(len(v.Text), 20))
}

// typeOf returns the narrowest type of JSON Schema that v has.
func typeOf(v *value) string {
	if _, whole := integerIn(v); whole {
		return "integer"
	}
	return string(v.Kind)
}

func hasType(v *value, name string) bool { return string(v.Kind) == name || typeOf(v) == name }

// identity is the same for values that JSON Schema takes as equal, such as 1 and 1.0.
func identity(v *value) string {
	if digits, whole := integerIn(v); whole {
		return digits
	}
	return v.String()
}
