package schema

import (
	"encoding/json"

	"github.com/toolgen-dev/toolgen/generator/internal/ir"
)

// A Size says how large a schema is. Each count stops growing far past its limit.
type Size struct {
	Values    int // the schemas within it
	Levels    int // the objects and arrays within one another
	TextBytes int // names, descriptions and literals
}

func (s *Size) add(part Size) {
	const plenty = 1 << 28
	s.Values = min(s.Values+part.Values, plenty)
	s.TextBytes = min(s.TextBytes+part.TextBytes, plenty)
	s.Levels = max(s.Levels, part.Levels)
}

// Measure estimates the size of the schema of t without making it. A type that is used
// twice is written twice, so a few levels of that can make it huge.
func Measure(t *ir.Type) Size {
	m := measurer{cyclic: cycles(t), sizes: map[*ir.Type]Size{}, defined: map[*ir.Type]bool{}}
	total := m.inline(t)
	for i := 0; i < len(m.defs); i++ {
		total.add(m.inline(m.defs[i]))
	}
	return total
}

type measurer struct {
	cyclic, defined map[*ir.Type]bool
	defs            []*ir.Type
	sizes           map[*ir.Type]Size
}

// of returns the size of t where it is used.
func (m *measurer) of(t *ir.Type) Size {
	if !m.cyclic[t] {
		return m.inline(t)
	}
	if !m.defined[t] {
		m.defined[t], m.defs = true, append(m.defs, t)
	}
	return Size{Values: 1}
}

func (m *measurer) inline(t *ir.Type) Size {
	if size, known := m.sizes[t]; known {
		return size
	}
	size := Size{Values: 1, TextBytes: textBytes(t)}
	m.sizes[t] = size
	for _, child := range t.Children() {
		size.add(m.of(child))
	}
	if t.Key != nil {
		size.add(m.of(t.Key))
	}
	switch t.Kind {
	case ir.Slice, ir.Array, ir.Map, ir.Object:
		size.Levels++
	}
	m.sizes[t] = size
	return size
}

// textBytes counts the text of t's own schema, without that of the types within it.
func textBytes(t *ir.Type) int {
	n := len(t.Description) + len(t.Schema) + len(t.Rules.Pattern) + totalBytes(t.Rules.OneOf)
	for _, value := range t.Values {
		n += len(value.Name) + len(value.Description)
	}
	for _, field := range t.Fields {
		n += len(field.Name) + len(field.Title) + len(field.Description) + len(field.Default) + totalBytes(field.Examples)
	}
	return n
}

func totalBytes(literals []json.RawMessage) (n int) {
	for _, literal := range literals {
		n += len(literal)
	}
	return n
}
