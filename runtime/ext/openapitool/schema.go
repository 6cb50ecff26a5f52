package openapitool

import (
	"cmp"
	"encoding/json"
	"path"
	"slices"
	"strings"
)

const maxOutputSchemas = 2000

// An object is a JSON Schema as it is built.
type object map[string]any

func (o object) set(key string, value any, present bool) {
	if present {
		o[key] = value
	}
}

// copy takes keywords from a schema as they are, unless they are absent or null.
func (o object) copy(s *node, keys ...string) {
	for _, key := range keys {
		if n := s.get(key); n != nil && n.value != nil {
			o[key] = n.value
		}
	}
}

// ordered is an object that keeps its order.
type ordered []member

type member struct {
	key   string
	value any
}

func (o ordered) MarshalJSON() ([]byte, error) {
	parts := make([]string, len(o))
	for i, m := range o {
		pair, err := json.Marshal(object{m.key: m.value})
		if err != nil {
			return nil, err
		}
		parts[i] = string(pair[1 : len(pair)-1])
	}
	return []byte("{" + strings.Join(parts, ",") + "}"), nil
}

// A converter writes OpenAPI's schemas as one JSON Schema of draft 2020-12.
//
// A structure that is used twice goes to $defs, which ends cycles and keeps the size in step with the document's.
// An output schema only describes: servers stray from their documents, and a client may refuse a result that does not fit.
type converter struct {
	output bool
	merge  bool // the body is a merge patch, in which null removes a property
	uses   map[*node]int
	names  map[*node]string
	taken  map[string]bool
	defs   object
}

func newConverter(output bool) *converter {
	return &converter{output: output, uses: map[*node]int{}, names: map[*node]string{}, taken: map[string]bool{}, defs: object{}}
}

// count must see every schema before any is converted.
func (c *converter) count(s *node) {
	if s = s.target(); s == nil || c.output && len(c.uses) > maxOutputSchemas {
		return
	}
	if c.uses[s]++; c.uses[s] == 1 {
		c.subschemas(s, func(sub *node) object { c.count(sub); return nil })
	}
}

func (c *converter) finish(root object) json.RawMessage {
	root.set("$defs", c.defs, len(c.defs) > 0)
	return marshal(root)
}

func (c *converter) convert(ref *node) object {
	s := ref.target()
	if s == nil {
		return object{}
	}
	if c.uses[s] < 2 || len(c.subschemas(s, func(*node) object { return nil })) == 0 {
		return c.annotate(c.inline(s), ref)
	}
	if c.names[s] == "" {
		name := strings.Trim(unfitForName.ReplaceAllString(path.Base(ref.ref()), "_"), "_")
		c.names[s] = unique(cmp.Or(name, "schema"), c.taken)
		c.defs[c.names[s]] = c.inline(s)
	}
	return c.annotate(object{"$ref": "#/$defs/" + c.names[s]}, ref)
}

// annotate adds what the references on the way to a schema say about it.
func (c *converter) annotate(o object, ref *node) object {
	chain := ref.chain()
	for _, link := range slices.Backward(chain[:slices.Index(chain, ref.target())]) {
		o.set("description", link.description(), link.description() != "")
		if !c.output && link.hasSiblings() {
			o.copy(link, "default")
			o.set("writeOnly", true, link.flag("writeOnly"))
		}
	}
	return o
}

func (c *converter) inline(s *node) object {
	if s.is(false) && !c.output {
		return object{"not": object{}}
	}
	o := c.subschemas(s, c.convert)
	o.set("description", s.description(), s.description() != "")
	if !c.output {
		c.constrain(o, s)
	}
	if c.merge {
		allowRemoval(o, s.texts("required"))
	}
	types := slices.DeleteFunc(strings.Fields(strings.ToLower(strings.Join(s.texts("type"), " "))), func(name string) bool { return !slices.Contains(jsonTypes, name) })
	if s.text("type") == "file" { // of Swagger
		types = []string{"string"}
	}
	if s.isNullable() && len(types) > 0 && !slices.Contains(types, "null") {
		types = append(types, "null")
	}
	switch {
	case len(types) == 1:
		o["type"] = types[0]
	case len(types) > 1:
		o["type"] = types
	}
	if s.isNullable() && o.isCombined() { // how 3.0 makes a $ref nullable
		return object{"anyOf": []object{o, {"type": "null"}}}
	}
	return o
}

