package load

import (
	"cmp"
	"go/ast"
	"go/build/constraint"
	"go/token"
	"go/types"
	"slices"
)

// A Build is a package's files with one build constraint, type-checked under a
// configuration that satisfies it. The Builds of one load share state, and are
// not safe for concurrent use.
//
// Only what directives reach has been checked. Other declarations and most
// methods are absent, and a struct field that cannot become JSON keeps its name
// and tag but has the type struct{}, or []struct{} for a slice, map or function.
type Build struct {
	Constraint constraint.Expr // nil for the first Build of a package
	Files      []*File         // the files with exactly that constraint
	Visible    []*File         // all the package's files that the configuration compiles
	Types      *types.Package

	world *world
	path  string
	unit  *unit
}

// Object returns what a declared name defines, or nil if it was not reached. For
// a name declared twice it is the first object, whose Errors say so.
func (b *Build) Object(name *ast.Ident) types.Object {
	if obj := b.world.info.Defs[name]; obj != nil {
		return obj
	}
	for _, d := range b.unit.decls[name.Name] {
		if slices.Contains(d.names(), name) {
			return b.Types.Scope().Lookup(name.Name)
		}
	}
	return nil
}

// Source returns the whole file, of any package, that holds a reached object's
// position, or nil.
func (b *Build) Source(pos token.Pos) *File {
	return b.world.fileAt(pos)
}

// Comments returns the comments above and beside the declaration of obj.
func (b *Build) Comments(obj types.Object) (doc, line *ast.CommentGroup) {
	s := b.site(obj.Pos())
	return s.doc, s.line
}

func (b *Build) site(pos token.Pos) site {
	if f := b.Source(pos); f != nil {
		return f.siteAt(pos)
	}
	return site{}
}

// Constants returns the constants of type t in its own package, in source order,
// but for those in a file with another constraint than t's.
//
// So that no value is lost in silence, it includes a constant that names t but
// has a type error. Such a one has an unknown value, and Errors explains it.
func (b *Build) Constants(t *types.Named) []*types.Const {
	typ := b.declOf(t.Obj())
	if typ == nil {
		return nil
	}
	var found []*types.Const
	for _, d := range slices.SortedFunc(slices.Values(typ.constants), inSourceOrder) {
		if constraintText(d.file.Constraint) != constraintText(typ.file.Constraint) {
			continue
		}
		for _, name := range d.names() {
			c, ok := b.world.info.Defs[name].(*types.Const)
			if ok && c.Name() != "_" && (isInvalid(c.Type()) || types.Identical(c.Type(), t)) {
				found = append(found, c)
			}
		}
	}
	return found
}

func inSourceOrder(a, b *decl) int {
	return cmp.Or(cmp.Compare(a.file.Path, b.file.Path), cmp.Compare(a.specs[0].Pos(), b.specs[0].Pos()))
}

// Lookup resolves "F" or "pkg.T" as the file that holds at would, falling back
// on the imports of the package's other files. It knows the names written in the
// directives of the matched packages, and returns nil for an unknown one.
func (b *Build) Lookup(at token.Pos, name string) types.Object {
	f := b.scopeAt(at)
	if f == nil {
		return nil
	}
	u, local := f.locate(name)
	if u == nil || u.types == nil || (u != f.unit && !token.IsExported(local)) {
		return nil
	}
	if obj := u.types.Scope().Lookup(local); obj != nil {
		return obj
	}
	return types.Universe.Lookup(name)
}

func (b *Build) scopeAt(pos token.Pos) *fileScope {
	return b.world.scopes[b.Source(pos)]
}

// declsOf returns the declarations of a package-level object's name.
func (b *Build) declsOf(obj types.Object) []*decl {
	f := b.scopeAt(obj.Pos())
	if f == nil || obj.Parent() != obj.Pkg().Scope() {
		return nil
	}
	return f.unit.decls[obj.Name()]
}

func (b *Build) declOf(obj types.Object) *decl {
	if decls := b.declsOf(obj); len(decls) > 0 {
		return decls[0]
	}
	return nil
}
