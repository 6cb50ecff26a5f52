package dialect

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/toolgen-dev/toolgen/runtime/internal/jsontree"
)

var allTypes = strings.Fields("string number integer boolean object array null")

// merge makes s the values that fit all of terms, none of which is a union.
func (r *reader) merge(s *shape, terms []term) {
	var schemas []*value
	for _, t := range terms {
		if t.keyword == "$ref" {
			r.quote(s, "Must fit the schema %s.", t.schema.Get("$ref"))
		} else if r.budget.spend(len(t.schema.Members) + len(t.schema.Get("type").List())) {
			schemas = append(schemas, t.schema)
		}
	}
	enum, limited := r.enumOf(schemas)
	kinds := kindsOf(schemas, enum, limited)
	if s.union = len(kinds) != 1; !s.union {
		r.fill(s, kinds[0], enum, schemas)
		return
	}
	for _, kind := range kinds {
		branch := &shape{}
		r.fill(branch, kind, enum, schemas)
		s.branches = append(s.branches, slot{shape: branch})
	}
}

// enumOf returns the values that every enum and const allows, and whether there is any such keyword.
func (r *reader) enumOf(schemas []*value) (enum []*value, limited bool) {
	restrict := func(allowed []*value) {
		set := map[string]bool{}
		for _, v := range allowed {
			id := identity(v)
			set[id] = r.budget.spend(len(id))
		}
		if !limited {
			enum, limited = slices.Clone(allowed), true
		}
		enum = slices.DeleteFunc(enum, func(v *value) bool {
			id := identity(v)
			defer delete(set, id) // a value that is listed twice is kept once
			return !set[id]
		})
	}
	for _, schema := range schemas {
		if values := schema.Get("enum"); is(values, jsontree.Array) {
			restrict(values.Items)
		}
		if v := schema.Get("const"); v != nil {
			restrict([]*value{v})
		}
	}
	return enum, limited
}

// kindsOf returns the types that all of schemas allow. Where none is stated, it goes by their other keywords.
func kindsOf(schemas, enum []*value, limited bool) []string {
	kinds, stated := slices.Clone(allTypes), false
	for _, schema := range schemas {
		if schema.Is("false") {
			return nil
		}
		if types := schema.Get("type"); slices.ContainsFunc(allTypes, types.Has) {
			stated = true
			kinds = slices.DeleteFunc(kinds, func(k string) bool { return !types.Has(k) && (k != "integer" || !types.Has("number")) })
		}
	}
	if limited {
		kinds = slices.DeleteFunc(kinds, func(k string) bool {
			return !slices.ContainsFunc(enum, func(v *value) bool { return hasType(v, k) })
		})
	} else if !stated {
		return []string{impliedKind(schemas)}
	}
	if slices.Contains(kinds, "number") {
		kinds = slices.DeleteFunc(kinds, func(k string) bool { return k == "integer" })
	}
	return kinds
}

func impliedKind(schemas []*value) string {
	for _, schema := range schemas {
		for _, m := range schema.Members {
			switch m.Key {
			case "properties", "required", "additionalProperties", "patternProperties":
				if m.Value.Kind != jsontree.Boolean || m.Key != "required" {
					return "object"
				}
			case "items", "prefixItems":
				return "array"
			}
		}
	}
	return ""
}

func (r *reader) fill(s *shape, kind string, enum, schemas []*value) {
	s.kind = kind
	for _, v := range enum {
		if kind != "null" && hasType(v, kind) {
			s.enum = append(s.enum, v)
		}
	}
	for _, schema := range schemas {
		r.addRules(s, schema)
	}
	switch kind {
	case "object":
		r.fillObject(s, schemas)
	case "array":
		r.fillArray(s, schemas)
	}
}

func (r *reader) addRules(s *shape, schema *value) {
	conditions := object()
	for _, m := range schema.Members {
		if !r.budget.spend(1 + len(s.notes)) {
			return
		}
		if slices.Contains(conditional, m.Key) {
			put(conditions, m.Key, m.Value)
		} else if rule, applies := ruleOf(schema, m, s.kind); applies {
			r.addRule(s, rule)
		}
	}
	if conditions.Get("patternProperties") != nil && schema.Get("additionalProperties") != nil {
		put(conditions, "additionalProperties", schema.Get("additionalProperties"))
	}
	if len(conditions.Members) > 0 {
		r.quote(s, "Must also fit %s.", conditions)
	}
}

