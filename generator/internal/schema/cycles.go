package schema

import (
	"slices"

	"github.com/toolgen-dev/toolgen/generator/internal/ir"
)

// cycles returns the named types within root that contain themselves, by Tarjan's algorithm.
func cycles(root *ir.Type) map[*ir.Type]bool {
	f := cycleFinder{order: map[*ir.Type]int{}, cyclic: map[*ir.Type]bool{}}
	f.visit(root)
	return f.cyclic
}

type cycleFinder struct {
	order  map[*ir.Type]int // the position on the stack plus one, or finished
	stack  []*ir.Type
	cyclic map[*ir.Type]bool
}

const finished = 1 << 30

// visit returns the earliest position on the stack that t reaches.
func (f *cycleFinder) visit(t *ir.Type) int {
	if position := f.order[t]; position > 0 {
		return position
	}
	f.stack = append(f.stack, t)
	own := len(f.stack)
	f.order[t] = own
	earliest := own
	for _, child := range t.Children() {
		earliest = min(earliest, f.visit(child))
	}
	if earliest < own {
		return earliest
	}
	component := f.stack[own-1:]
	for _, member := range component {
		f.order[member] = finished
		f.cyclic[member] = member.Name != "" && (len(component) > 1 || slices.Contains(t.Children(), t))
	}
	f.stack = f.stack[:own-1]
	return finished
}
