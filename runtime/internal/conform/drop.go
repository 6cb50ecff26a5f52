package conform

import (
	"slices"
	"strings"

	"github.com/toolgen-dev/toolgen/runtime/internal/jsontree"
	"github.com/toolgen-dev/toolgen/runtime/internal/scan"
)

// Drop returns args without the given top-level keys, except those that schema names.
// Arguments that it cannot read stay as they are, for the tool to refuse.
func Drop(schema *jsontree.Value, args []byte, keys []string) []byte {
	if len(args) > scan.MaxSize {
		return args
	}
	keys = slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return declares(schema, key, map[*jsontree.Value]bool{}) })
	text := string(args)
	in := scan.Scanner{Text: text}
	wrapped := in.Peek() == '"'
	if wrapped {
		text = in.ReadString()
		in.End()
	}
	rest, dropped := without(text, keys)
	switch {
	case !dropped || in.Err != nil:
		return args
	case wrapped: // it stays so, as a strict tool refuses that
		return scan.AppendString(nil, rest)
	}
	return []byte(rest)
}

func without(object string, keys []string) (rest string, dropped bool) {
	in := scan.Scanner{Text: object}
	if in.Peek() != '{' {
		return "", false
	}
	var kept []string
	in.Open()
	for first := true; in.More('}', first); first = false {
		start := in.Pos
		key := in.Key()
		if in.Skip(); in.Err != nil {
			return "", false
		}
		if slices.Contains(keys, key) {
			dropped = true
		} else {
			kept = append(kept, object[start:in.Pos])
		}
	}
	in.End()
	return "{" + strings.Join(kept, ",") + "}", dropped && in.Err == nil
}

// declares reports whether schema, or one that applies to the same object, names key.
func declares(schema *jsontree.Value, key string, visited map[*jsontree.Value]bool) bool {
	if schema == nil || visited[schema] {
		return false
	}
	visited[schema] = true
	if schema.Get("properties").Get(key) != nil || schema.Get("required").Has(key) {
		return true
	}
	parts := slices.Concat(schema.Get("allOf").List(), schema.Get("anyOf").List(), schema.Get("oneOf").List(),
		[]*jsontree.Value{schema.Ref(), schema.Get("if"), schema.Get("then"), schema.Get("else")})
	for _, dependent := range slices.Concat(schema.Get("dependentSchemas").Entries(), schema.Get("dependencies").Entries()) {
		parts = append(parts, dependent.Value)
	}
	return slices.ContainsFunc(parts, func(part *jsontree.Value) bool { return declares(part, key, visited) })
}