// allowRemoval lets an object's optional members be null. Otherwise a null would be taken for absence, and not be sent.
func allowRemoval(o object, required []string) {
	orNull := func(s object) object {
		if kind, ok := s["type"].(string); ok && kind != "null" && s["enum"] == nil && s["const"] == nil && !s.isCombined() {
			s["type"] = []string{kind, "null"}
			return s
		}
		return object{"anyOf": []object{s, {"type": "null"}}}
	}
	properties, _ := o["properties"].(object)
	for name, s := range properties {
		if s, ok := s.(object); ok && !slices.Contains(required, name) {
			properties[name] = orNull(s)
		}
	}
	if s, ok := o["additionalProperties"].(object); ok {
		o["additionalProperties"] = orNull(s)
	}
}

func (o object) isCombined() bool { return o["allOf"] != nil || o["anyOf"] != nil || o["oneOf"] != nil }

var jsonTypes = []string{"object", "array", "string", "integer", "number", "boolean", "null"}

// subschemas returns the keywords of s that hold schemas, each of them passed through convert.
func (c *converter) subschemas(s *node, convert func(*node) object) object {
	o := object{}
	one := func(keys ...string) {
		for _, key := range keys {
			if sub := s.get(key); sub != nil && (sub.members != nil || !slices.Contains(closers, key) && (sub.is(true) || sub.is(false))) {
				o[key] = convert(sub)
			}
		}
	}
	list := func(key string, subs []*node) {
		var items []object
		for _, sub := range subs {
			items = append(items, convert(sub))
		}
		o.set(key, items, items != nil)
	}
	named := func(key string, keep func(string) bool) {
		members, subs := object{}, s.get(key).follow()
		for _, name := range subs.keys() {
			if keep(name) {
				members[name] = convert(subs.get(name))
			}
		}
		o.set(key, members, len(members) > 0)
	}

	named("properties", func(name string) bool { return !c.hides(s.get("properties").follow().get(name)) })
	named("patternProperties", compiles)
	if !s.isPartlyChecked() {
		one("additionalProperties")
	}
	list("prefixItems", s.list("prefixItems"))
	one("items")
	list("allOf", s.parts())
	if c.output {
		list("anyOf", slices.Concat(s.list("anyOf"), s.list("oneOf")))
		return o
	}
	if s.get("discriminator") != nil && s.get("anyOf") == nil { // its choices may differ in nothing but what it says
		list("anyOf", s.list("oneOf"))
	} else {
		list("anyOf", s.list("anyOf"))
		list("oneOf", s.list("oneOf"))
	}
	one("not", "if", "then", "else", "contains", "propertyNames")
	if !s.isPartlyChecked() {
		one("unevaluatedItems", "unevaluatedProperties")
	}
	named("dependentSchemas", func(string) bool { return true })
	return o
}

// hides reports whether a property travels only the other way.
func (c *converter) hides(s *node) bool {
	return c.output && s.keyword("writeOnly").is(true) || !c.output && s.keyword("readOnly").is(true)
}

// constrain adds the keywords of s that hold no schema.
func (c *converter) constrain(o object, s *node) {
	var enum []any
	for _, item := range s.list("enum") {
		enum = append(enum, item.value)
	}
	if enum != nil && s.isNullable() && !slices.Contains(enum, nil) {
		enum = append(enum, nil)
	}
	o.set("enum", enum, enum != nil)
	if constant := s.get("const"); constant != nil {
		o["const"] = constant.value // which may be null
	}
	o.copy(s, "default", "dependentRequired")
	for _, key := range []string{"writeOnly", "uniqueItems"} {
		o.set(key, true, s.flag(key))
	}

	format, pattern := s.text("format"), s.text("pattern")
	o.set("format", format, format != "" && format != "binary")
	o.set("contentEncoding", cmp.Or(s.text("contentEncoding"), "base64"), s.text("contentEncoding") != "" || isBinary(s))
	o.set("pattern", pattern, pattern != "" && compiles(pattern))

	if required := slices.Compact(slices.Sorted(slices.Values(s.texts("required")))); required != nil {
		properties := propertiesOf(s)
		required = slices.DeleteFunc(required, func(name string) bool { return c.hides(properties[name]) })
		o.set("required", required, len(required) > 0)
	}
	for _, key := range closers {
		o.set(key, false, s.get(key).is(false) && !s.isPartlyChecked())
		o.set(key, true, s.flag(key) && s.doc.unevaluated) // only then does it differ from saying nothing
	}
	bound(o, s)
}

func bound(o object, s *node) {
	for _, key := range bounds {
		isIdle := s.text(key) == "0" && slices.Contains([]string{"minLength", "minItems", "minProperties", "multipleOf"}, key)
		o.set(key, s.number(key), s.number(key) != "" && !isIdle)
	}
	// Before 3.1 these are flags on the plain bounds.
	for exclusive, plain := range map[string]string{"exclusiveMinimum": "minimum", "exclusiveMaximum": "maximum"} {
		if s.flag(exclusive) && o[plain] != nil {
			o[exclusive] = o[plain]
			delete(o, plain)
		}
	}
}
