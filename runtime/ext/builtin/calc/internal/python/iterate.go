package python

import "iter"

// A next gives the following item, or false at the end.
type next func() (value, bool)

// An iterator is what zip, enumerate, reversed and generator expressions give. It is used up as it is read.
type iterator struct {
	kind string
	next next
}

func (m *machine) newIterator(kind string, following next) *iterator {
	m.reserve(2, itemBytes)
	var running, done bool
	return &iterator{kind, func() (value, bool) {
		if running {
			panic(valueError("generator already executing"))
		}
		if done {
			return nil, false
		}
		m.spend(1)
		m.descend()
		defer m.ascend()
		running = true
		item, ok := following()
		running, done = false, !ok
		return item, ok
	}}
}

func (m *machine) iterate(v value) next {
	switch source := v.(type) {
	case *iterator:
		return source.next
	case *dict:
		v = list(source.keys)
	case set:
		v = list(source.keys)
	case string, list, tuple, *span:
	default:
		panic(typeError("'%s' object is not iterable", typeName(v)))
	}
	return m.count(m.sequence(v))
}

// count gives at(0), at(1) and so on.
func (m *machine) count(length int, at func(int) value) next {
	i := 0
	return func() (value, bool) {
		if i == length {
			return nil, false
		}
		m.spend(1)
		i++
		return at(i - 1), true
	}
}

func (m *machine) each(v value) iter.Seq[value] {
	return func(yield func(value) bool) {
		for following := m.iterate(v); ; {
			if item, ok := following(); !ok || !yield(item) {
				return
			}
		}
	}
}

func (m *machine) collect(v value) []value {
	known, _ := size(v)
	m.reserve(known, itemBytes)
	items := make([]value, 0, known)
	for item := range m.each(v) {
		if len(items) >= known {
			m.reserve(1, itemBytes)
		}
		items = append(items, item)
	}
	return items
}

func (m *machine) unpack(v value, want int) []value {
	items := make([]value, 0, want)
	for item := range m.each(v) {
		if len(items) == want {
			panic(valueError("too many values to unpack (expected %d)", want))
		}
		items = append(items, item)
	}
	if len(items) < want {
		panic(valueError("not enough values to unpack (expected %d, got %d)", want, len(items)))
	}
	return items
}
