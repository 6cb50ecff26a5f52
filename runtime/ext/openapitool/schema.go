package openapitool

import (
	"cmp"
	"encoding/json"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
)

const maxOutputSchemas = 2000

// An object is a JSON Schema as it is built.
type object map[string]any

func (o object) set(key string, value any, present bool) {
	if present {
		o[key] = value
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
	uses   map[*openapi3.Schema]int
	names  map[*openapi3.Schema]string
	taken  map[string]bool
	defs   object
}

func newConverter(output bool) *converter {
	return &converter{output, map[*openapi3.Schema]int{}, map[*openapi3.Schema]string{}, map[string]bool{}, object{}}
}

// count must see every schema before any is converted.
func (c *converter) count(ref *openapi3.SchemaRef) {
	if ref == nil || ref.Value == nil || c.output && len(c.uses) > maxOutputSchemas {
		return
	}
	if c.uses[ref.Value]++; c.uses[ref.Value] == 1 {
		c.subschemas(ref.Value, func(sub *openapi3.SchemaRef) object { c.count(sub); return nil })
	}
}

func (c *converter) finish(root object) (json.RawMessage, error) {
	root.set("$defs", c.defs, len(c.defs) > 0)
	return json.Marshal(root)
}

func (c *converter) convert(ref *openapi3.SchemaRef) object {
	if ref == nil || ref.Value == nil {
		return object{}
	}
	s := ref.Value
	if c.uses[s] < 2 || len(c.subschemas(s, func(*openapi3.SchemaRef) object { return nil })) == 0 {
		return c.inline(s)
	}
	if c.names[s] == "" {
		name := strings.Trim(unfitForName.ReplaceAllString(path.Base(ref.Ref), "_"), "_")
		c.names[s] = unique(cmp.Or(name, "schema"), c.taken)
		c.defs[c.names[s]] = c.inline(s)
	}
	return object{"$ref": "#/$defs/" + c.names[s]}
}

func (c *converter) inline(s *openapi3.Schema) object {
	if s.Always != nil && !*s.Always && !c.output {
		return object{"not": object{}}
	}
	o := c.subschemas(s, c.convert)
	o.set("description", strings.TrimSpace(s.Description), s.Description != "")
	if !c.output {
		c.constrain(o, s)
	}
	types := slices.DeleteFunc(slices.Clone(s.Type.Slice()), func(name string) bool { return !slices.Contains(jsonTypes, name) })
	if s.Nullable && len(types) > 0 && !slices.Contains(types, "null") {
		types = append(types, "null")
	}
	switch {
	case len(types) == 1:
		o["type"] = types[0]
	case len(types) > 1:
		o["type"] = types
	}
	if s.Nullable && len(s.AllOf)+len(s.AnyOf)+len(s.OneOf) > 0 { // how 3.0 makes a $ref nullable
		return object{"anyOf": []object{o, {"type": "null"}}}
	}
	return o
}

var jsonTypes = []string{"object", "array", "string", "integer", "number", "boolean", "null"}

// subschemas returns the keywords of s that hold schemas, each of them passed through convert.
func (c *converter) subschemas(s *openapi3.Schema, convert func(*openapi3.SchemaRef) object) object {
	o := object{}
	one := func(key string, ref *openapi3.SchemaRef) {
		if ref != nil {
			o[key] = convert(ref)
		}
	}
	list := func(key string, refs openapi3.SchemaRefs) {
		var items []object
		for _, ref := range refs {
			items = append(items, convert(ref))
		}
		o.set(key, items, items != nil)
	}
	named := func(key string, refs openapi3.Schemas, keep func(string) bool) {
		members := object{}
		for _, name := range slices.Sorted(maps.Keys(refs)) {
			if keep(name) {
				members[name] = convert(refs[name])
			}
		}
		o.set(key, members, len(members) > 0)
	}

	named("properties", s.Properties, func(name string) bool { return !c.hides(s.Properties[name]) })
	named("patternProperties", s.PatternProperties, compiles)
	one("additionalProperties", s.AdditionalProperties.Schema)
	list("prefixItems", s.PrefixItems)
	one("items", s.Items)
	list("allOf", s.AllOf)
	if c.output {
		list("anyOf", slices.Concat(s.AnyOf, s.OneOf))
		return o
	}
	if s.Discriminator != nil && s.AnyOf == nil { // its choices may differ in nothing but what it says
		list("anyOf", s.OneOf)
	} else {
		list("anyOf", s.AnyOf)
		list("oneOf", s.OneOf)
	}
	one("not", s.Not)
	one("if", s.If)
	one("then", s.Then)
	one("else", s.Else)
	one("contains", s.Contains)
	one("propertyNames", s.PropertyNames)
	one("unevaluatedItems", s.UnevaluatedItems.Schema)
	one("unevaluatedProperties", s.UnevaluatedProperties.Schema)
	named("dependentSchemas", s.DependentSchemas, func(string) bool { return true })
	return o
}

// hides reports whether a property travels only the other way.
func (c *converter) hides(ref *openapi3.SchemaRef) bool {
	return ref != nil && ref.Value != nil && (c.output && ref.Value.WriteOnly || !c.output && ref.Value.ReadOnly)
}

// compiles is false for JavaScript's lookarounds and backreferences. Such a pattern is left to the server.
func compiles(pattern string) bool {
	_, err := regexp.Compile(pattern)
	return err == nil
}

// constrain adds the keywords of s that hold no schema.
func (c *converter) constrain(o object, s *openapi3.Schema) {
	enum := s.Enum
	if s.Nullable && !slices.Contains(enum, nil) {
		enum = append(slices.Clone(enum), nil)
	}
	o.set("enum", enum, len(s.Enum) > 0)
	o.set("const", s.Const, s.Const != nil)
	o.set("default", s.Default, s.Default != nil)
	o.set("writeOnly", true, s.WriteOnly)

	o.set("format", s.Format, s.Format != "" && s.Format != "binary")
	o.set("contentEncoding", cmp.Or(s.ContentEncoding, "base64"), s.ContentEncoding != "" || isBinary(&openapi3.SchemaRef{Value: s}))
	o.set("pattern", s.Pattern, s.Pattern != "" && compiles(s.Pattern))
	o.set("minLength", s.MinLength, s.MinLength > 0)
	o.set("maxLength", s.MaxLength, s.MaxLength != nil)

	o.set("minItems", s.MinItems, s.MinItems > 0)
	o.set("maxItems", s.MaxItems, s.MaxItems != nil)
	o.set("uniqueItems", true, s.UniqueItems)
	o.set("minContains", s.MinContains, s.MinContains != nil)
	o.set("maxContains", s.MaxContains, s.MaxContains != nil)

	required := slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(s.Required))), func(name string) bool {
		return c.hides(property(s, name))
	})
	o.set("required", required, len(required) > 0)
	o.set("dependentRequired", s.DependentRequired, len(s.DependentRequired) > 0)
	o.set("minProperties", s.MinProps, s.MinProps > 0)
	o.set("maxProperties", s.MaxProps, s.MaxProps != nil)
	for key, open := range map[string]*bool{
		"additionalProperties":  s.AdditionalProperties.Has,
		"unevaluatedProperties": s.UnevaluatedProperties.Has,
		"unevaluatedItems":      s.UnevaluatedItems.Has,
	} {
		o.set(key, false, open != nil && !*open)
	}
	bound(o, s)
}

