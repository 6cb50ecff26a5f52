package flow

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"hash"
	"maps"
	"slices"
	"strings"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow/internal/expression"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow/internal/shape"
)

// A checker turns a definition into a flow, and goes on after a mistake to find the others.
type checker struct {
	ctx        context.Context
	definition Definition
	flow       *Flow
	mistakes   []error
	digest     hash.Hash
}

func (c *checker) errorf(at, format string, args ...any) {
	text := strings.ReplaceAll(fmt.Sprintf(format, args...), "\n", " ")
	c.mistakes = append(c.mistakes, errors.New(strings.TrimPrefix(at, ".")+": "+text))
}

func (c *checker) report(at string, errs ...error) {
	for _, err := range errs {
		if err != nil {
			c.errorf(at, "%v", err)
		}
	}
}

// sign adds to the digest what a stored run depends on.
func (c *checker) sign(values ...any) {
	for _, value := range values {
		if raw, ok := value.(json.RawMessage); ok {
			value, _ = expression.Decode(raw) // so that its spelling does not count
		}
		_ = json.NewEncoder(c.digest).Encode(value) // all are plain data
	}
}

func (c *checker) contract(at string, raw json.RawMessage) contract {
	c.sign(raw)
	schema, err := shape.Compile(raw)
	if err != nil {
		c.report(at, err)
		return contract{raw: raw}
	}
	return contract{raw, shape.Read(raw), schema}
}

func (c *checker) object(at string, raw json.RawMessage) contract {
	made := c.contract(at, raw)
	if !made.shape.May(shape.Object) {
		c.errorf(at, "want the schema of an object, got that of %s", made.shape.Kinds)
	}
	return made
}

// tool returns the tool that is given as a value or by name, or nil after a mistake.
func (c *checker) tool(at string, tool *runtime.Tool, name string) *runtime.Tool {
	var err error
	switch {
	case (tool == nil) == (name == ""):
		err = errors.New("want either a tool or the name of one")
	case tool == nil && c.definition.Tools == nil:
		err = fmt.Errorf("the definition has no Tools in which to find %q", name)
	case tool == nil:
		tool, err = c.definition.Tools.Lookup(c.ctx, name)
	}
	if err != nil {
		c.report(at+".tool", err)
		return nil
	}
	return tool
}

// A place is a point in a flow, from which some nodes lie behind.
type place struct {
	graph   *graph
	earlier []*node // those in graph, the nearest first
}

// outward goes from a place to that of the node around it, and so on.
func (p place) outward(yield func(place) bool) {
	for yield(p) && p.graph.owner != nil {
		p = p.graph.owner.place
	}
}

func (c *checker) scope(p place) expression.Scope {
	variables := map[string]*shape.Shape{}
	for around := range p.outward {
		if owner := around.graph.owner; owner != nil {
			variables["index"] = shape.Of(shape.Number)
			if owner.kind == "foreach" {
				variables["item"] = owner.item
				break
			}
		}
	}
	return expression.Scope{Variables: variables, Flow: func(name string) (*shape.Shape, error) { return c.resolve(p, name) }}
}

// resolve returns the shape of flow.<name> at a place.
func (c *checker) resolve(p place, name string) (*shape.Shape, error) {
	if name == "input" {
		return c.flow.input.shape, nil
	}
	n := c.flow.nodes[name]
	if n == nil {
		return nil, c.noNode(name, "input")
	}
	for around := range p.outward {
		switch {
		case n == around.graph.owner && n.kind == "foreach":
			return shape.Record(map[string]*shape.Shape{"item": n.item, "index": shape.Of(shape.Number)}), nil
		case n == around.graph.owner:
			return shape.Record(map[string]*shape.Shape{"output": nil, "index": shape.Of(shape.Number)}), nil
		case slices.Contains(around.earlier, n), n.graph == around.graph && n.graph.broken:
			return shape.Record(map[string]*shape.Shape{"output": n.output, "error": shape.Of(shape.String)}), nil
		case n.graph == around.graph:
			return nil, fmt.Errorf("%s has not run by then, as no edges lead from it to here", name)
		}
	}
	return nil, fmt.Errorf("%s is inside %s, and only that node's output is seen from outside", name, n.graph.owner.name)
}

func (c *checker) noNode(name string, others ...string) error {
	return fmt.Errorf("there is no node %q; %s", name, shape.Advice(name, append(slices.Sorted(maps.Keys(c.flow.nodes)), others...)))
}

// expression compiles source, which must be able to give a value like want.
func (c *checker) expression(at, source string, scope expression.Scope, want *shape.Shape) *expression.Expression {
	c.sign(source)
	e, mistakes := expression.Compile(source, scope)
	c.report(at, mistakes...)
	c.report(at, shape.Fit(e.Shape, want))
	return e
}

func (c *checker) template(at, source string, p place) *expression.Template {
	c.sign(source)
	t, mistakes := expression.CompileTemplate(source, c.scope(p))
	c.report(at, mistakes...)
	return t
}

// compile checks the nodes of a graph, each after those that it can name, and then its output.
func (c *checker) compile(g *graph, want contract) {
	for _, n := range g.nodes {
		c.sign(n.name, n.kind, n.handler.To)
		for _, e := range n.out {
			c.sign(e.to.name, e.kind)
		}
		n.action = n.spec.compile(c, n)
	}
	end := g.end()
	if len(g.body.OutputMap) > 0 || len(want.shape.Names()) > 0 {
		g.outputs = c.mapping(g.at+".output_map", g.body.OutputMap, want, c.scope(end))
		c.sources(g.at+".output_map", "the output", g.outputs, c.offers(end), false)
		g.output = g.outputs.shape
		return
	}
	// With a choice of ways, any node may be the last.
	if i := slices.IndexFunc(end.earlier, (*node).gives); i >= 0 && !slices.ContainsFunc(g.nodes, (*node).chooses) {
		g.output = end.earlier[i].output
		if err := shape.Fit(g.output, want.shape); err != nil {
			c.errorf("output_schema", "the output of %s does not fit: %v", end.earlier[i].name, err)
		}
	}
}
