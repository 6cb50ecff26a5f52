package analyze

import (
	"go/types"
	"strings"

	"github.com/toolgen-dev/toolgen/generator/internal/ir"
	"github.com/toolgen-dev/toolgen/generator/internal/source"
)

// qualified returns a named type's import path and name, such as "net/url.URL", or "".
func qualified(t types.Type) string {
	named, ok := types.Unalias(t).(*types.Named)
	if !ok || named.Obj().Pkg() == nil {
		return ""
	}
	return named.Obj().Pkg().Path() + "." + named.Obj().Name()
}

func isError(t types.Type) bool {
	return types.Identical(t, types.Universe.Lookup("error").Type())
}

func isResult(t types.Type) bool { return qualified(t) == ir.RuntimePath+".Result" }

// contextRole tells whether t is one of the two kinds of context.
func contextRole(t types.Type) (ir.Role, bool) {
	if elem, isPointer := ir.Deref(t); isPointer && qualified(elem) == ir.RuntimePath+".Context" {
		return ir.RuntimeContext, true
	}
	return ir.Context, qualified(t) == "context.Context"
}

func isGeneric(obj types.Object) bool {
	if obj == nil {
		return false
	}
	generic, ok := obj.Type().(interface{ TypeParams() *types.TypeParamList })
	return ok && generic.TypeParams().Len() > 0
}

func isBasic(t types.Type, info types.BasicInfo) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&info != 0
}

func isPlainBool(t types.Type) bool { return types.Identical(t, types.Typ[types.Bool]) }

func isBytes(t types.Type) bool { return types.Identical(t, types.NewSlice(types.Typ[types.Byte])) }

func isStructType(t types.Type) bool {
	_, ok := t.Underlying().(*types.Struct)
	return ok
}

// method returns the signature of a method that an addressable t has, own or promoted, or nil.
func method(t types.Type, name string) *types.Signature {
	if types.IsInterface(t) {
		return nil
	}
	return signatureOf(t, true, name)
}

// methodOfValue returns the signature of a method in t's own method set, or nil. Unlike method, it takes interfaces.
func methodOfValue(t types.Type, name string) *types.Signature { return signatureOf(t, false, name) }

func signatureOf(t types.Type, addressable bool, name string) *types.Signature {
	found, _, _ := types.LookupFieldOrMethod(t, addressable, nil, name)
	if fn, ok := found.(*types.Func); ok {
		return fn.Signature()
	}
	return nil
}

// promotedFromNil reports whether t's method is that of an embedded pointer or interface, which t's zero value lacks.
func promotedFromNil(t types.Type, name string) bool {
	found, index, indirect := types.LookupFieldOrMethod(t, true, nil, name)
	fn, ok := found.(*types.Func)
	return ok && len(index) > 1 && (indirect || types.IsInterface(fn.Signature().Recv().Type()))
}

// hasCodec reports whether t has the standard method that reads or writes a format, "Text" or "JSON".
func hasCodec(t types.Type, format string, reading bool) bool {
	name, params, results := "Marshal"+format, 0, 2
	if reading {
		name, params, results = "Unmarshal"+format, 1, 1
	}
	sig := method(t, name)
	return sig != nil && sig.Params().Len() == params && sig.Results().Len() == results
}

// isStandard reports whether pkg is of the standard library, whose paths have no dot in their first element.
func isStandard(pkg *types.Package, user *source.Package) bool {
	if pkg == nil {
		return true
	}
	first, _, _ := strings.Cut(pkg.Path(), "/")
	own, _, _ := strings.Cut(user.Path, "/")
	return !strings.Contains(first, ".") && first != own
}

// unnameable returns the part of t that generated code in the user's package cannot spell, or nil.
func (a *analyzer) unnameable(t types.Type) types.Object {
	var within []types.Type
	switch t := t.(type) {
	case interface {
		Obj() *types.TypeName
		TypeArgs() *types.TypeList
	}:
		if !a.canName(t.Obj()) {
			return t.Obj()
		}
		for arg := range t.TypeArgs().Types() {
			within = append(within, arg)
		}
	case *types.Map:
		within = []types.Type{t.Key(), t.Elem()}
	case interface{ Elem() types.Type }:
		within = []types.Type{t.Elem()}
	case *types.Struct:
		for field := range t.Fields() {
			if !field.Exported() && field.Pkg().Path() != a.pkg.Path {
				return field
			}
			within = append(within, field.Type())
		}
	}
	for _, part := range within {
		if obj := a.unnameable(part); obj != nil {
			return obj
		}
	}
	return nil
}

func (a *analyzer) canName(obj types.Object) bool {
	if obj.Pkg() == nil || obj.Pkg().Path() == a.pkg.Path {
		return true
	}
	path := "/" + obj.Pkg().Path() + "/"
	internal := strings.LastIndex(path, "/internal/")
	return obj.Exported() && (internal < 0 || internal > 0 && strings.HasPrefix("/"+a.pkg.Path+"/", path[:internal+1]))
}
