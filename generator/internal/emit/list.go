package emit

import (
	"cmp"
	"fmt"
	"go/build/constraint"
	"go/types"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/toolgen-dev/toolgen/generator/internal/buildtag"
	"github.com/toolgen-dev/toolgen/generator/internal/ir"
	"github.com/toolgen-dev/toolgen/generator/internal/spell"
)

// A list is the tools that one function returns: the package's own, or those of one receiver.
type list struct {
	receiver *ir.Receiver
	tools    []*ir.Tool
}

func lists(pkg *ir.Package) []*list {
	type key struct{ owner, function, noun string }
	var all []*list
	byKey := map[key]*list{}
	for _, tool := range pkg.Tools {
		k := key{owner: owner(tool), noun: tool.Noun()}
		if tool.Receiver != nil {
			k.function = tool.Receiver.List
		}
		if byKey[k] == nil {
			byKey[k] = &list{}
			all = append(all, byKey[k])
		}
		byKey[k].add(tool)
	}
	return all
}

func owner(tool *ir.Tool) string {
	if tool.Receiver == nil {
		return ""
	}
	return tool.Receiver.Type.Obj().Name()
}

// add appends a tool. The list takes a pointer if any of its methods does.
func (l *list) add(tool *ir.Tool) {
	if l.tools = append(l.tools, tool); l.receiver == nil || tool.Receiver.Pointer && !l.receiver.Pointer {
		l.receiver = tool.Receiver
	}
}

// homes returns the constraints under which the function is declared, which for a receiver are those of its type.
func (l *list) homes(pkg *ir.Package) []constraint.Expr {
	switch {
	case l.receiver == nil:
		return []constraint.Expr{pkg.Constraint}
	case slices.ContainsFunc(l.tools, func(tool *ir.Tool) bool { return tool.Constraint == nil }):
		// A type that has a method in every build is in every build, even if each declares it anew.
		return []constraint.Expr{nil}
	case l.receiver.Used != nil: // the type is wherever one of the lines that name it is
		var union constraint.Expr
		for _, tool := range l.tools {
			union = buildtag.Or(union, tool.Constraint)
		}
		return []constraint.Expr{union}
	}
	return l.receiver.Declarations
}

// A run is consecutive tools that the same builds have.
type run struct {
	when  constraint.Expr // nil if they are in every build that has the list
	tools []*ir.Tool
}

// runs returns the tools that builds under one of the list's homes may have.
func (l *list) runs(home constraint.Expr, homes []constraint.Expr) []run {
	var runs []run
	for _, tool := range l.tools {
		when := tool.Constraint
		switch {
		case buildtag.Implies(home, when):
			when = nil
		case !buildtag.Compatible(home, when), slices.ContainsFunc(homes, func(other constraint.Expr) bool { return same(other, when) }):
			continue // it belongs to another declaration of the type
		}
		if len(runs) == 0 || !same(runs[len(runs)-1].when, when) {
			runs = append(runs, run{when: when})
		}
		last := &runs[len(runs)-1]
		last.tools = append(last.tools, tool)
	}
	return runs
}

// list declares the function that returns l, and then its tools.
func (out *output) list(l *list) {
	homes := l.homes(out.pkg)
	bodies := make([]*jen.Statement, len(homes))
	for i, home := range homes {
		f := out.file(home)
		name, head := f.listHead(l)
		bodies[i] = new(jen.Statement)
		f.declare(fmt.Sprintf("%s returns %s, in source order. Each call makes new ones.", name, l.subject()),
			head.Add(f.toolSlice()).Block(jen.Return(bodies[i])))
	}
	calls := map[*ir.Tool]jen.Code{}
	for _, tool := range l.tools {
		calls[tool] = out.file(tool.Constraint).tool(tool, l.receiver)
	}
	for i, home := range homes {
		f := out.file(home)
		var parts []jen.Code
		for _, run := range l.runs(home, homes) {
			var items []jen.Code
			for _, tool := range run.tools {
				items = append(items, calls[tool])
			}
			parts = append(parts, out.part(l, home, run.when, tall(items...)))
		}
		bodies[i].Add(f.concat(parts))
	}
}

func (f *file) concat(parts []jen.Code) jen.Code {
	switch len(parts) {
	case 0:
		return jen.Nil()
	case 1:
		return parts[0]
	}
	return f.qual("slices", "Concat").Custom(jen.Options{Open: "(", Close: ")", Separator: ",", Multi: true}, parts...)
}

func (l *list) subject() string {
	if l.receiver == nil {
		return "the package's functions as " + l.tools[0].Noun() + "s"
	}
	return "the methods of " + l.receiver.Type.Obj().Name() + " as " + l.tools[0].Noun() + "s"
}

func (f *file) listHead(l *list) (name string, head *jen.Statement) {
	switch {
	case l.receiver == nil:
		name = f.pkg.ListFunc(l.tools[0])
		return name, jen.Func().Id(name).Params()
	case l.receiver.List != "":
		return l.receiver.List, jen.Func().Id(l.receiver.List).Params(f.receiverParam(l.receiver))
	}
	name = l.tools[0].Suffix() + "s"
	return name, jen.Func().Params(f.receiverParam(l.receiver)).Id(name).Params()
}

// part returns an expression, for the builds under home, that gives items where when holds and nothing elsewhere.
func (out *output) part(l *list, home, when constraint.Expr, items jen.Code) jen.Code {
	if when == nil {
		return out.file(home).toolSlice().Add(items)
	}
	f, stub := out.file(within(home, when)), out.file(within(home, negation(when)))
	name := f.global(spell.LowerFirst(owner(l.tools[0]) + "Tagged" + l.tools[0].Suffix() + "s"))
	f.helper().Func().Id(name).Params(f.receiverParam(l.receiver)).Add(f.toolSlice()).Block(jen.Return(f.toolSlice().Add(items)))
	stub.helper().Func().Id(name).Params(stub.receiverType(l.receiver)).Add(stub.toolSlice()).Block(jen.Return(jen.Nil()))
	return jen.Id(name).Call(f.receiverVar(l.receiver))
}

func (f *file) toolSlice() *jen.Statement { return jen.Index().Op("*").Add(f.runtime("Tool")) }

// The three ways to spell a receiver all give nothing for a plain function.

func (f *file) receiverParam(r *ir.Receiver) jen.Code {
	return jen.Add(f.receiverVar(r), f.receiverType(r))
}

func (f *file) receiverType(r *ir.Receiver) jen.Code {
	if r == nil {
		return jen.Null()
	}
	named := f.spell(cmp.Or[types.Type](r.Used, r.Type))
	if r.Pointer {
		return jen.Op("*").Add(named)
	}
	return named
}

// receiverVar keeps the user's name for it, unless a variable in the tool's code has that.
func (f *file) receiverVar(r *ir.Receiver) *jen.Statement {
	if r == nil {
		return jen.Null()
	}
	name := r.Name
	if name == "" || name == "_" {
		name = spell.LowerFirst(string([]rune(r.Type.Obj().Name())[:1]))
	}
	if slices.Contains([]string{"_", "ctx", "args", "result", "err"}, name) {
		name = "recv"
	}
	return f.local(name)
}
