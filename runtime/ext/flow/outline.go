package flow

import (
	"cmp"
	"slices"
)

// An OutlineNode is what a drawing shows of a node, or of the [Start] or [End] of a flow or a [Body].
type OutlineNode struct {
	Name        string `json:"name"`
	DisplayName string `json:"display_name,omitempty"`
	// Kind is as a YAML file spells it, such as "tool". It is empty for the two ends.
	Kind  string        `json:"kind,omitempty"`
	Edges []OutlineEdge `json:"edges,omitempty"`
	Body  []OutlineNode `json:"body,omitempty"`
}

// An OutlineEdge leads to another node of the same list.
type OutlineEdge struct {
	// To is that node's index.
	To int `json:"to"`
	// Label is a branch's condition.
	Label   string `json:"label,omitempty"`
	OnError bool   `json:"on_error,omitempty"`
}

// Outline returns the flow's nodes between its two ends, for a drawing of your own.
func (f *Flow) Outline() []OutlineNode { return f.root.outline() }

func (g *graph) outline() []OutlineNode {
	nodes := slices.Concat([]*node{g.start}, g.nodes, []*node{g.finish})
	index := make(map[*node]int, len(nodes))
	for i, n := range nodes {
		index[n] = i
	}
	outline := make([]OutlineNode, len(nodes))
	for i, n := range nodes {
		shown := OutlineNode{Name: n.name, DisplayName: n.title, Kind: n.kind}
		for _, e := range n.out {
			edge := OutlineEdge{To: index[e.to], OnError: e.kind == onFailure}
			if n.kind == "branch" && !edge.OnError {
				edge.Label = cmp.Or(e.label, "otherwise")
			}
			shown.Edges = append(shown.Edges, edge)
		}
		if len(n.out) == 0 && n != g.finish {
			shown.Edges = []OutlineEdge{{To: index[g.finish]}}
		}
		if n.inner != nil {
			shown.Body = n.inner.outline()
		}
		outline[i] = shown
	}
	return outline
}