// addRule keeps a keyword, unless the shape has it with another value or it holds a reference.
func (r *reader) addRule(s *shape, rule jsontree.Member) {
	content := rule.Value.String()
	r.budget.spend(len(content))
	i := slices.IndexFunc(s.rules, func(m jsontree.Member) bool { return m.Key == rule.Key })
	if i < 0 && !strings.Contains(content, `"$ref"`) {
		s.rules = append(s.rules, rule)
	} else if i < 0 || s.rules[i].Value.String() != content {
		s.note(inWords(rule))
	}
}

func (r *reader) quote(s *shape, format string, v *value) {
	if note := fmt.Sprintf(format, v); r.budget.spend(len(note) + len(s.notes)) {
		s.note(note)
	}
}

func (r *reader) fillObject(s *shape, schemas []*value) {
	keys, required, declared := r.propertiesOf(schemas)
	var others []*value
	s.bare = true
	for _, schema := range schemas {
		s.bare = s.bare && schema.Get("properties") == nil
		if other := otherKeys(schema); other != nil {
			others = append(others, other)
		}
	}
	if others != nil {
		slot := r.slot(nil, others...)
		if s.closed = slot.impossible(); !s.closed {
			s.others = &slot
		}
	}
	var forbidden []*value
	for _, key := range keys {
		if !r.budget.spend(len(schemas)) {
			return
		}
		var parts []*value
		for i, schema := range schemas {
			parts = append(parts, cmp.Or(declared[i][key], schema.Get("additionalProperties")))
			if declared[i][key] == nil && schema.Get("patternProperties") != nil {
				parts[i] = nil
			}
		}
		switch slot := r.slot(nil, parts...); {
		case !slot.impossible():
			s.add(property{slot, key, required[key]})
		case required[key]:
			*s = shape{union: true}
			return
		case !s.closed:
			forbidden = append(forbidden, text(key))
		}
	}
	if forbidden != nil {
		r.quote(s, "Must not have the keys %s.", array(forbidden...))
	}
}

// otherKeys returns the schema of the keys that an object's schema does not list, or nil.
func otherKeys(schema *value) *value {
	if schema.Get("patternProperties") != nil {
		return anything
	}
	return cmp.Or(schema.Get("additionalProperties"), schema.Get("unevaluatedProperties"))
}

var anything = object()

// propertiesOf returns the keys that schemas declare or require, in order, and each schema's own properties.
func (r *reader) propertiesOf(schemas []*value) (keys []string, required map[string]bool, declared []map[string]*value) {
	required = map[string]bool{}
	add := func(key string) {
		if _, listed := required[key]; r.budget.spend(1+len(key)/termCost) && !listed {
			keys, required[key] = append(keys, key), false
		}
		if !r.named[key] {
			r.names, r.named[key] = append(r.names, key), true
		}
	}
	for _, schema := range schemas {
		own := map[string]*value{}
		for _, m := range schema.Get("properties").Entries() {
			own[m.Key] = m.Value
			add(m.Key)
		}
		declared = append(declared, own)
	}
	for _, schema := range schemas {
		for _, key := range schema.Get("required").List() {
			add(key.Text)
			required[key.Text] = true
		}
	}
	return keys, required, declared
}

func (r *reader) fillArray(s *shape, schemas []*value) {
	var parts []*value
	for _, schema := range schemas {
		items, prefix := schema.Get("items"), schema.Get("prefixItems")
		if is(items, jsontree.Array) { // as drafts before 2020-12 write a tuple
			items, prefix = schema.Get("additionalItems"), items
		}
		if len(prefix.List()) > 0 {
			items = r.tuple(s, prefix, items)
		}
		parts = append(parts, items)
	}
	if s.items = r.slot(nil, parts...); s.items.impossible() {
		s.items = slot{shape: &shape{kind: "string"}}
		r.addRule(s, maxItems(0))
	}
}

// tuple returns the schema of an item at any position, and leaves the positions to words.
func (r *reader) tuple(s *shape, prefix, rest *value) *value {
	r.quote(s, "The first items must fit these, in order: %s.", prefix)
	if rest.Is("false") {
		r.addRule(s, maxItems(len(prefix.Items)))
	} else if is(rest, jsontree.Object) {
		r.quote(s, "Later items must fit %s.", rest)
	}
	if r.tuples[prefix] == nil {
		choices := slices.Clone(prefix.Items)
		if rest != nil {
			choices = append(choices, rest)
		}
		r.tuples[prefix] = put(object(), "anyOf", array(choices...))
	}
	return r.tuples[prefix]
}

func maxItems(n int) jsontree.Member {
	return jsontree.Member{Key: "maxItems", Value: &value{Kind: jsontree.Number, Text: strconv.Itoa(n)}}
}
