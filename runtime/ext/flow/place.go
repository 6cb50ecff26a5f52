package flow

import (
	"iter"
	"slices"
)

// A place is the point in a graph at which a node begins, or the graph ends.
type place struct {
	graph *graph
	next  *node
}

func (g *graph) end() place { return place{g, g.finish} }

// outward goes from a place to that of the node around it, and so on.
func (p place) outward(yield func(place) bool) {
	for yield(p) && p.graph.owner != nil {
		p = p.graph.owner.place
	}
}

// earlier goes through the nodes of the graph that lie behind the place, the nearest first.
// Most searches end soon, and a list for each node would grow with the square of the flow.
func (p place) earlier(yield func(*node) bool) {
	if p.next == p.graph.finish {
		for _, n := range slices.Backward(p.graph.nodes) {
			if !yield(n) {
				return
			}
		}
		return
	}
	for n := range reach(p.next, func(n *node) []*edge { return n.in }) {
		if n != p.graph.start && !yield(n) {
			return
		}
	}
}

// follows reports whether n lies behind the place.
func (p place) follows(n *node) bool {
	if n.graph != p.graph || p.next == p.graph.finish {
		return n.graph == p.graph
	}
	for earlier := range p.earlier {
		if earlier == n {
			return true
		}
	}
	return false
}

// reach goes through the nodes that edges connect with n, the nearest first.
func reach(n *node, edges func(*node) []*edge) iter.Seq[*node] {
	return func(yield func(*node) bool) {
		var seen [maxNodes + 2]bool
		seen[n.number] = true
		queue := append(make([]*node, 0, len(seen)), n) // of a constant size, so neither is on the heap
		for i := 0; i < len(queue); i++ {
			for _, e := range edges(queue[i]) {
				next := e.from
				if next == queue[i] {
					next = e.to
				}
				if seen[next.number] {
					continue
				}
				if !yield(next) {
					return
				}
				queue, seen[next.number] = append(queue, next), true
			}
		}
	}
}
