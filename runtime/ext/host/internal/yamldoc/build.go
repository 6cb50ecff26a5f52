package yamldoc

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/goccy/go-yaml/ast"
)

var jsonNumber = regexp.MustCompile(`^-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d+)?$`)

// A builder turns the parser's tree into nodes.
type builder struct {
	*Document
	anchors   map[string]*Node
	overgrown bool
}

// build returns the node for a value that stands under key.
func (b *builder) build(value ast.Node, key string) *Node {
	n := at(value.GetToken())
	switch v := value.(type) {
	case *ast.AnchorNode:
		n = b.build(v.Value, key)
		b.anchors[v.Name.GetToken().Value] = n
	case *ast.AliasNode:
		return b.alias(n, v.Value.GetToken().Value)
	case *ast.TagNode:
		return b.tagged(n, v, key)
	case *ast.MappingNode:
		b.mapping(n, v)
	case *ast.SequenceNode:
		n.Kind = List
		for _, item := range v.Values {
			n.Items = append(n.Items, b.count(n, b.build(item, key)))
		}
	case *ast.NullNode:
	case *ast.LiteralNode:
		b.expand(n, v.Value.Value, key)
	case *ast.StringNode:
		b.expand(n, v.Value, key)
		// The parser takes 1e3, and integers beyond 64 bits, for text.
		if unquoted := strings.TrimSpace(v.Token.Origin) == v.Value; unquoted && jsonNumber.MatchString(v.Value) {
			n.Kind, n.literal = Number, v.Value
		}
	case *ast.BoolNode:
		n.Kind, n.Text, n.literal = Bool, v.Token.Value, strings.ToLower(v.Token.Value)
	case *ast.IntegerNode:
		number(n, v.Token.Value, v.Value)
	case *ast.FloatNode:
		number(n, v.Token.Value, v.Value)
	default: // such as .inf, which JSON has no number for
		n.Kind, n.Text = String, value.GetToken().Value
	}
	return n
}

func number(n *Node, text string, value any) {
	n.Kind, n.Text, n.literal = Number, text, text
	if digits := strings.TrimLeft(text, "0"); jsonNumber.MatchString(digits) {
		n.literal = digits // 010 is ten in YAML 1.2
	} else if !jsonNumber.MatchString(text) {
		literal, _ := json.Marshal(value) // it is finite
		n.literal = string(literal)
	}
}

func (b *builder) alias(n *Node, name string) *Node {
	if target := b.anchors[name]; target != nil {
		return target
	}
	b.Errorf(n, "there is no anchor %q above this line%s", name, b.Advice(name, maps.Keys(b.anchors)))
	n.broken = true
	return n
}

func (b *builder) tagged(tag *Node, v *ast.TagNode, key string) *Node {
	n := *b.build(v.Value, key)
	switch name := v.Start.Value; {
	case name == "!!str" && (n.Kind == Bool || n.Kind == Number):
		n.Kind = String
	case !slices.Contains([]string{"!!str", "!!int", "!!float", "!!bool", "!!null", "!!map", "!!seq"}, name):
		b.Errorf(tag, "YAML tags are not supported; put text that begins with ! in quotes")
		n.broken = true
	}
	return &n
}

func (b *builder) mapping(n *Node, v *ast.MappingNode) {
	n.Kind = Map
	var merged []Field
	seen := map[string]bool{}
	for i, entry := range v.Values {
		key := b.key(entry.Key)
		if i == 0 && !v.IsFlowStyle { // the parser points at the colon
			n.Line, n.Column = key.Line, key.Column
		}
		value := b.count(n, b.build(entry.Value, key.Text))
		if v.IsFlowStyle && value.Kind == Null && !value.broken && strings.ContainsAny(key.Text, ": ") {
			b.Errorf(key, "want key: value, with a space after the colon; put text that has a comma in quotes")
		} else if entry.Key.IsMergeKey() {
			merged = append(merged, b.merge(key, value)...)
		} else {
			n.Fields, seen[key.Text] = append(n.Fields, Field{key, value}), true
		}
	}
	for _, f := range merged {
		if !seen[f.Key.Text] {
			n.Fields, seen[f.Key.Text] = append(n.Fields, f), true
		}
	}
}

func (b *builder) key(key ast.Node) *Node {
	n := at(key.GetToken())
	n.Kind, n.Text = String, key.GetToken().Value
	switch k := key.(type) {
	case *ast.MappingKeyNode:
		return b.key(k.Value)
	case *ast.AnchorNode, *ast.AliasNode, *ast.TagNode:
		n.Text = b.build(k, "").Text
	}
	return n
}

func (b *builder) merge(key, value *Node) (fields []Field) {
	sources := value.Items
	if value.Kind != List {
		sources = []*Node{value}
	}
	for _, source := range sources {
		if source.Kind != Map && !source.broken {
			b.Errorf(key, "<< takes a mapping, or a list of them")
		}
		fields = append(fields, source.Fields...)
	}
	return fields
}

// count adds child to the size of parent, so that a few aliases cannot stand for billions of values.
func (b *builder) count(parent, child *Node) *Node {
	if parent.size += child.size + len(child.Text)/100; parent.size > maxValues && !b.overgrown {
		b.overgrown = true
		b.Errorf(parent, "there are more than %d values, with the aliases written out", maxValues)
	}
	if b.overgrown {
		return &Node{broken: true}
	}
	return child
}
