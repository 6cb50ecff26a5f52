package conform

import (
	"bytes"
	"slices"

	"github.com/toolgen-dev/toolgen/runtime/internal/jsontree"
	"github.com/toolgen-dev/toolgen/runtime/internal/scan"
)

// nullWords are the ways in which models write null as a string. "none" is not one, as it may mean "no limit" or zero.
var nullWords = []string{"null", "Null", "NULL", "None"}

// QuotedNulls returns args in their plain form if they have a string that stands for null, and otherwise nil.
// A generated decoder cannot tell such a string by itself: it learns a value's type only once it is bound to set it.
func QuotedNulls(schema *jsontree.Value, args []byte) []byte {
	if !slices.ContainsFunc(nullWords, func(word string) bool { return bytes.Contains(args, []byte(`"`+word)) }) {
		return nil
	}
	w := walker{root: schema}
	plain, err := w.arguments(args)
	if err != nil || !w.unquotedNull {
		return nil
	}
	return plain
}

// meansAbsent reports whether the next value is a null for an optional key that has no use for one.
func (w *walker) meansAbsent(in *scan.Scanner, object *jsontree.Value, key string) bool {
	next := in.Peek()
	if next != 'n' && (next != '"' || w.Strict) {
		return false
	}
	schema := object.Get("properties").Get(key)
	if schema == nil || next == '"' && w.admits(schema, jsontree.String) || object.Get("required").Has(key) || w.names(schema, jsontree.Null) {
		return false
	}
	ahead := in.Lookahead()
	return next == 'n' || w.readsAsNull(ahead.ReadString())
}

// readsAsNull reports whether text, which came where no string fits and null does, stands for null.
func (w *walker) readsAsNull(text string) bool {
	if w.Strict || !slices.Contains(nullWords, text) {
		return false
	}
	w.unquotedNull = true
	return true
}
