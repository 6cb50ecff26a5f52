package bridge

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// maxRepeated bounds the bytes that a schema gains by writing definitions out more than once.
const maxRepeated = 32 << 10

// WrittenOut returns the tool's schema with no references. Where a type contains itself,
// or the schema has grown too large, a description names the place where that type is written out.
func (t Tool) WrittenOut() (map[string]any, error) {
	var (
		root     map[string]any
		document struct {
			Defs map[string]json.RawMessage `json:"$defs"`
		}
	)
	if err := cmp.Or(json.Unmarshal(t.Schema, &root), json.Unmarshal(t.Schema, &document)); err != nil {
		return nil, fmt.Errorf("the schema of %s: %w", t.Name, err)
	}
	delete(root, "$defs")
	w := writer{defs: document.Defs, places: map[string]string{}, open: map[string]bool{}, room: maxRepeated}
	if w.walk(root, ""); w.err != nil {
		return nil, fmt.Errorf("the schema of %s: %w", t.Name, w.err)
	}
	return root, nil
}

// A writer replaces the references in a schema from package dialect, which has them only in the places that walk visits.
type writer struct {
	defs   map[string]json.RawMessage
	places map[string]string // where each definition was first written out
	open   map[string]bool   // the definitions around the present place
	room   int
	err    error
}

func (w *writer) walk(value any, place string) {
	schema, _ := value.(map[string]any)
	if schema == nil {
		return
	}
	if ref, ok := schema["$ref"].(string); ok {
		delete(schema, "$ref")
		w.replace(schema, strings.TrimPrefix(ref, "#/$defs/"), place)
		return
	}
	properties, _ := schema["properties"].(map[string]any)
	for _, key := range slices.Sorted(maps.Keys(properties)) {
		w.walk(properties[key], strings.TrimPrefix(place+"."+key, "."))
	}
	w.walk(schema["items"], place+"[]")
	w.walk(schema["additionalProperties"], strings.TrimPrefix(place+".*", "."))
	branches, _ := schema["anyOf"].([]any)
	for _, branch := range branches {
		w.walk(branch, place)
	}
}

// replace puts the named definition into schema. What schema itself says, such as its description, stays.
func (w *writer) replace(schema map[string]any, name, place string) {
	var def map[string]any
	if err := json.Unmarshal(w.defs[name], &def); err != nil {
		w.err = err
		return
	}
	first, written := w.places[name]
	if written && (w.open[name] || w.room < len(w.defs[name])) {
		description, _ := schema["description"].(string)
		schema["description"] = strings.TrimSpace(description + "\nHas the same form as " + first + ".")
		if kind, ok := def["type"]; ok {
			schema["type"] = kind
		}
		if def["type"] == "array" { // providers refuse an array without items
			schema["items"] = map[string]any{}
		}
		return
	}
	if written {
		w.room -= len(w.defs[name])
	} else {
		w.places[name] = place
	}
	w.open[name] = true
	w.walk(def, place)
	w.open[name] = false
	maps.Copy(def, schema)
	maps.Copy(schema, def)
}
