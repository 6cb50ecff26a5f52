package openapitool

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

var (
	// closers say what an object or a list may hold besides what other keywords name.
	closers = []string{"additionalProperties", "unevaluatedProperties", "unevaluatedItems"}

	bounds = []string{
		"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "minLength", "maxLength",
		"minItems", "maxItems", "minContains", "maxContains", "minProperties", "maxProperties",
	}
	assertions = slices.Concat(closers, bounds, []string{
		"type", "nullable", "enum", "const", "format", "pattern", "contentEncoding", "contentMediaType", "required",
		"dependentRequired", "uniqueItems", "properties", "patternProperties", "propertyNames", "dependentSchemas",
		"items", "prefixItems", "contains", "allOf", "anyOf", "oneOf", "not", "if", "$dynamicRef",
	})
)

// hasSiblings reports whether the keywords beside a schema's $ref count. OpenAPI 3.0 says that they do not.
// So does Swagger, but grpc-gateway writes them there.
func (n *node) hasSiblings() bool { return n.ref() == "" || n.doc.version != "3.0" }

// target returns the first schema on the way from n that has rules of its own.
func (n *node) target() *node {
	chain := n.chain()
	for i, link := range chain {
		asserts := func(key string) bool { return link.get(key) != nil }
		if i == len(chain)-1 || link.doc.version >= "3.1" && slices.ContainsFunc(assertions, asserts) {
			return link
		}
	}
	return nil
}

// keyword returns a keyword of a schema, or of one that it refers to.
func (n *node) keyword(key string) *node {
	for _, link := range n.chain() {
		if found := link.get(key); found != nil && link.hasSiblings() {
			return found
		}
	}
	return nil
}

// parts returns the schemas that a value must fit as well: what n refers to, and its allOf.
func (n *node) parts() (parts []*node) {
	if chain := n.chain(); len(chain) > 1 {
		parts = append(parts, chain[1])
	}
	if only := n.dynamicTarget(); only != nil {
		parts = append(parts, only)
	}
	return append(parts, n.list("allOf")...)
}

// dynamicTarget returns what a $dynamicRef leads to, if that is the same on every path to it.
func (n *node) dynamicTarget() *node {
	ref := n.text("$dynamicRef")
	if _, anchor, _ := strings.Cut(ref, "#"); ref == "" || len(n.doc.dynamic[anchor]) > 1 {
		return nil
	}
	target, _ := n.doc.find(n.base, ref) // without one, the rule is left to the server
	return target
}

// isPartlyChecked reports whether a rule is left to the server that says which members n has. It must then stay open.
func (n *node) isPartlyChecked() bool {
	return n.get("$dynamicRef") != nil && n.dynamicTarget() == nil ||
		slices.ContainsFunc(n.get("patternProperties").keys(), func(pattern string) bool { return !compiles(pattern) })
}

func (n *node) isNullable() bool {
	return n.flag("nullable") || n.flag("x-nullable") && n.doc.isSwagger()
}

// compiles is false for JavaScript's lookarounds and backreferences. Such a pattern is left to the server.
func compiles(pattern string) bool {
	_, err := regexp.Compile(pattern)
	return err == nil
}

// propertiesOf returns the properties of s, and of the schemas that s is made of.
func propertiesOf(s *node) map[string]*node {
	all, seen := map[string]*node{}, map[*node]bool{nil: true}
	for queue := []*node{s}; len(queue) > 0; queue = queue[1:] {
		if s = queue[0].target(); seen[s] {
			continue
		}
		own := s.get("properties").follow()
		for _, name := range own.keys() {
			all[name] = cmp.Or(all[name], own.get(name))
		}
		seen[s], queue = true, append(queue, s.parts()...)
	}
	return all
}
