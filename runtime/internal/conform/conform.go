// Package conform rewrites a call's arguments into one plain form, guided by the tool's schema.
//
// It undoes the wrappers that lose nothing, drops null for absent values and
// orders keys. It does not validate: what does not fit is passed on as it came.
package conform

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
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
	return w.arguments(args)
}

// Mask returns args with every secret value replaced, and the secrets that it found.
// Where it cannot tell what is secret, as in broken JSON, it hides all.
func Mask(schema *jsontree.Value, args []byte) (masked []byte, secrets []string) {
	w := walker{root: schema, masking: true}
	masked, err := w.arguments(args)
	if err != nil {
		return []byte(hidden), w.secrets
	}
	return masked, w.secrets
}

const hidden = `"***"`

type walker struct {
	Options
	root     *jsontree.Value
	wrappers int
	masking  bool
	secrets  []string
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
	if w.masking && (isSecret(schema) || isSecret(w.follow(schema))) {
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
	inner := scan.Scanner{Text: text, Depth: in.Depth}
	kind := jsontree.KindAt(inner.Peek())
	if w.Strict || w.wrappers >= maxWrappers || kind == jsontree.Null || !w.admits(schema, kind) || scan.Valid(text, in.Depth) != nil {
		if w.masking && (kind == jsontree.Object || kind == jsontree.Array) {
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

type member struct {
	rank  int // the position in the schema; keys that it does not list come last
	key   string
	value []byte // nil for a null that means absent
}

func (w *walker) object(out []byte, in *scan.Scanner, schema *jsontree.Value) []byte {
	var members []member
	seen := map[string]bool{}
	in.Open()
	for first := true; in.More('}', first); first = false {
		m := w.member(in.Key(), in, schema)
		if _, repeated := seen[m.key]; repeated {
			in.Stop(fmt.Errorf("the key %.60q is repeated; send it once", m.key))
		}
		if seen[m.key] = m.value != nil; m.value != nil {
			members = append(members, m)
		}
	}
	if w.Defaults && in.Err == nil {
		members = append(members, w.defaults(schema, seen, in.Depth+1)...)
	}
	slices.SortStableFunc(members, func(a, b member) int {
		if w.Equate {
			return cmp.Compare(a.key, b.key)
		}
		return cmp.Compare(a.rank, b.rank)
	})

	out = append(out, '{')
	for i, m := range members {
		if i > 0 {
			out = append(out, ',')
		}
		out = append(append(scan.AppendString(out, m.key), ':'), m.value...)
	}
	return append(out, '}')
}

func (w *walker) member(key string, in *scan.Scanner, object *jsontree.Value) member {
	properties := object.Get("properties")
	rank := properties.Index(key)
	if rank < 0 {
		others := object.Get("additionalProperties")
		if w.masking && others.Is("false") { // it may be a secret's key, misspelt
			return member{len(properties.Entries()), key, w.hide(nil, in)}
		}
		return member{len(properties.Entries()), key, w.value(nil, in, others)}
	}
	schema := properties.Members[rank].Value
	if in.Peek() == 'n' && !object.Get("required").Has(key) && !w.names(schema, jsontree.Null) {
		in.Skip()
		return member{key: key}
	}
	return member{rank, key, w.value(nil, in, schema)}
}

func (w *walker) defaults(object *jsontree.Value, given map[string]bool, depth int) (members []member) {
	for rank, property := range object.Get("properties").Entries() {
		if value := property.Value.Get("default"); value != nil && !given[property.Key] {
			in := scan.Scanner{Text: value.String(), Depth: depth}
			members = append(members, member{rank, property.Key, w.value(nil, &in, property.Value)})
		}
	}
	return members
}

// hide skips a secret value, and notes each string and number in it.
func (w *walker) hide(out []byte, in *scan.Scanner) []byte {
	if secret, err := jsontree.Parse(in.Skip()); err == nil {
		w.note(secret)
	}
	return append(out, hidden...)
}

func (w *walker) note(secret *jsontree.Value) {
	if secret.Text != "" && (secret.Kind == jsontree.String || secret.Kind == jsontree.Number) {
		w.secrets = append(w.secrets, secret.Text)
	}
	for _, item := range secret.Items {
		w.note(item)
	}
	for _, m := range secret.Members {
		w.note(m.Value)
	}
}
