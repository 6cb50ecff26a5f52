package flow

import (
	"errors"
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strings"

	"github.com/toolgen-dev/toolgen/runtime/ext/flow/internal/expression"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow/internal/shape"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/nearest"
)

// A mapping builds an object: a node's input, or an output.
type mapping struct {
	want        contract
	assignments []assignment
	byName      []string // the listed properties that have no assignment
	shape       *shape.Shape
}

type assignment struct {
	path       []string
	expression *expression.Expression // nil for a constant
	fallback   any
}

var plainKey = regexp.MustCompile(`^[\pL\pN_-]+$`)

func (c *checker) mapping(at string, assignments []Assignment, want contract, scope expression.Scope) *mapping {
	m := &mapping{want: want, shape: shape.Record(map[string]*shape.Shape{})}
	for _, a := range assignments {
		if plainKey.MatchString(a.Target) {
			c.assign(at+"."+a.Target, m, a, scope)
		} else {
			c.assign(fmt.Sprintf("%s[%q]", at, a.Target), m, a, scope)
		}
	}
	m.byName = slices.DeleteFunc(want.shape.Names(), m.shape.Lists)
	return m
}

func (c *checker) assign(at string, m *mapping, a Assignment, scope expression.Scope) {
	made := assignment{path: strings.Split(a.Target, ".")}
	if m.want.shape.Lists(a.Target) {
		made.path = []string{a.Target}
	}
	want, err := m.target(made.path)
	c.report(at, err)
	var got *shape.Shape
	if a.Expression != "" || a.Default == nil {
		made.expression = c.expression(at, a.Expression, scope, want)
		got = made.expression.Shape
	}
	if a.Default != nil {
		made.fallback = c.fallback(at, a.Default, want)
	}
	if len(made.path) > 1 {
		got = shape.Of(shape.Object)
	}
	m.assignments, m.shape.Properties[made.path[0]] = append(m.assignments, made), got
}

// target returns the shape that is wanted at path.
func (m *mapping) target(path []string) (*shape.Shape, error) {
	for _, other := range m.assignments {
		if n := min(len(path), len(other.path)); slices.Equal(path[:n], other.path[:n]) {
			return nil, fmt.Errorf("%s has an assignment already", strings.Join(other.path, "."))
		}
	}
	want := m.want.shape
	for _, name := range path {
		if name == "" {
			return nil, errors.New("want the name of a property as the target")
		}
		property, possible := want.Property(name)
		if !possible {
			return nil, fmt.Errorf("unknown property %q; %s", name, nearest.Advice(name, want.Names()))
		}
		want = property
	}
	return want, nil
}

func (c *checker) fallback(at string, given any, want *shape.Shape) any {
	data, err := expression.Encode(given)
	if err != nil {
		c.errorf(at, "the default is not JSON: %v", err)
		return nil
	}
	value, _ := expression.Decode(data) // it has just been written
	if err := shape.Fit(shape.Of(expression.Kind(value)), want); err != nil {
		c.errorf(at, "the default does not fit: %v", err)
	}
	return value
}

// An origin says where a value comes from: the output of a node, or else what about names.
type origin struct {
	node  *node
	about string
}

func (o origin) String() string {
	if o.node != nil {
		return "the output of " + o.node.name
	}
	return o.about
}

var flowInput = origin{about: "the flow's input"}

// offers foresees [view.offers].
func (c *checker) offers(p place) iter.Seq2[origin, *shape.Shape] {
	return func(yield func(origin, *shape.Shape) bool) {
		for around := range p.outward {
			for n := range around.earlier {
				if n.gives() && !yield(origin{node: n}, n.output) {
					return
				}
			}
			if owner := around.graph.owner; owner != nil && owner.kind == "foreach" && !yield(origin{about: "the item"}, owner.item) {
				return
			}
			if around.graph.broken && !yield(origin{}, nil) {
				return
			}
		}
		yield(flowInput, c.flow.input.shape)
	}
}

// sources checks the properties that have no assignment. With fills, a model supplies those that nothing else does.
func (c *checker) sources(at, whose string, m *mapping, offers iter.Seq2[origin, *shape.Shape], fills bool) {
	for _, name := range m.byName {
		want, _ := m.want.shape.Property(name)
		m.shape.Properties[name] = want
		supplied := fills
		for from, offered := range offers {
			got, possible := offered.Property(name)
			if supplied = supplied || possible; offered.Lists(name) {
				if err := shape.Fit(got, want); err != nil {
					c.errorf(at, "%s takes %q by name from %s, where it does not fit: %v", whose, name, from, err)
				}
				break
			}
		}
		if !supplied && m.want.shape.Requires(name) {
			c.errorf(at, "%s needs %q, which has no assignment and no source of that name", whose, name)
		}
	}
}
