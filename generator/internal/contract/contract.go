// Package contract compares two versions of some tools, as their callers see them.
package contract

import (
	"fmt"
	"slices"

	"github.com/toolgen-dev/toolgen/generator/internal/ir"
)

// A Change is one difference in a tool.
type Change struct {
	Package string `json:"package"`
	Tool    string `json:"tool"`
	// Path leads to an argument, or begins with "result" or "ask". It is empty for the tool itself.
	Path    string `json:"path,omitempty"`
	Message string `json:"message"`
	// Breaking says that a call which worked may now fail, that a result may lack what it had, or that a safeguard is gone.
	Breaking bool `json:"breaking"`
}

type located struct {
	*ir.Tool
	pkg string
}

// Ways to tell that two tools are the same one, the surest first. A model does not see a tool move between packages.
var identities = []func(t located) string{
	func(t located) string { return t.pkg + " " + t.Name + " " + t.When() },
	func(t located) string { return t.pkg + " " + t.Name },
	func(t located) string { return t.Name },
	func(t located) string { return t.pkg + " " + t.FullName() },
}

// Compare lists the changes from the tools of before to those of after, in source order with new tools last.
func Compare(before, after []*ir.Package) []Change {
	old, added := locate(before), locate(after)
	successors := map[*ir.Tool]located{}
	for _, identity := range identities {
		unmatched := map[string]*ir.Tool{}
		for _, t := range slices.Backward(old) {
			if successors[t.Tool].Tool == nil {
				unmatched[identity(t)] = t.Tool
			}
		}
		added = slices.DeleteFunc(added, func(t located) bool {
			match := unmatched[identity(t)]
			if delete(unmatched, identity(t)); match != nil {
				successors[match] = t
			}
			return match != nil
		})
	}
	var changes []Change
	for _, t := range old {
		c := comparer{subject: t, seen: map[[2]*ir.Type]bool{}}
		c.tool(t.Tool, successors[t.Tool].Tool)
		changes = append(changes, c.changes...)
	}
	for _, t := range added {
		changes = append(changes, Change{Package: t.pkg, Tool: t.Name, Message: "added"})
	}
	return changes
}

func locate(pkgs []*ir.Package) (tools []located) {
	for _, pkg := range pkgs {
		for _, tool := range pkg.Tools {
			tools = append(tools, located{tool, pkg.Path})
		}
	}
	return tools
}

// A comparer collects the changes in one tool.
type comparer struct {
	subject located
	changes []Change
	seen    map[[2]*ir.Type]bool // a type that is used twice, or holds itself, is reported once
}

func (c *comparer) report(breaking bool, path, format string, args ...any) {
	c.changes = append(c.changes, Change{c.subject.pkg, c.subject.Name, path, fmt.Sprintf(format, args...), breaking})
}

func (c *comparer) firstVisit(old, now *ir.Type) bool {
	pair := [2]*ir.Type{old.Core(), now.Core()}
	first := !c.seen[pair]
	c.seen[pair] = true
	return first
}

func (c *comparer) tool(old, now *ir.Tool) {
	if now == nil {
		c.report(true, "", "removed")
		return
	}
	if old.Name != now.Name {
		c.report(true, "", "renamed to %s", now.Name)
	} else if old.Description != now.Description {
		c.report(false, "", "description changed")
	}
	if old.When() != now.When() {
		c.report(now.When() != "", "", "build constraint changed from %s to %s", orNone(old.When()), orNone(now.When()))
	}
	c.safeguards(old, now)
	c.injected(old, now)
	c.policies(old.Config, now.Config)
	c.parameters("", old.Input.Object, now.Input.Object)
	c.parameters("ask", asked(old), asked(now))
	c.result("result", old.Output, now.Output)
}

func asked(tool *ir.Tool) *ir.Type {
	if tool.Ask == nil {
		return &ir.Type{Kind: ir.Object}
	}
	return tool.Ask.Object
}

func orNone(text string) string {
	if text == "" {
		return "none"
	}
	return text
}

func join(path, name string) string {
	if path == "" {
		return name
	}
	return path + "." + name
}
