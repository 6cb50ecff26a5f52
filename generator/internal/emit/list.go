package emit

import (
	"fmt"
	"go/build/constraint"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/toolgen-dev/toolgen/generator/internal/ir"
)

// A list is the tools that one function returns: the package's own, or those of one receiver.
type list struct {
	ir.Source // its constraint is that of the function
	receiver  *ir.Receiver
	tools     []*ir.Tool
}

func lists(pkg *ir.Package) []*list {
	// A type that has a method in every build is in every build, even if each declares it anew.
	everywhere := map[string]bool{}
	for _, tool := range pkg.Tools {
		everywhere[owner(tool)] = everywhere[owner(tool)] || tool.Constraint == nil || tool.Receiver == nil
	}
	var all []*list
	byKey := map[[2]string]*list{}
	for _, tool := range pkg.Tools {
		var home ir.Source
		if !everywhere[owner(tool)] {
			home = tool.Receiver.Source
		}
		key := [2]string{owner(tool), home.When()}
		if byKey[key] == nil {
			byKey[key] = &list{Source: home}
			all = append(all, byKey[key])
		}
		byKey[key].add(tool)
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

// runs splits the tools wherever the constraint changes.
func (l *list) runs() (runs [][]*ir.Tool) {
	for i, tool := range l.tools {
		if i == 0 || tool.When() != l.tools[i-1].When() {
			runs = append(runs, nil)
		}
		runs[len(runs)-1] = append(runs[len(runs)-1], tool)
	}
	return runs
}

// list declares the function that returns l, and then its tools.
func (out *output) list(l *list) {
	home := out.file(l.Constraint)
	name, head := home.listHead(l)
	body := new(jen.Statement)
	home.declare(fmt.Sprintf("%s returns %s, in source order. Each call makes new ones.", name, l.subject()),
		head.Add(home.toolSlice()).Block(jen.Return(body)))

	var parts []jen.Code
	for _, run := range l.runs() {
		f := out.file(run[0].Constraint)
		var calls []jen.Code
		for _, tool := range run {
			calls = append(calls, f.tool(tool, l.receiver))
		}
		tools := f.toolSlice().Add(tall(calls...))
		if f != home {
			tools = out.conditional(l, f, tools)
		}
		parts = append(parts, tools)
	}
	if len(parts) == 1 {
		body.Add(parts[0])
		return
	}
	body.Add(home.qual("slices", "Concat")).Custom(jen.Options{Open: "(", Close: ")", Separator: ",", Multi: true}, parts...)
}

func (l *list) subject() string {
	if l.receiver == nil {
		return "the package's functions as tools"
	}
	return "the methods of " + l.receiver.Type.Obj().Name() + " as tools"
}

func (f *file) listHead(l *list) (name string, head *jen.Statement) {
	switch {
	case l.receiver == nil:
		return f.pkg.ToolsFunc, jen.Func().Id(f.pkg.ToolsFunc).Params()
	case l.receiver.Interface:
		name = l.receiver.Type.Obj().Name() + "Tools"
		return name, jen.Func().Id(name).Params(f.receiverParam(l.receiver))
	}
	return "Tools", jen.Func().Params(f.receiverParam(l.receiver)).Id("Tools").Params()
}

// conditional returns a call that gives tools in the builds that have f, and nothing in the others.
func (out *output) conditional(l *list, f *file, tools jen.Code) *jen.Statement {
	name := f.global(lowerFirst(owner(l.tools[0]) + "TaggedTools"))
	f.helper().Func().Id(name).Params(f.receiverParam(l.receiver)).Add(f.toolSlice()).Block(jen.Return(tools))

	stub := out.file(negation(f.when))
	stub.helper().Func().Id(name).Params(stub.receiverType(l.receiver)).Add(stub.toolSlice()).Block(jen.Return(jen.Nil()))
	return jen.Id(name).Call(f.receiverVar(l.receiver))
}

func negation(when constraint.Expr) constraint.Expr {
	if not, ok := when.(*constraint.NotExpr); ok {
		return not.X
	}
	return &constraint.NotExpr{X: when}
}

func (f *file) toolSlice() *jen.Statement { return jen.Index().Op("*").Add(f.runtime("Tool")) }

// The three ways to spell a receiver all give nothing for a plain function.

func (f *file) receiverParam(r *ir.Receiver) jen.Code {
	return jen.Add(f.receiverVar(r), f.receiverType(r))
}

func (f *file) receiverType(r *ir.Receiver) jen.Code {
	switch {
	case r == nil:
		return jen.Null()
	case r.Pointer:
		return jen.Op("*").Add(f.spell(r.Type))
	}
	return f.spell(r.Type)
}

// receiverVar keeps the user's name for it, unless a variable in the tool's code has that.
func (f *file) receiverVar(r *ir.Receiver) *jen.Statement {
	if r == nil {
		return jen.Null()
	}
	name := r.Name
	if name == "" || name == "_" {
		name = lowerFirst(string([]rune(r.Type.Obj().Name())[:1]))
	}
	if slices.Contains([]string{"_", "ctx", "args", "result", "err"}, name) {
		name = "recv"
	}
	return f.local(name)
}
