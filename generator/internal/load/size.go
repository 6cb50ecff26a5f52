package load

import (
	"fmt"
	"go/ast"

	"github.com/toolgen-dev/toolgen/generator/internal/diag"
	"github.com/toolgen-dev/toolgen/generator/internal/ir"
	"github.com/toolgen-dev/toolgen/generator/internal/syntax"
)

// refuseOversized returns a mistake for the first declaration that is too large when written out.
// It has to come before the type check: go/types walks every struct that another holds by value, and every type
// behind an alias, anew at each use, so forty lines in which each type holds the next twice would occupy it for days.
func (p *program) refuseOversized(reached []*decl) error {
	known := sizes{}
	for _, d := range reached {
		switch s := known.of(use{decl: d, byValue: true}); {
		case s.values > ir.MaxValues:
			return p.tooLarge(d, "holds more than %d values", ir.MaxValues)
		case s.levels > ir.MaxLevels:
			return p.tooLarge(d, "nests more than %d levels", ir.MaxLevels)
		}
	}
	return nil
}

func (p *program) tooLarge(d *decl, how string, limit int) error {
	name := d.names()[0]
	return diag.Mistakes{{Pos: p.fset.Position(name.Pos()), Message: name.Name + " " + fmt.Sprintf(how, limit) + "; use a smaller type"}}
}

// A size counts the fields within a type and its levels of structs, each up to one past its limit.
type size struct{ values, levels int }

func (s size) plus(part size) size {
	return size{min(s.values+part.values, ir.MaxValues+1), min(max(s.levels, part.levels), ir.MaxLevels+1)}
}

// A use is a declaration, with what its size depends on.
type use struct {
	decl    *decl
	byValue bool // no pointer, slice or the like is on the way to it
	args    size // of its type arguments together
}

// sizes measures each use once.
type sizes map[use]size

func (known sizes) of(u use) size {
	if _, ok := known[u]; !ok {
		known[u] = size{} // a type that holds itself is left to go/types, which reports it
		if u.decl.fn != nil {
			known[u] = known.within(u, u.decl.fn.Type, false)
		} else if u.decl.typeSpec() != nil {
			known[u] = known.within(u, u.decl.prunedType(), u.byValue)
		}
	}
	return known[u]
}

// within measures a part of u's declaration.
func (known sizes) within(u use, expr ast.Expr, byValue bool) (s size) {
	fields := func(list *ast.FieldList, byValue bool) {
		for _, field := range syntax.Fields(list) {
			one := known.within(u, field.Type, byValue)
			s = s.plus(size{(one.values + 1) * max(1, len(field.Names)), one.levels + 1})
		}
	}
	switch t := ast.Unparen(expr).(type) {
	case *ast.StructType:
		fields(t.Fields, byValue)
	case *ast.InterfaceType:
		fields(t.Methods, byValue)
	case *ast.FuncType:
		fields(t.Params, false)
		fields(t.Results, false)
	case *ast.ArrayType:
		return known.within(u, t.Elt, byValue && t.Len != nil)
	case *ast.MapType:
		return known.within(u, t.Key, false).plus(known.within(u, t.Value, false))
	case *ast.StarExpr:
		return known.within(u, t.X, false)
	case *ast.Ellipsis:
		return known.within(u, t.Elt, false)
	case *ast.ChanType:
		return known.within(u, t.Value, false)
	default:
		return known.named(u, t, byValue)
	}
	return s
}

// named measures the type that a name stands for. Behind a pointer or the like, only an alias is written out.
func (known sizes) named(u use, expr ast.Expr, byValue bool) size {
	var args size
	for _, arg := range syntax.TypeArguments(expr) {
		args = args.plus(known.within(u, arg, byValue))
	}
	name := syntax.BaseType(expr)
	if u.decl.hasTypeParam(name) {
		if byValue || u.decl.isAlias() {
			return u.args
		}
		return size{}
	}
	if decls := u.decl.file.resolve(name); len(decls) > 0 && (byValue || decls[0].isAlias()) {
		return known.of(use{decls[0], byValue, args})
	}
	return args
}

func (d *decl) isAlias() bool { return d.typeSpec() != nil && d.typeSpec().Assign.IsValid() }

func (d *decl) hasTypeParam(name ast.Expr) bool {
	ident, ok := name.(*ast.Ident)
	if !ok || d.typeSpec() == nil {
		return false
	}
	for _, param := range syntax.Fields(d.typeSpec().TypeParams) {
		for _, declared := range param.Names {
			if declared.Name == ident.Name {
				return true
			}
		}
	}
	return false
}
