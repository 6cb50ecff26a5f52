package mcptool

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/toolgen-dev/toolgen/runtime/internal/conform"
	"github.com/toolgen-dev/toolgen/runtime/internal/jsontree"
)

// A form is a request's input as a client can show it: a flat object of scalars, with few keywords and no secrets.
// It checks less than the tool does, so an answer may still be refused.
type form []field

type field struct {
	name     string
	required bool
	asJSON   bool // the user types JSON text, as the value is no scalar or is one of a list of numbers
	schema   *jsontree.Value
}

// formKeywords are those that a form may have, by type.
var formKeywords = map[string][]string{
	"string":  {"enum", "enumNames", "minLength", "maxLength", "default"},
	"integer": {"minimum", "maximum", "default"},
	"number":  {"minimum", "maximum", "default"},
	"boolean": {"default"},
}

var formFormats = []string{"email", "uri", "date", "date-time"}

func newForm(inputSchema json.RawMessage) (form, error) {
	var f form
	root := parse(inputSchema)
	for _, p := range root.Get("properties").Entries() {
		required := root.Get("required").Has(p.Key)
		if !conform.ReachesSecret(p.Value) {
			f = append(f, newField(p.Key, p.Value, required))
		} else if required {
			return nil, fmt.Errorf("it needs the secret %q from the user, and MCP does not let a form ask for one", p.Key)
		}
	}
	return f, nil
}

func newField(name string, property *jsontree.Value, required bool) field {
	kind := textOf(property.Get("type"))
	f := field{name: name, required: required, asJSON: formKeywords[kind] == nil || kind != "string" && property.Get("enum") != nil}
	about := textOf(property.Get("description"))
	if choice := choiceField(kind, property); choice != nil {
		f.schema, f.asJSON = choice, false
	} else if f.asJSON {
		f.schema = jsonField(property)
		if property.Get("enum") == nil {
			about = strings.TrimSpace(about + " Write it as JSON" + keysOf(property) + ".")
		}
	} else {
		f.schema = scalarField(kind, property)
	}
	if title := property.Get("title"); title != nil {
		f.schema.Members = append(f.schema.Members, member("title", title))
	}
	if about != "" {
		f.schema.Members = append(f.schema.Members, member("description", text(about)))
	}
	return f
}

// choiceField returns the field for a choice among titled strings, or for several of some strings. For any other value it returns nil.
func choiceField(kind string, property *jsontree.Value) *jsontree.Value {
	schema, items := scalarField(kind, property), property.Get("items")
	switch {
	case kind == "string" && areTitled(property.Get("oneOf")):
		schema.Members = append(schema.Members, member("oneOf", property.Get("oneOf")))
		return schema
	case kind != "array":
		return nil
	case items.Get("type").Is("string") && items.Get("enum") != nil:
		items = object(member("type", text("string")), member("enum", items.Get("enum")))
	case areTitled(items.Get("anyOf")):
		items = object(member("anyOf", items.Get("anyOf")))
	default:
		return nil
	}
	schema.Members = append(schema.Members, member("items", items))
	for _, key := range []string{"minItems", "maxItems", "default"} {
		if value := property.Get(key); value != nil {
			schema.Members = append(schema.Members, member(key, value))
		}
	}
	return schema
}

func areTitled(options *jsontree.Value) bool {
	return len(options.List()) > 0 && !slices.ContainsFunc(options.List(), func(option *jsontree.Value) bool {
		return option.Get("const") == nil || option.Get("const").Kind != jsontree.String || option.Get("title") == nil
	})
}

// keysOf tells a person what an object holds, as a form cannot show it.
func keysOf(property *jsontree.Value) string {
	var keys []string
	for _, p := range property.Get("properties").Entries() {
		keys = append(keys, p.Key)
	}
	if keys == nil {
		return ""
	}
	return ", with the keys " + strings.Join(keys, ", ")
}

func scalarField(kind string, property *jsontree.Value) *jsontree.Value {
	schema := object(member("type", text(kind)))
	for _, m := range property.Entries() {
		if slices.Contains(formKeywords[kind], m.Key) || m.Key == "format" && slices.Contains(formFormats, m.Value.Text) {
			schema.Members = append(schema.Members, m)
		}
	}
	return schema
}

func jsonField(property *jsontree.Value) *jsontree.Value {
	schema := object(member("type", text("string")))
	if values := property.Get("enum").List(); values != nil {
		choices := &jsontree.Value{Kind: jsontree.Array}
		for _, value := range values {
			choices.Items = append(choices.Items, text(value.String()))
		}
		schema.Members = append(schema.Members, member("enum", choices))
	}
	if initial := property.Get("default"); initial != nil {
		schema.Members = append(schema.Members, member("default", text(initial.String())))
	}
	return schema
}

func textOf(v *jsontree.Value) string {
	if v == nil {
		return ""
	}
	return v.Text
}

func (f form) schema() json.RawMessage {
	properties, required := object(), &jsontree.Value{Kind: jsontree.Array}
	for _, field := range f {
		properties.Members = append(properties.Members, member(field.name, field.schema))
		if field.required {
			required.Items = append(required.Items, text(field.name))
		}
	}
	root := object(member("type", text("object")), member("properties", properties))
	if required.Items != nil {
		root.Members = append(root.Members, member("required", required))
	}
	return root.Append(nil)
}

// read returns the input in a filled form. What the form did not ask for is dropped.
func (f form) read(content map[string]any) (json.RawMessage, error) {
	input := map[string]any{}
	for _, field := range f {
		switch value := content[field.name].(type) {
		case nil:
		case string:
			if field.asJSON && json.Valid([]byte(value)) {
				input[field.name] = json.RawMessage(value)
			} else if value != "" || field.required || !field.asJSON {
				input[field.name] = value
			}
		case float64:
			if math.Abs(value) >= 1<<53 && !field.schema.Get("type").Is("number") { // the SDK has rounded it
				return nil, fmt.Errorf("%s: the number is too large for a form to carry exactly", field.name)
			}
			input[field.name] = value
		default:
			input[field.name] = value
		}
	}
	return json.Marshal(input)
}
