package analyze

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"path"
	"slices"
	"strings"

	"github.com/toolgen-dev/toolgen/generator/internal/directive"
	"github.com/toolgen-dev/toolgen/generator/internal/ir"
	"github.com/toolgen-dev/toolgen/generator/internal/source"
	"github.com/toolgen-dev/toolgen/generator/internal/spell"
	"github.com/toolgen-dev/toolgen/runtime/nearest"
)

// A useBlock is a //toolgen:use line and the lines that belong to it.
type useBlock struct {
	ir.Source  // of the target's name
	file       *source.File
	target     string
	directives directive.List
	options    directive.Options
	receiver   *ir.Receiver // nil for a function
	whole      bool         // it names a type

	lacking   map[token.Pos]int // for each param line of a whole type, how many methods have no such parameter
	unomitted map[omission]int  // and for each path to omit, how many results lack it
}

// useBlock makes the tools of one block.
func (a *analyzer) useBlock(file *source.File, directives directive.List) {
	line := directives[0]
	u := &useBlock{
		Source: ir.Source{Pos: line.SubjectPos, File: file.Path, Constraint: file.Constraint},
		file:   file, target: line.Subject, directives: directives, options: directives.Of(directive.Use).Options(),
		lacking: map[token.Pos]int{}, unomitted: map[omission]int{},
	}
	var functions []*types.Func
	a.onUseLine(u, "", func() { functions = a.targets(u) })
	if len(functions) == 0 || !a.checkUseOptions(u) {
		return
	}
	for _, fn := range functions {
		a.onUseLine(u, fn.Name(), func() { a.useFunction(u, fn) })
	}
	a.checks = append(a.checks, func() {
		for o, n := range u.unomitted {
			if n == len(functions) {
				a.diags.Addf(o.pos, "no result of %s has a field %q; correct the path, or remove it", u.target, o.text)
			}
		}
		for _, d := range directives {
			if u.lacking[d.Pos] == len(functions) {
				a.diags.Addf(d.SubjectPos, "no tool of %s has a parameter %q; correct the name, or remove the line", u.target, d.Subject)
			}
		}
	})
}

// excuses reports whether a param line may find nothing in this function, as it is for all the methods of a type.
func (u *useBlock) excuses(given directive.Directive) bool {
	if u == nil || !u.whole {
		return false
	}
	u.lacking[given.Pos]++
	return true
}

// targets returns the functions that a block names, and sets its receiver.
func (a *analyzer) targets(u *useBlock) []*types.Func {
	obj, method, err := a.build.Target(u.Pos, u.target)
	if err != nil {
		a.diags.Addf(u.Pos, "%v", err)
		return nil
	}
	fn, isFunc := obj.(*types.Func)
	typeName, isType := obj.(*types.TypeName)
	switch {
	case !isFunc && !isType:
		a.diags.Addf(u.Pos, "%s is neither a function nor a type; for the methods of a value, name its type", obj.Name())
	case !a.canName(obj) || obj.Name() == "init" || obj.Pkg().Name() == "main" && obj.Pkg().Path() != a.pkg.Path:
		a.diags.Addf(u.Pos, "generated code cannot name %s, which is unexported, internal or part of a command; name an interface that has its methods, or write a function that calls it", u.target)
	case isFunc && method != "":
		a.diags.Addf(u.Pos, "%s is a function, so it has no method %s; remove that", obj.Name(), method)
	case isFunc && isGeneric(obj):
		a.diags.Addf(u.Pos, "%s has type parameters, so it has no one schema; annotate a function that calls an instance of it", obj.Name())
	case isFunc:
		return []*types.Func{fn}
	case isGeneric(obj):
		a.diags.Addf(u.Pos, "%s has type parameters, so it has no one schema; declare an alias of an instance, and name that", obj.Name())
	case !a.broken(obj):
		return a.methods(u, typeName, method)
	}
	return nil
}

