package flow

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/toolgen-dev/toolgen/runtime/ext/flow/internal/expression"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow/internal/shape"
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
	c.sign(a.Target, a.Default)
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
			return nil, fmt.Errorf("unknown property %q; %s", name, shape.Advice(name, want.Names()))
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

// An offer is a value from which inputs may be taken by name.
type offer struct {
	about string
	shape *shape.Shape
}

// offers foresees [view.offers].
func (c *checker) offers(p place) (offers []offer) {
	for around := range p.outward {
		for _, n := range around.earlier {
			if n.gives() {
				offers = append(offers, offer{"the output of " + n.name, n.output})
			}
		}
		if owner := around.graph.owner; owner != nil && owner.kind == "foreach" {
			offers = append(offers, offer{"the item", owner.item})
		}
		if around.graph.broken {
			offers = append(offers, offer{})
		}
	}
	return append(offers, offer{"the flow's input", c.flow.input.shape})
}

// sources checks the properties that have no assignment. With fills, a model supplies those that nothing else does.
func (c *checker) sources(at, whose string, m *mapping, offers []offer, fills bool) {
	for _, name := range m.byName {
		want, _ := m.want.shape.Property(name)
		m.shape.Properties[name] = want
		if i := slices.IndexFunc(offers, func(o offer) bool { return o.shape.Lists(name) }); i >= 0 {
			if err := shape.Fit(offers[i].shape.Properties[name], want); err != nil {
				c.errorf(at, "%s takes %q by name from %s, where it does not fit: %v", whose, name, offers[i].about, err)
			}
			continue
		}
		mayHave := func(o offer) bool { _, possible := o.shape.Property(name); return possible }
		if m.want.shape.Requires(name) && !fills && !slices.ContainsFunc(offers, mayHave) {
			c.errorf(at, "%s needs %q, which has no assignment and no source of that name", whose, name)
		}
	}
}

// A source is the data that a mapping draws on in a run.
type source interface {
	// variables returns what an expression sees, given the names that it uses after "flow.".
	variables(uses []string) map[string]any
	// offers goes through the values from which inputs are taken by name, the nearest first.
	offers(yield func(name string, value any) bool)
}

// build returns the object, and the required properties that have neither an assignment nor a source.
func (m *mapping) build(from source) (object map[string]any, missing []string, err error) {
	object = map[string]any{}
	for _, a := range m.assignments {
		value, err := a.value(from)
		if err != nil {
			return nil, nil, err
		}
		if value != nil {
			put(object, a.path, value)
		}
	}
	for _, name := range m.byName {
		if value := named(from, name); value != nil {
			object[name] = value
		} else if m.want.shape.Requires(name) {
			missing = append(missing, name)
		}
	}
	// Nil counts as absent, except where null is the only way to say so.
	for _, name := range m.want.shape.Names() {
		if property := m.want.shape.Properties[name]; object[name] == nil && m.want.shape.Requires(name) && property != nil && property.May(shape.Null) {
			object[name], missing = nil, slices.DeleteFunc(missing, func(other string) bool { return other == name })
		}
	}
	return object, missing, nil
}

func (a assignment) value(from source) (any, error) {
	if a.expression == nil {
		return a.fallback, nil
	}
	value, err := evaluate(a.expression, from)
	if value == nil && a.fallback != nil && (err == nil || errors.Is(err, expression.ErrNoItem)) {
		return a.fallback, nil
	}
	return value, err
}

func evaluate(e *expression.Expression, from source) (any, error) {
	return e.Eval(from.variables(e.Uses))
}

func named(from source, name string) any {
	for _, offered := range from.offers {
		if object, ok := offered.(map[string]any); ok && object[name] != nil {
			return object[name]
		}
	}
	return nil
}

// put only ever writes to objects of its own, as no target lies inside another.
func put(object map[string]any, path []string, value any) {
	for _, name := range path[:len(path)-1] {
		inner, ok := object[name].(map[string]any)
		if !ok {
			inner = map[string]any{}
			object[name] = inner
		}
		object = inner
	}
	object[path[len(path)-1]] = value
}
