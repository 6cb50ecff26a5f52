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
	// Strands says that a call which paused before the change may be unable to go on after it.
	Strands bool `json:"strands_paused_calls,omitempty"`
	// Tokens is how much the tool's definition has grown or shrunk. Only the first change of a tool has it, so the sum is the total.
	Tokens int `json:"tokens,omitempty"`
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
		c.size(t.Tool, successors[t.Tool].Tool)
		changes = append(changes, c.changes...)
	}
	for _, t := range added {
		changes = append(changes, Change{Package: t.pkg, Tool: t.Name, Message: "added", Tokens: tokens(t.Tool)})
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
	stored  bool                 // what is being compared is part of a paused call
}

// report records a change. One that breaks callers also strands the paused calls that hold what changed.
func (c *comparer) report(breaking bool, path, format string, args ...any) {
	c.record(breaking, breaking, path, format, args...)
}

// record is report for a change that may do one and not the other.
func (c *comparer) record(breaking, strands bool, path, format string, args ...any) {
	change := Change{Package: c.subject.pkg, Tool: c.subject.Name, Path: path, Message: fmt.Sprintf(format, args...), Breaking: breaking}
	switch change.Strands = strands && c.stored; {
	case change.Strands && mayPause(c.subject.Tool):
		change.Breaking = true
		change.Message += "; strands paused calls"
	case change.Strands && !breaking:
		change.Message += "; strands paused calls, if the host adds approval"
	}
	c.changes = append(c.changes, change)
}

func mayPause(tool *ir.Tool) bool {
	return approval(tool) != "" || tool.Ask != nil || on(tool.Config.External)
}

func (c *comparer) firstVisit(old, now *ir.Type) bool {
	pair := [2]*ir.Type{old.Core(), now.Core()}
	first := !c.seen[pair]
	c.seen[pair] = true
	return first
}

func (c *comparer) tool(old, now *ir.Tool) {
	c.stored = true
	if now == nil {
		c.report(true, "", "removed")
		return
	}
	if old.Noun() != now.Noun() {
		c.report(true, "", "changed from a %s to a %s", old.Noun(), now.Noun())
		return
	}
	c.resource(old, now)
	if old.Name != now.Name {
		c.report(true, "", "renamed to %s", now.Name)
	} else if old.Description != now.Description {
		c.report(false, "", "description changed")
	}
	if old.When() != now.When() {
		c.report(now.When() != "", "", "build constraint changed from %s to %s", orNone(old.When()), orNone(now.When()))
	}
	c.stored = false
	c.safeguards(old, now)
	c.injected(old, now)
	c.policies(old.Config, now.Config)
	c.stored = true
	c.parameters("", old.Input.Object, now.Input.Object)
	c.stored = false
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
