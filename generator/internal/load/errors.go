package load

import (
	"cmp"
	"go/constant"
	"go/token"
	"go/types"
	"slices"

	"github.com/toolgen-dev/toolgen/generator/internal/diag"
)

// Errors returns the type errors within the declaration of obj, a function's body
// aside. If obj is a constant or type that is invalid only because another one
// is, it returns that one's errors. It is an error too if obj is a type, or a
// field of one, that the package declares otherwise for some of b's builds.
func (b *Build) Errors(obj types.Object) []diag.Diagnostic {
	found := b.ownErrors(obj)
	if d := b.declOf(obj); len(found) == 0 && d != nil && isBroken(obj) {
		found = b.causes(d)
	}
	return slices.Concat(found, b.divergence(obj.Pos()))
}

// ownErrors returns the errors within each declaration of obj's name.
func (b *Build) ownErrors(obj types.Object) []diag.Diagnostic {
	decls := b.declsOf(obj)
	if len(decls) < 2 {
		return b.errorsAt(obj.Pos())
	}
	var found []diag.Diagnostic
	for _, d := range decls {
		for _, name := range d.names() {
			if name.Name == obj.Name() {
				found = append(found, b.errorsAt(name.Pos())...)
			}
		}
	}
	return found
}

// causes returns the errors of the broken declarations that d uses. They are worked out once, as d may be thousands of constants.
func (b *Build) causes(d *decl) []diag.Diagnostic {
	if d.causes == nil {
		d.causes = b.addCauses([]diag.Diagnostic{}, d, map[*decl]bool{d: true})
	}
	return d.causes
}

func (b *Build) addCauses(found []diag.Diagnostic, d *decl, seen map[*decl]bool) []diag.Diagnostic {
	for _, used := range append([]*decl{d}, d.uses...) { // d for the constant that others repeat
		for _, name := range used.names() {
			obj := b.world.info.Defs[name]
			if obj == nil || !isBroken(obj) {
				continue
			}
			own := b.ownErrors(obj)
			if found = append(found, own...); len(own) == 0 && !seen[used] {
				seen[used] = true
				found = b.addCauses(found, used, seen)
			}
		}
	}
	return found
}

// errorsAt returns the errors within the declaration of the name at pos.
func (b *Build) errorsAt(pos token.Pos) []diag.Diagnostic {
	f, node := b.scopeAt(pos), b.site(pos).node
	if f == nil || node == nil {
		return nil
	}
	problems := f.unit.problems
	i, _ := slices.BinarySearchFunc(problems, node.Pos(), func(p problem, pos token.Pos) int { return cmp.Compare(p.pos, pos) })
	var found []diag.Diagnostic
	for ; i < len(problems) && problems[i].pos < node.End(); i++ {
		found = append(found, diag.Diagnostic{Pos: b.world.fset.Position(problems[i].pos), Message: problems[i].message})
	}
	return found
}

func isBroken(obj types.Object) bool {
	c, isConst := obj.(*types.Const)
	return isInvalid(obj.Type()) || (isConst && c.Val().Kind() == constant.Unknown)
}

func isInvalid(t types.Type) bool {
	return t.Underlying() == types.Typ[types.Invalid]
}
