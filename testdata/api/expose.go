package main

import (
	"fmt"
	"go/types"
	"strings"
)

// exposed returns, by package, the exported objects of the public packages, and the module's other types that those reach.
func exposed(modulePath string, public []*types.Package) map[*types.Package][]types.Object {
	found, seen := map[*types.Package][]types.Object{}, map[types.Object]bool{}
	for _, pkg := range public {
		found[pkg] = nil
	}
	var add func(types.Object)
	add = func(obj types.Object) {
		pkg := obj.Pkg()
		_, known := found[pkg]
		if pkg == nil || seen[obj] || !known && !strings.HasPrefix(pkg.Path(), modulePath+"/") {
			return
		}
		seen[obj] = true
		found[pkg] = append(found[pkg], obj)
		for _, t := range parts(obj) {
			mentions(t, func(name typeName) { add(name.Obj()) })
		}
	}
	for _, pkg := range public {
		for _, name := range pkg.Scope().Names() {
			if obj := pkg.Scope().Lookup(name); obj.Exported() {
				add(obj)
			}
		}
	}
	return found
}

// A typeName is a defined type or an alias.
type typeName interface {
	types.Type
	Obj() *types.TypeName
	TypeArgs() *types.TypeList
	TypeParams() *types.TypeParamList
}

// parts returns the types that a user sees in obj, by names such as "T.Field".
func parts(obj types.Object) map[string]types.Type {
	name := obj.Name()
	if _, isType := obj.(*types.TypeName); !isType {
		return map[string]types.Type{name: obj.Type()}
	}
	found := map[string]types.Type{}
	for param := range obj.Type().(typeName).TypeParams().TypeParams() {
		found[fmt.Sprintf("%s[%d]", name, param.Index())] = param.Constraint()
	}
	if alias, ok := obj.Type().(*types.Alias); ok {
		found[name] = alias.Rhs()
		return found
	}
	for method := range obj.Type().(*types.Named).Methods() {
		if method.Exported() {
			found[name+"."+method.Name()] = method.Type()
		}
	}
	switch t := obj.Type().Underlying().(type) {
	case *types.Struct:
		for field := range t.Fields() {
			if isVisible(field) {
				found[name+"."+field.Name()] = field.Type()
			}
		}
	case *types.Interface:
		for i := range t.NumEmbeddeds() {
			found[fmt.Sprintf("%s.%d", name, i)] = t.EmbeddedType(i)
		}
		for method := range t.ExplicitMethods() {
			if method.Exported() {
				found[name+"."+method.Name()] = method.Type()
			}
		}
	default:
		found[name] = t
	}
	return found
}

// isVisible reports whether a user can select the field, or something that it promotes.
func isVisible(field *types.Var) bool { return field.Exported() || field.Embedded() }

// mentions calls visit for each name in the spelling of t.
func mentions(t types.Type, visit func(typeName)) {
	var inner []types.Type
	switch t := t.(type) {
	case typeName:
		visit(t)
		for arg := range t.TypeArgs().Types() {
			inner = append(inner, arg)
		}
	case *types.Map:
		inner = append(inner, t.Key(), t.Elem())
	case interface{ Elem() types.Type }:
		inner = append(inner, t.Elem())
	case *types.Signature:
		for param := range t.TypeParams().TypeParams() {
			inner = append(inner, param.Constraint())
		}
		inner = append(inner, t.Params(), t.Results())
	case *types.Tuple:
		for v := range t.Variables() {
			inner = append(inner, v.Type())
		}
	case *types.Struct:
		for field := range t.Fields() {
			inner = append(inner, field.Type())
		}
	case *types.Interface:
		for embedded := range t.EmbeddedTypes() {
			inner = append(inner, embedded)
		}
		for method := range t.ExplicitMethods() {
			inner = append(inner, method.Type())
		}
	case *types.Union:
		for term := range t.Terms() {
			inner = append(inner, term.Type())
		}
	}
	for _, t := range inner {
		mentions(t, visit)
	}
}
