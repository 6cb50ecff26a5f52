package flow

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow/internal/expression"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow/internal/shape"
	"github.com/toolgen-dev/toolgen/runtime/nearest"
)

// A checker turns a definition into a flow, and goes on after a mistake to find the others.
type checker struct {
	ctx        context.Context
	definition Definition
	flow       *Flow
	mistakes   []error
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

// tool returns the tool that is given as a value or by name, or nil after a mistake.
func (c *checker) tool(at string, tool *runtime.Tool, name string) *runtime.Tool {
	var err error
	switch {
	case (tool == nil) == (name == ""):
		err = errors.New("want either a tool or the name of one")
	case tool == nil && c.definition.Tools == nil:
		err = fmt.Errorf("the definition has no Tools in which to find %q", name)
	case tool == nil:
		tool, err = c.definition.Tools.Lookup(withEveryPermission(c.ctx), name)
	}
	if err != nil {
		c.report(at+".tool", err)
		return nil
	}
	return tool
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
		case around.follows(n), n.graph == around.graph && n.graph.broken:
			return shape.Record(map[string]*shape.Shape{"output": n.output, "error": shape.Of(shape.String)}), nil
		case n.graph == around.graph:
			return nil, fmt.Errorf("%s has not run by then, as no edges lead from it to here", name)
		}
	}
	return nil, fmt.Errorf("%s is inside %s, and only that node's output is seen from outside", name, n.graph.owner.name)
}

func (c *checker) noNode(name string, others ...string) error {
	return fmt.Errorf("there is no node %q; %s", name, nearest.Advice(name, append(slices.Sorted(maps.Keys(c.flow.nodes)), others...)))
}

// expression compiles source, which must be able to give a value like want.
func (c *checker) expression(at, source string, scope expression.Scope, want *shape.Shape) *expression.Expression {
	e, mistakes := expression.Compile(source, scope)
	c.report(at, mistakes...)
	c.report(at, shape.Fit(e.Shape, want))
	return e
}

func (c *checker) template(at, source string, p place) *expression.Template {
	t, mistakes := expression.CompileTemplate(source, c.scope(p))
	c.report(at, mistakes...)
	return t
}

// compile checks the nodes of a graph, each after those that it can name, and then its output.
func (c *checker) compile(g *graph, want contract) {
	for _, n := range g.nodes {
		n.action = n.spec.compile(c, n)
	}
	end := g.end()
	if len(g.body.OutputMap) > 0 || len(want.shape.Names()) > 0 {
		g.outputs = c.mapping(g.at+".output_map", g.body.OutputMap, want, c.scope(end))
		c.sources(g.at+".output_map", "the output", g.outputs, c.offers(end), false)
		g.output = g.outputs.shape
		return
	}
	if slices.ContainsFunc(g.nodes, (*node).chooses) { // any node may be the last
		return
	}
	for last := range end.earlier {
		if last.gives() {
			g.output = last.output
			if err := shape.Fit(g.output, want.shape); err != nil {
				c.errorf("output_schema", "the output of %s does not fit: %v", last.name, err)
			}
			return
		}
	}
}