// methods returns the method of a type that has the name, or with no name those that the patterns choose.
func (a *analyzer) methods(u *useBlock, owner *types.TypeName, name string) []*types.Func {
	elem, _ := ir.Deref(owner.Type())
	named, ok := types.Unalias(elem).(*types.Named)
	if !ok {
		a.diags.Addf(u.Pos, "%s stands for a type with no name of its own; declare one without =, and name that", owner.Name())
		return nil
	}
	if iface, ok := named.Underlying().(*types.Interface); ok && !iface.IsMethodSet() {
		a.diags.Addf(u.Pos, "%s is a constraint, which no value has as its type; name a type that satisfies it", owner.Name())
		return nil
	}
	u.whole = name == ""
	u.receiver = &ir.Receiver{Source: u.Source, Type: named, Interface: types.IsInterface(named), List: owner.Name() + "Tools", Used: elem}
	if option, ok := u.options.Get("func"); ok {
		u.receiver.List = option.Value
	}
	if u.receiver.Pointer = !u.receiver.Interface; u.receiver.Pointer {
		elem = types.NewPointer(elem)
	}
	var all []*types.Func
	var names []string
	for selection := range types.NewMethodSet(elem).Methods() {
		fn := selection.Obj().(*types.Func)
		if fn.Name() == name && (fn.Exported() || fn.Pkg().Path() == a.pkg.Path) {
			return []*types.Func{fn}
		}
		if fn.Exported() {
			all, names = append(all, fn), append(names, fn.Name())
		}
	}
	if !u.whole {
		a.diags.Addf(u.Pos, "%s has no exported method %s%s", owner.Name(), name, spell.Suggest(name, names))
		a.diags.Offer(name, nearest.Word(name, names))
		return nil
	}
	included, excluded := a.matching(u, "include", names), a.matching(u, "exclude", names)
	include, _ := u.options.Get("include")
	all = slices.DeleteFunc(all, func(fn *types.Func) bool {
		return included != nil && !included[fn.Name()] || excluded[fn.Name()] ||
			endsReceiver(fn) && !slices.Contains(strings.Split(include.Value, ","), fn.Name())
	})
	if len(all) == 0 && (included == nil || len(included) > 0) {
		a.diags.Addf(u.Pos, "%s has no exported method that is left to be a tool; change the line, or remove it", owner.Name())
	}
	return all
}

// endsReceiver reports whether fn is a method such as Close, after which the other tools of its receiver would fail.
func endsReceiver(fn *types.Func) bool {
	params, results := typesOf(fn.Signature().Params()), typesOf(fn.Signature().Results())
	return slices.Contains([]string{"Close", "Shutdown", "Stop", "Disconnect"}, fn.Name()) &&
		!slices.ContainsFunc(params, func(t types.Type) bool { _, isContext := contextRole(t); return !isContext }) &&
		(len(results) == 0 || len(results) == 1 && isError(results[0]))
}

// matching returns the names that an option's patterns match, or nil if it is not given.
func (a *analyzer) matching(u *useBlock, key string, names []string) map[string]bool {
	option, ok := u.options.Get(key)
	if !ok {
		return nil
	}
	matched := map[string]bool{}
	for pattern := range strings.SplitSeq(option.Value, ",") {
		found := false
		for _, name := range names {
			if ok, _ := path.Match(pattern, name); ok { // the directive's parser has checked it
				matched[name], found = true, true
			}
		}
		if !found {
			a.diags.Addf(option.ValuePos(), "%s matches no method of %s%s", pattern, u.target, cmp.Or(spell.Suggest(pattern, names), "; remove it"))
		}
	}
	return matched
}

// checkUseOptions reports the options that do not suit the kind of target, and whether all do.
func (a *analyzer) checkUseOptions(u *useBlock) bool {
	before := a.diags.Len()
	for _, option := range u.options {
		switch key := option.Key; {
		case u.whole && directive.DescribesOneTool(key):
			a.diags.Addf(option.Pos, "%s describes one tool, and %s is a whole type; exclude the method here, and give it a //toolgen:use of its own", key, u.target)
		case !u.whole && (key == "include" || key == "exclude"):
			a.diags.Addf(option.Pos, "%s chooses among the methods of a type, and %s is one tool; remove it", key, u.target)
		case u.receiver == nil && key == "func":
			a.diags.Addf(option.Pos, "%s has no receiver, so %s returns it; remove func", u.target, a.out.ToolsFunc)
		}
	}
	return a.diags.Len() == before
}

func (a *analyzer) useFunction(u *useBlock, fn *types.Func) {
	if a.broken(fn) {
		return
	}
	if a.directivesOf(fn).Has(directive.Tool) {
		a.diags.Addf(u.Pos, "%s is marked //toolgen:tool, and its directives would be lost here; take the tool from the code generated beside it", fn.Name())
		return
	}
	d := &declaration{file: u.file, fn: fn, syntax: &ast.FuncType{}, directives: u.directives, used: u}
	if file := a.build.Source(fn.Pos()); file != nil {
		node := file.Declaration(fn.Pos())
		if field, isField := node.(*ast.Field); isField {
			node = field.Type
		}
		if signature, ok := node.(*ast.FuncType); ok {
			d.file, d.syntax = file, signature
		}
		above, beside := a.build.Comments(fn)
		d.comment = cmp.Or(above, beside)
	}
	a.tool(d)
	if u.whole {
		a.checkMissedInjections(d)
	}
}
