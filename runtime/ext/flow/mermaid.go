package flow

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"
)

// Mermaid returns the flow as a Mermaid flowchart.
func (f *Flow) Mermaid() string {
	d := drawing{ids: map[*node]string{}}
	d.WriteString("flowchart TD\n")
	d.graph(f.root, "  ")
	return d.String()
}

type drawing struct {
	strings.Builder
	ids map[*node]string
}

// id does not use the node's name, which may be one of Mermaid's words, such as end.
func (d *drawing) id(n *node) string {
	if d.ids[n] == "" {
		d.ids[n] = fmt.Sprintf("n%d", len(d.ids))
	}
	return d.ids[n]
}

var outlines = map[string]string{"": "([%s])", "tool": "[%s]", "agent": "[[%s]]", "branch": "{%s}", "timer": "((%s))", "user_input": "[/%s/]"}

func (d *drawing) graph(g *graph, indent string) {
	nodes := append(append([]*node{g.start}, g.nodes...), g.finish)
	for _, n := range nodes {
		label := cmp.Or(n.title, n.name)
		if n.inner == nil {
			fmt.Fprintf(d, "%s%s"+outlines[n.kind]+"\n", indent, d.id(n), quoted(label))
			continue
		}
		fmt.Fprintf(d, "%ssubgraph %s [%s]\n", indent, d.id(n), quoted(label+" ("+n.kind+")"))
		d.graph(n.inner, indent+"  ")
		fmt.Fprintf(d, "%send\n", indent)
	}
	for _, n := range nodes {
		for _, e := range n.out {
			fmt.Fprintf(d, "%s%s %s %s\n", indent, d.id(n), arrow(e), d.id(e.to))
		}
		if len(n.out) == 0 && n != g.finish {
			fmt.Fprintf(d, "%s%s --> %s\n", indent, d.id(n), d.id(g.finish))
		}
	}
}

func arrow(e *edge) string {
	switch {
	case e.kind == onFailure:
		return "-.->|on error|"
	case e.from.kind == "branch":
		return "-->|" + quoted(cmp.Or(e.label, "otherwise")) + "|"
	}
	return "-->"
}

// quoted keeps text from being read as Mermaid, Markdown or HTML.
func quoted(text string) string {
	var out strings.Builder
	for _, r := range strings.Join(strings.Fields(text), " ") {
		if strings.ContainsRune("\"#&<>`|%$\\*", r) || unicode.IsControl(r) {
			fmt.Fprintf(&out, "#%d;", r)
		} else {
			out.WriteRune(r)
		}
	}
	return `"` + out.String() + `"`
}
