package conform

import (
	"slices"

	"github.com/toolgen-dev/toolgen/runtime/internal/jsontree"
	"github.com/toolgen-dev/toolgen/runtime/internal/scan"
)

// follow returns the schema that a reference, or an allOf of one, stands for.
func (w *walker) follow(schema *jsontree.Value) *jsontree.Value {
	const maxHops = 32 // ends a ring of references
	for range maxHops {
		if ref := schema.Get("$ref"); ref != nil && w.pointersOnly != nil {
			schema = w.pointersOnly.Pointer(w.root, ref.Text)
		} else if ref != nil {
			schema = schema.Ref()
		} else if all := schema.Get("allOf").List(); len(all) == 1 && schema.Get("properties") == nil {
			schema = all[0]
		} else {
			return schema
		}
	}
	return nil
}

// choices appends the alternatives that schema offers, or schema itself if it is no union.
func (w *walker) choices(found []*jsontree.Value, schema *jsontree.Value, visited []*jsontree.Value) ([]*jsontree.Value, []*jsontree.Value) {
	schema = w.follow(schema)
	branches := schema.Get("anyOf").List()
	if branches == nil {
		branches = schema.Get("oneOf").List()
	}
	if branches == nil || schema.Get("properties") != nil {
		return append(found, schema), visited
	}
	if slices.Contains(visited, schema) {
		return found, visited
	}
	visited = append(visited, schema)
	for _, branch := range branches {
		found, visited = w.choices(found, branch, visited)
	}
	return found, visited
}

func isOfKind(schema *jsontree.Value, kind jsontree.Kind) bool {
	types := schema.Get("type")
	return types.Has(string(kind)) || kind == jsontree.Number && types.Has("integer")
}

func takes(schema *jsontree.Value, kind jsontree.Kind) bool {
	return schema.Get("type") == nil || isOfKind(schema, kind)
}

// admits reports whether schema may take a value of the kind.
func (w *walker) admits(schema *jsontree.Value, kind jsontree.Kind) bool {
	choices, _ := w.choices(w.room[:0], schema, nil)
	return slices.ContainsFunc(choices, func(choice *jsontree.Value) bool { return takes(choice, kind) })
}

// names reports whether schema asks for the kind in so many words.
func (w *walker) names(schema *jsontree.Value, kind jsontree.Kind) bool {
	choices, _ := w.choices(w.room[:0], schema, nil)
	return slices.ContainsFunc(choices, func(choice *jsontree.Value) bool {
		return isOfKind(choice, kind) || kind == jsontree.Null && choice.Get("type") == nil && listsNull(choice)
	})
}

// listsNull reports whether null is a schema's const, or in its enum.
func listsNull(schema *jsontree.Value) bool {
	isNull := func(v *jsontree.Value) bool { return v != nil && v.Kind == jsontree.Null }
	enum := schema.Get("enum")
	return isNull(schema.Get("const")) || enum != nil && slices.ContainsFunc(enum.Items, isNull)
}

// narrow returns the one alternative of schema that the next value can belong to, or nil.
func (w *walker) narrow(schema *jsontree.Value, kind jsontree.Kind, in *scan.Scanner) *jsontree.Value {
	choices, _ := w.choices(w.room[:0], schema, nil)
	choices = slices.DeleteFunc(choices, func(choice *jsontree.Value) bool { return !takes(choice, kind) })
	if len(choices) > 1 && kind == jsontree.Object {
		tags := stringMembers(in.Lookahead())
		choices = slices.DeleteFunc(choices, func(choice *jsontree.Value) bool { return !hasTags(choice, tags) })
	}
	if len(choices) != 1 {
		return nil
	}
	return choices[0]
}

func stringMembers(in scan.Scanner) map[string]string {
	members := map[string]string{}
	in.Open()
	for first := true; in.More('}', first); first = false {
		if key := in.Key(); in.Peek() == '"' {
			members[key] = in.ReadString()
		} else {
			in.Skip()
		}
	}
	return members
}

// hasTags reports whether the given strings match each property of object that is fixed to certain values.
func hasTags(object *jsontree.Value, given map[string]string) bool {
	for _, property := range object.Get("properties").Entries() {
		fixed := property.Value.Get("const")
		if fixed == nil {
			fixed = property.Value.Get("enum")
		}
		if text, ok := given[property.Key]; ok && fixed != nil && !fixed.Has(text) {
			return false
		}
	}
	return true
}
