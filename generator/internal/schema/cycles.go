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

// Size estimates how many schemas the document for t holds. A type that is used
// twice is written twice, so a few levels of that can make it huge.
func Size(t *ir.Type) int {
	const plenty = 1 << 24
	cyclic, sizes := cycles(t), map[*ir.Type]int{}
	total := 0
	var size func(*ir.Type) int
	size = func(t *ir.Type) int {
		if sizes[t] > 0 {
			return sizes[t]
		}
		n := 1
		sizes[t] = 1
		for _, child := range t.Children() {
			n = min(n+size(child), plenty)
		}
		if cyclic[t] {
			total = min(total+n, plenty)
			return 1
		}
		sizes[t] = n
		return n
	}
	return size(t) + total
}
