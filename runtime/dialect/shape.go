package dialect

import (
	"slices"

	"github.com/toolgen-dev/toolgen/runtime/internal/jsontree"
)

// A shape is a set of values, with references, allOf and lists of types worked out.
// Shapes form a graph, which has a cycle where the schema is recursive.
type shape struct {
	// A union has nothing else but notes. Its branches are not unions, and with none it fits no value.
	union    bool
	branches []slot

	kind  string // a type of JSON Schema, or "" for any value
	enum  []*value
	rules []jsontree.Member // keywords that a form may or may not have
	notes []string          // what no form is told but in words

	properties []property
	index      map[string]int
	others     *slot // what the other keys hold, if the object is a map
	closed     bool
	bare       bool // the object's schema does not even have an empty list of properties
	items      slot

	// name and about come from the definition that a reference first led to.
	name, about string
	reading     bool
}

// A slot is one use of a shape, with what is said of it there.
type slot struct {
	*shape
	description string
	annotations []jsontree.Member
}

type property struct {
	slot
	key      string
	required bool
}

func (s *shape) impossible() bool { return s.union && !s.reading && len(s.branches) == 0 }

// choices returns the branches of a union, or else the shape itself.
func (s *shape) choices() []slot {
	if s.union {
		return s.branches
	}
	return []slot{{shape: s}}
}

func (s *shape) nullable() bool {
	return slices.ContainsFunc(s.choices(), func(c slot) bool { return c.kind == "null" || c.kind == "" })
}

func (s *shape) property(key string) *property {
	if i, ok := s.index[key]; ok {
		return &s.properties[i]
	}
	return nil
}

func (s *shape) add(p property) {
	if s.index == nil {
		s.index = map[string]int{}
	}
	s.index[p.key] = len(s.properties)
	s.properties = append(s.properties, p)
}

func (s *shape) note(note string) {
	if !slices.Contains(s.notes, note) {
		s.notes = append(s.notes, note)
	}
}

// parts returns the shapes directly inside s.
func (s *shape) parts() []*shape {
	var parts []*shape
	for _, branch := range s.branches {
		parts = append(parts, branch.shape)
	}
	for _, p := range s.properties {
		parts = append(parts, p.shape)
	}
	if s.others != nil {
		parts = append(parts, s.others.shape)
	}
	if s.items.shape != nil {
		parts = append(parts, s.items.shape)
	}
	return parts
}

// A census says how the shapes under a root are connected.
type census struct {
	uses map[*shape]int
	// recursive holds a shape of every cycle. Shapes are in one component if each leads to the other.
	recursive map[*shape]bool
	component map[*shape]int

	order map[*shape]int
	open  map[*shape]bool
	stack []*shape
}

func survey(root *shape) *census {
	c := &census{
		uses: map[*shape]int{}, recursive: map[*shape]bool{}, component: map[*shape]int{},
		order: map[*shape]int{}, open: map[*shape]bool{},
	}
	c.visit(root)
	return c
}

// visit is Tarjan's algorithm. It returns the earliest unfinished shape that s leads to.
func (c *census) visit(s *shape) int {
	order, base := len(c.order)+1, len(c.stack)
	c.order[s], c.open[s], c.stack = order, true, append(c.stack, s)
	low := order
	for _, part := range s.parts() {
		c.uses[part]++
		if c.order[part] == 0 {
			low = min(low, c.visit(part))
		} else if c.component[part] == 0 {
			low = min(low, c.order[part])
			c.recursive[part] = c.recursive[part] || c.open[part]
		}
	}
	if c.open[s] = false; low == order {
		for _, member := range c.stack[base:] {
			c.component[member] = order
		}
		c.stack = c.stack[:base]
	}
	return low
}
