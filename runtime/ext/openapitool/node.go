package openapitool

import (
	"encoding/json"
	"maps"
	"net/url"
	"slices"
	"strings"
)

// A node is a value in a document. Nil stands for one that is absent, and a value of the wrong type reads as absent too.
type node struct {
	value   any
	members map[string]*node
	items   []*node

	doc      *document
	file     *url.URL
	base     *url.URL // what a $ref here is relative to: the file, unless $self or $id says otherwise
	referent *node    // what its $ref leads to, once that has been found
}

var (
	dataKeys = []string{"example", "examples", "default", "const", "enum"}
	nameKeys = []string{"properties", "$defs", "definitions", "schemas", "responses"}
)

// grow makes the nodes below n, which is under key, and records the names that they give themselves outside of data.
func (n *node) grow(key string, isData bool) {
	child := func(value any, key string, isData bool) *node {
		c := &node{value: value, doc: n.doc, file: n.file, base: n.base}
		c.grow(key, isData)
		return c
	}
	switch v := n.value.(type) {
	case []any:
		for _, item := range v {
			n.items = append(n.items, child(item, "", isData))
		}
	case map[string]any:
		if !isData {
			n.identify(v)
			n.doc.unevaluated = n.doc.unevaluated || v["unevaluatedProperties"] != nil || v["unevaluatedItems"] != nil
		}
		n.members = make(map[string]*node, len(v))
		for _, name := range slices.Sorted(maps.Keys(v)) {
			n.members[name] = child(v[name], name, isData || slices.Contains(dataKeys, name) && !slices.Contains(nameKeys, key))
		}
	}
}

// compose returns a schema that no document spells out. Its values may be nodes of one.
func compose(value any) *node {
	n := &node{value: value}
	switch v := value.(type) {
	case *node:
		return v
	case []*node:
		n.items = v
	case []string:
		for _, item := range v {
			n.items = append(n.items, compose(item))
		}
	case object:
		n.members = map[string]*node{}
		for key, member := range v {
			n.members[key] = compose(member)
		}
	}
	return n
}

func (n *node) get(keys ...string) *node {
	for _, key := range keys {
		if n == nil {
			break
		}
		n = n.members[key]
	}
	return n
}

func (n *node) keys() []string {
	if n == nil {
		return nil
	}
	return slices.Sorted(maps.Keys(n.members))
}

func (n *node) list(key string) []*node {
	if n = n.get(key); n == nil {
		return nil
	}
	return n.items
}

func (n *node) is(value bool) bool { return n != nil && n.value == any(value) }

func (n *node) flag(key string) bool { return n.word(key) == "true" }

// number returns a number, which may be in quotes. It is empty for anything else.
func (n *node) number(key string) (number json.Number) {
	if json.Unmarshal([]byte(n.text(key)), &number) != nil {
		return ""
	}
	return number
}

// word returns one of the specification's words in lower case, however the author has typed it.
func (n *node) word(key string) string { return strings.ToLower(strings.TrimSpace(n.text(key))) }

// text returns a scalar as text, as authors leave the quotes off a name such as 404.
func (n *node) text(keys ...string) string {
	if n = n.get(keys...); n == nil || n.members != nil {
		return ""
	}
	if _, isList := n.value.([]any); isList {
		return ""
	}
	return plain(n.value)
}

// texts returns a list of scalars, or a lone string as a list.
func (n *node) texts(key string) (texts []string) {
	if n = n.get(key); n == nil {
		return nil
	}
	if text, ok := n.value.(string); ok {
		return []string{text}
	}
	for _, item := range n.items {
		texts = append(texts, item.text())
	}
	return texts
}

func (n *node) description() string { return strings.TrimSpace(n.text("description")) }
