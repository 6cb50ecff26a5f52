package python

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/go-python/gpython/ast"
)

// A dict keeps its keys in the order in which they came.
type dict struct {
	keys, values []value
	places       map[string]int // by the hash of the key
}

// A set is a dict whose values are all None.
type set struct{ *dict }

func (m *machine) newDict() *dict {
	m.reserve(6, itemBytes)
	return &dict{places: map[string]int{}}
}

// hash returns a text that is the same for two values just when they are equal, as 1, 1.0 and True are.
func (m *machine) hash(v value) string {
	m.spend(2)
	switch v := numeric(v).(type) {
	case integer:
		m.spend(v.BitLen() / 64)
		return v.Text(16)
	case float64:
		if finite(v) && v == math.Trunc(v) {
			return m.hash(truncate(v))
		}
		return "~" + formatFloat(v)
	case string:
		m.spend(len(v) / 32)
		return strconv.Itoa(len(v)) + ":" + v
	case tuple:
		return m.hashItems(v)
	case *span:
		return "range" + m.hashItems(tuple{newInt(v.length), v.at(0), v.step}[:1+min(v.length, 2)])
	case *iterator, *function:
		return fmt.Sprintf("%p", v)
	case nil, module:
		return typeName(v)
	}
	panic(typeError("unhashable type: '%s'", typeName(v)))
}

func (m *machine) hashItems(items tuple) string {
	m.descend()
	defer m.ascend()
	parts := make([]string, len(items))
	for i, item := range items {
		parts[i] = m.hash(item)
		m.reserve(len(parts[i]), 1)
	}
	return "(" + strings.Join(parts, ",") + ")"
}

func (m *machine) put(d *dict, key, v value) {
	hash := m.hash(key)
	if place, ok := d.places[hash]; ok {
		d.values[place] = v
		return
	}
	m.reserve(1, 2*itemBytes+len(hash))
	d.places[hash] = len(d.keys)
	d.keys, d.values = append(d.keys, key), append(d.values, v)
}

func (m *machine) get(d *dict, key value) (value, bool) {
	place, ok := d.places[m.hash(key)]
	if !ok {
		return nil, false
	}
	return d.values[place], true
}

// within reports whether b has every key of a, with an equal value.
func (m *machine) within(a, b *dict) bool {
	for i, key := range a.keys {
		if v, ok := m.get(b, key); !ok || !m.equal(a.values[i], v) {
			return false
		}
	}
	return true
}

// dictOf returns the dict of pairs, or the merger of dicts.
func (m *machine) dictOf(sources ...value) *dict {
	d := m.newDict()
	for _, source := range sources {
		if source, ok := source.(*dict); ok {
			for i, key := range source.keys {
				m.put(d, key, source.values[i])
			}
			continue
		}
		for item := range m.each(source) {
			pair := m.unpack(item, 2)
			m.put(d, pair[0], pair[1])
		}
	}
	return d
}

// newSet orders numbers by size, which is how CPython's hashing happens to leave small ones.
func (m *machine) newSet(items value) set {
	d := m.newDict()
	for item := range m.each(items) {
		m.put(d, item, nil)
	}
	// As the values are all None, the places need not follow.
	if !slices.ContainsFunc(d.keys, func(key value) bool { return !isNumber(key) }) {
		slices.SortFunc(d.keys, func(a, b value) int {
			order, _ := m.order(a, b)
			return order
		})
	}
	return set{d}
}

// setOperator returns nil for an operator that sets lack.
func (m *machine) setOperator(op ast.OperatorNumber, a, b set) value {
	those := func(of, other set, shared bool) list {
		return slices.DeleteFunc(slices.Clone(of.keys), func(key value) bool { return m.contains(other, key) != shared })
	}
	switch op {
	case ast.BitOr:
		return m.newSet(list(slices.Concat(a.keys, b.keys)))
	case ast.BitAnd:
		if len(a.keys) < len(b.keys) { // of 1 and 1.0, CPython keeps the smaller set's
			a, b = b, a
		}
		return m.newSet(those(b, a, true))
	case ast.Sub:
		return m.newSet(those(a, b, false))
	case ast.BitXor:
		return m.newSet(append(those(a, b, false), those(b, a, false)...))
	}
	return nil
}