func bound(o object, s *openapi3.Schema) {
	o.set("multipleOf", s.MultipleOf, s.MultipleOf != nil && *s.MultipleOf > 0)
	o.set("minimum", s.Min, s.Min != nil)
	o.set("maximum", s.Max, s.Max != nil)
	o.set("exclusiveMinimum", s.ExclusiveMin.Value, s.ExclusiveMin.Value != nil)
	o.set("exclusiveMaximum", s.ExclusiveMax.Value, s.ExclusiveMax.Value != nil)
	for _, key := range numericKeywords {
		if exact, ok := s.Extensions[exactPrefix+key].(string); ok {
			o[key] = json.RawMessage(exact)
		}
	}
	// In 3.0 these are flags on the plain bounds.
	if s.ExclusiveMin.IsTrue() && s.Min != nil {
		o["exclusiveMinimum"] = o["minimum"]
		delete(o, "minimum")
	}
	if s.ExclusiveMax.IsTrue() && s.Max != nil {
		o["exclusiveMaximum"] = o["maximum"]
		delete(o, "maximum")
	}
}

// property finds a property of s, or of a schema that s is made of.
func property(s *openapi3.Schema, name string) *openapi3.SchemaRef {
	seen := map[*openapi3.Schema]bool{nil: true}
	for queue := []*openapi3.Schema{s}; len(queue) > 0; queue = queue[1:] {
		if s = queue[0]; seen[s] {
			continue
		}
		if seen[s] = true; s.Properties[name] != nil {
			return s.Properties[name]
		}
		for _, part := range s.AllOf {
			if part != nil {
				queue = append(queue, part.Value)
			}
		}
	}
	return nil
}
