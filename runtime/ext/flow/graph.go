package flow

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/toolgen-dev/toolgen/runtime/ext/flow/internal/shape"
)

// maxNodes bounds a search of the nodes behind one, which each may need.
const maxNodes = 1000

// A graph is the nodes of a flow or of a body.
type graph struct {
	at    string
	body  Body
	owner *node // nil for the flow's own

	start, finish *node
	nodes         []*node // each after those that it waits for
	named         map[string]*node
	broken        bool // its edges have a mistake, so its order means little

	outputs *mapping // nil if the output is the last node's
	output  *shape.Shape
}

type node struct {
	outline
	place
	number  int // within its graph, in which start and end have the first two
	at      string
	spec    Node
	in, out []*edge

	inner  *graph       // its body
	item   *shape.Shape // of a foreach
	output *shape.Shape
	silent bool // its output is no data, for later nodes or for the flow
	action action
}

func (n *node) gives() bool   { return !n.silent }
func (n *node) chooses() bool { return n.kind == "branch" || n.handler.To != "" }

type edge struct {
	from, to *node
	kind     edgeKind
	label    string
}

type edgeKind string

const (
	onSuccess edgeKind = "success"
	onCase    edgeKind = "case"
	onFailure edgeKind = "failure"
)

var nodeName = regexp.MustCompile(`^[\pL_][\pL\pN_-]*$`) // a counted repeat of these classes is slow to compile

// declare names the nodes of a body, at any depth, and connects them.
func (c *checker) declare(at string, owner *node, body Body) *graph {
	g := &graph{at: at, body: body, owner: owner, named: map[string]*node{}}
	g.start, g.finish = &node{outline: outline{name: Start}}, &node{outline: outline{name: End}, number: 1}
	if len(body.Nodes) == 0 {
		c.errorf(at+".nodes", "want at least one node")
	}
	for i, spec := range body.Nodes {
		at := fmt.Sprintf("%s.nodes[%d]", at, i)
		if spec == nil {
			c.errorf(at, "the node is nil")
			continue
		}
		if len(c.flow.nodes) >= maxNodes || len(g.nodes) >= maxNodes {
			c.errorf(at, "a flow can have %d nodes at most", maxNodes)
			break
		}
		n := &node{outline: spec.outline(), number: len(g.nodes) + 2, at: at, spec: spec}
		n.place = place{g, n}
		c.name(n)
		if g.nodes = append(g.nodes, n); n.body != nil {
			n.inner = c.declare(at, n, *n.body)
		}
	}
	before := len(c.mistakes)
	c.connect(g)
	c.sort(g)
	g.broken = len(c.mistakes) > before
	return g
}

func (c *checker) name(n *node) {
	switch {
	case n.name == "":
		c.errorf(n.at, "the node needs a name")
	case !nodeName.MatchString(n.name) || utf8.RuneCountInString(n.name) > 128:
		c.errorf(n.at+".name", "want letters, digits, _ and -, the first a letter or _, got %q", n.name)
	case n.name == Start || n.name == End || n.name == "input":
		c.errorf(n.at+".name", "start, end and input are taken; give the node another name")
	case c.flow.nodes[n.name] != nil:
		c.errorf(n.at+".name", "another node is named %q; give each its own name", n.name)
	default:
		c.flow.nodes[n.name], n.graph.named[n.name] = n, n
	}
}

// connect adds the edges of cases and error handlers, and then those that are listed or follow from the nodes' order.
func (c *checker) connect(g *graph) {
	for _, n := range g.nodes {
		for i, choice := range n.cases {
			link(n, c.endpoint(fmt.Sprintf("%s.branch[%d].to", n.at, i), g, choice.To, g.finish), onCase, choice.When)
		}
		if n.handler.To != "" {
			link(n, c.endpoint(n.at+".error_handler.to", g, n.handler.To, g.finish), onFailure, "")
		}
	}
	if len(g.body.Edges) == 0 {
		g.chain()
	}
	for i, e := range g.body.Edges {
		at := fmt.Sprintf("%s.edges[%d]", g.at, i)
		from, to := c.endpoint(at+".from", g, e.From, g.start), c.endpoint(at+".to", g, e.To, g.finish)
		if from != nil && !slices.ContainsFunc(from.out, func(e *edge) bool { return e.to == to && e.kind != onFailure }) {
			link(from, to, onSuccess, "")
		}
	}
}

func link(from, to *node, kind edgeKind, label string) {
	if to != nil {
		e := &edge{from, to, kind, label}
		from.out, to.in = append(from.out, e), append(to.in, e)
	}
}

// endpoint returns the node of g that an edge names, which may be terminal, or nil after a mistake.
func (c *checker) endpoint(at string, g *graph, name string, terminal *node) *node {
	switch n := c.flow.nodes[name]; {
	case name == terminal.name:
		return terminal
	case name == Start || name == End:
		c.errorf(at, "edges lead from start and to end, never the other way")
	case n == nil && !slices.ContainsFunc(g.body.Nodes, func(n Node) bool { return n != nil && n.outline().name == name }):
		c.report(at, c.noNode(name, terminal.name))
	case n != nil && n.graph != g:
		c.errorf(at, "%s is in another list of nodes, and an edge stays within its own", name)
	default:
		return n
	}
	return nil
}

// chain connects nodes in the order listed. One that a case or an error handler leads to is entered only that way,
// and the next of the others joins the ways again.
func (g *graph) chain() {
	loose := []*node{g.start}
	for _, n := range append(slices.Clone(g.nodes), g.finish) {
		if len(n.in) == 0 || n == g.finish {
			for _, from := range loose {
				link(from, n, onSuccess, "")
			}
			loose = nil
		}
		if !slices.ContainsFunc(n.cases, func(choice Case) bool { return choice.When == "" }) {
			loose = append(loose, n)
		}
	}
}

// sort puts each node after those that it waits for, and reports those that would wait for ever.
func (c *checker) sort(g *graph) {
	reached := map[*node]bool{}
	for n := range reach(g.start, func(n *node) []*edge { return n.out }) {
		reached[n] = true
	}
	var sorted, trail []*node
	seen := map[*node]bool{g.start: true}
	var visit func(n *node)
	visit = func(n *node) {
		if i := slices.Index(trail, n); i >= 0 {
			c.errorf(n.at, "the edges make a cycle, %s; to repeat nodes, put them in a loop", cycle(trail[i:]))
		}
		if seen[n] {
			return
		}
		seen[n], trail = true, append(trail, n)
		for _, e := range n.in {
			visit(e.from)
		}
		sorted, trail = append(sorted, n), trail[:len(trail)-1]
	}
	for _, n := range g.nodes {
		if visit(n); !reached[n] && c.flow.nodes[n.name] == n {
			c.errorf(n.at, "%s can never run, as no edges lead to it from start", n.name)
		}
	}
	g.nodes = sorted
}

// cycle spells out a trail that was found against the edges' direction.
func cycle(trail []*node) string {
	names := []string{trail[0].name}
	for _, n := range slices.Backward(trail) {
		names = append(names, n.name)
	}
	return strings.Join(names, " → ")
}
