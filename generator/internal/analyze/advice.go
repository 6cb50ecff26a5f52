package analyze

import (
	"go/types"
	"strconv"
	"strings"

	"github.com/toolgen-dev/toolgen/generator/internal/ir"
)

// hideAdvice says how to keep a value of type t out of the JSON, in a way that is open to the user there. It ends a list of remedies.
func (r *converter) hideAdvice(t types.Type, at site) string {
	_, path, _ := strings.Cut(at.path, ": ")
	path = strings.TrimRight(path, "[]")
	isArgument := r.reading && !r.fromHost
	elem, _ := ir.Deref(t)
	_, isNamed := types.Unalias(elem).(*types.Named)
	switch {
	case r.holder != nil && r.isEditable(r.holder):
		return "hide the field with `json:\"-\"`"
	case r.holder != nil && isArgument:
		return "hide the field with //toolgen:param " + path + " hide"
	case r.holder != nil:
		return "leave the field out with //toolgen:result omit=" + strings.TrimLeft(strings.TrimPrefix(path, "result"), "[].")
	case !isArgument && types.IsInterface(t):
		return "return it as a field of a struct"
	case !isArgument:
		return "return no such value"
	case isNamed && !strings.HasSuffix(at.path, "[]"):
		return "have the host provide it with //toolgen:param " + path + " inject"
	case isCalledOrSentOn(t) && !strings.HasSuffix(at.path, "[]"):
		return "declare a named type for it, and have the host provide that with //toolgen:param " + path + " inject=NAME"
	}
	return "leave it at its zero value with //toolgen:param " + path + " hide"
}

// isCalledOrSentOn reports whether t is a function or a channel. A nil one panics or blocks for ever.
func isCalledOrSentOn(t types.Type) bool {
	switch t.Underlying().(type) {
	case *types.Signature, *types.Chan:
		return true
	}
	return false
}

// ifEditable returns advice if the user can follow it, as t is declared in a file of theirs.
func (a *analyzer) ifEditable(t types.Type, advice string) string {
	if named, ok := types.Unalias(t).(*types.Named); ok && a.isEditable(named.Obj()) {
		return advice
	}
	return ""
}

// mapAdvice spells the directive that adapts t.
func (a *analyzer) mapAdvice(t types.Type) string {
	named, ok := types.Unalias(t).(*types.Named)
	if !ok || named.TypeArgs().Len() > 0 {
		return "//toolgen:map A decode=F encode=G, where A is an alias of it"
	}
	return "//toolgen:map " + types.TypeString(named, a.importName) + " decode=F encode=G"
}

// importName returns the name by which the user's files know pkg.
func (a *analyzer) importName(pkg *types.Package) string {
	if pkg.Path() == a.pkg.Path {
		return ""
	}
	for _, file := range a.pkg.Files {
		for _, spec := range file.Syntax.Imports {
			if path, _ := strconv.Unquote(spec.Path.Value); path == pkg.Path() && spec.Name != nil && spec.Name.Name != "_" {
				return strings.TrimPrefix(spec.Name.Name, ".")
			}
		}
	}
	return pkg.Name()
}

// unnameableAdvice is hideAdvice for a type that generated code cannot even declare a variable of.
func (r *converter) unnameableAdvice(t types.Type, at site) string {
	if r.holder == nil {
		return "use a type of your own"
	}
	return r.hideAdvice(t, at)
}
