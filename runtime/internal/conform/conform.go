// Package conform rewrites a call's arguments into one plain form, guided by the tool's schema.
//
// It undoes the wrappers that lose nothing, drops null for absent values and
// orders keys. It does not validate: what does not fit is passed on as it came.
package conform

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/toolgen-dev/toolgen/runtime/internal/jsontree"
	"github.com/toolgen-dev/toolgen/runtime/internal/scan"
)

// Options chooses how far a rewrite goes.
type Options struct {
	Strict   bool // leave wrappers alone
	Defaults bool // spell out the defaults of absent keys
	Equate   bool // also give one form to what is equal but would reach the tool differently
}

// Arguments returns args in their plain form.
func Arguments(schema *jsontree.Value, args []byte, opts Options) ([]byte, error) {
	w := walker{root: schema, Options: opts}
	if opts.Equate {
		w.pointersOnly = jsontree.Index{}
	}
	return w.arguments(args)
}

type walker struct {
	Options
	root     *jsontree.Value
	wrappers int
	unsorted []byte             // room for order
	room     [1]*jsontree.Value // for choices, so that a schema which is no union costs no allocation

	// pointersOnly is set for a result that is stored, as a cache key or a meaning. Those must stay the same
	// for every schema that a release has seen, so they follow no anchor or "$id".
	pointersOnly jsontree.Index

	unquotedNull bool // a string has been read as null

	masking bool
	secrets []string
	tainted map[*jsontree.Value]bool // what holdsSecrets has found
}

func (w *walker) arguments(args []byte) ([]byte, error) {
	text := strings.TrimSpace(string(args))
	if text == "" || text == "null" {
		text = "{}"
	}
	in := scan.Scanner{Text: text}
	if in.Peek() == '"' && !w.Strict && scan.Valid(text, 0) == nil {
		in = scan.Scanner{Text: in.ReadString()}
	}
	isObject := in.Peek() == '{'
	out := w.value(make([]byte, 0, len(text)), &in, w.root)
	if in.End(); in.Err == nil && !isObject {
		return nil, errors.New("want an object")
	}
	return out, in.Err
}

func (w *walker) value(out []byte, in *scan.Scanner, schema *jsontree.Value) []byte {
	kind := jsontree.KindAt(in.Peek())
	if w.masking && w.mustHide(schema, kind, in) {
		return w.hide(out, in)
	}
	if kind == jsontree.String && !w.admits(schema, kind) {
		return w.unwrap(out, in, schema)
	}
	switch kind {
	case jsontree.Object:
		return w.object(out, in, w.narrow(schema, kind, in))
	case jsontree.Array:
		return w.array(out, in, w.narrow(schema, kind, in))
	case jsontree.String:
		return scan.AppendString(out, in.ReadString())
	case jsontree.Number:
		return append(out, w.number(in.Number(), w.narrow(schema, kind, in))...)
	}
	return append(out, in.Skip()...)
}

// unwrap reads a string where the schema wants none, as the value that it holds if that fits.
func (w *walker) unwrap(out []byte, in *scan.Scanner, schema *jsontree.Value) []byte {
	const maxWrappers = 8
	text := in.ReadString()
	if value, ok := scan.Boolean(text); ok && !w.Strict && w.admits(schema, jsontree.Boolean) {
		return strconv.AppendBool(out, value)
	}
	if w.names(schema, jsontree.Null) && w.readsAsNull(text) {
		return append(out, "null"...)
	}
	inner := scan.Scanner{Text: text, Depth: in.Depth}
	kind := jsontree.KindAt(inner.Peek())
	padded := kind != jsontree.Object && kind != jsontree.Array && text != strings.TrimSpace(text)
	if w.Strict || w.wrappers >= maxWrappers || kind == jsontree.Null || padded || !w.admits(schema, kind) || scan.Valid(text, in.Depth) != nil {
		if w.masking && w.holdsSecrets(schema) {
			w.note(&jsontree.Value{Kind: jsontree.String, Text: text})
			return append(out, hidden...)
		}
		return scan.AppendString(out, text)
	}
	w.wrappers++
	out = w.value(out, &inner, schema)
	w.wrappers--
	if inner.Err != nil {
		in.Stop(inner.Err)
	}
	return out
}

func (w *walker) number(text string, schema *jsontree.Value) string {
	if !w.Equate && !schema.Get("type").Has("integer") {
		return text
	}
	if digits, whole := scan.Integer(text, max(len(text), 20)); whole {
		return digits
	}
	if w.Equate && !strings.ContainsAny(text, "eE") {
		return strings.TrimRight(text, "0")
	}
	return text
}

func (w *walker) array(out []byte, in *scan.Scanner, schema *jsontree.Value) []byte {
	items := schema.Get("items")
	if schema.Get("prefixItems") != nil {
		items = nil // it speaks only of the items after the prefix
	}
	in.Open()
	out = append(out, '[')
	for first := true; in.More(']', first); first = false {
		if !first {
			out = append(out, ',')
		}
		out = w.value(out, in, items)
	}
	return append(out, ']')
}

// A member is one key and its value, already written.
type member struct {
	rank       int // the position in the schema; keys that it does not list come last
	key        string
	start, end int // in the output, with the comma after it
}

func (w *walker) object(out []byte, in *scan.Scanner, schema *jsontree.Value) []byte {
	var members []member
	write := func(rank int, key string, value func([]byte) []byte) {
		start := len(out)
		out = append(value(append(scan.AppendString(out, key), ':')), ',')
		members = append(members, member{rank, key, start, len(out)})
	}
	given := map[string]bool{}
	in.Open()
	out = append(out, '{')
	for first := true; in.More('}', first); first = false {
		key := in.Key()
		if _, repeated := given[key]; repeated {
			in.Stop(fmt.Errorf("the key %.60q is repeated; send it once", key))
		}
		rank, property := w.property(schema, key)
		if given[key] = !w.meansAbsent(in, schema, key); given[key] {
			write(rank, key, func(out []byte) []byte { return w.value(out, in, property) })
		} else {
			in.Skip()
		}
	}
	if w.Defaults && in.Err == nil {
		for rank, property := range schema.Get("properties").Entries() {
			if value := property.Value.Get("default"); value != nil && !given[property.Key] {
				text := scan.Scanner{Text: value.String(), Depth: in.Depth + 1}
				write(rank, property.Key, func(out []byte) []byte { return w.value(out, &text, property.Value) })
			}
		}
	}
	w.order(out, members)
	return append(bytes.TrimSuffix(out, []byte(",")), '}')
}

// order sorts the members at the end of out. Those in order stay where they are, so nesting costs no copies.
func (w *walker) order(out []byte, members []member) {
	compare := func(a, b member) int {
		if w.Equate {
			return cmp.Compare(a.key, b.key)
		}
		return cmp.Compare(a.rank, b.rank)
	}
	if slices.IsSortedFunc(members, compare) {
		return
	}
	start := members[0].start
	w.unsorted = append(w.unsorted[:0], out[start:]...)
	slices.SortStableFunc(members, compare)
	at := start
	for _, m := range members {
		at += copy(out[at:], w.unsorted[m.start-start:m.end-start])
	}
}

// property returns a key's rank in object and the schema of its value.
func (w *walker) property(object *jsontree.Value, key string) (int, *jsontree.Value) {
	properties := object.Get("properties")
	if rank := properties.Index(key); rank >= 0 {
		return rank, properties.Members[rank].Value
	}
	others := object.Get("additionalProperties")
	if w.masking && others.Is("false") { // it may be a secret's key, misspelt
		others = secretSchema
	}
	return len(properties.Entries()), others
}
