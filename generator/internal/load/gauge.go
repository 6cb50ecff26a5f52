package load

import (
	"fmt"
	"go/ast"
	"slices"

	"github.com/toolgen-dev/toolgen/generator/internal/ir"
)

// refuseOversized keeps from the type checker the declarations that are too large when written out, and
// reports them. go/types walks every struct that another holds by value, and every type behind an alias,
// anew at each use, so forty lines in which each type holds the next twice would occupy it for days.
func refuseOversized(reached []*decl) {
	g := gauge{bodies: map[ast.Expr]*body{}}
	for _, d := range reached {
		typ := d.checkedType()
		if typ == nil || d.oversized {
			continue
		}
		g.values = 0
		if err := g.walk(typ, &frame{decl: d}, true, 0); err != nil {
			name, u := d.names()[0], d.file.unit
			d.oversized = true
			u.problems = append(u.problems, problem{name.Pos(), fmt.Sprintf("%s %v; use a smaller type", name.Name, err)})
		}
	}
}

var (
	errTooMany = fmt.Errorf("holds more than %d values", ir.MaxValues)
	errTooDeep = fmt.Errorf("nests more than %d levels", ir.MaxLevels)
)

// checkedType returns what go/types would see of a function or a type, or nil for another declaration.
func (d *decl) checkedType() ast.Expr {
	switch {
	case d.fn != nil:
		return d.fn.Type
	case d.typeSpec() != nil:
		return d.prunedType()
	}
	return nil
}

// A gauge walks a type as go/types would, but gives up at the limits.
type gauge struct {
	values int
	bodies map[ast.Expr]*body // by the name that refers to each; nil if it is no declared type
}

// A body is what a type is declared as.
type body struct {
	decl *decl
	typ  ast.Expr
}

// A frame is a declaration that is being written out, with the type arguments that its outer frame gave it.
type frame struct {
	decl  *decl
	args  map[string]ast.Expr
	outer *frame
}

func (f *frame) isWithin(d *decl) bool {
	return f != nil && (f.decl == d || f.outer.isWithin(d))
}

// walk visits the parts of typ. byValue says that no pointer, slice or the like was on the way to it.
func (g *gauge) walk(typ ast.Expr, in *frame, byValue bool, level int) error {
	if level > ir.MaxLevels {
		return errTooDeep
	}
	switch t := ast.Unparen(typ).(type) {
	case *ast.StructType, *ast.InterfaceType:
		return g.walkAll(typesOf(membersOf(t)), in, byValue, level+1)
	case *ast.FuncType:
		return g.walkAll(typesOf(slices.Concat(fieldsOf(t.Params), fieldsOf(t.Results))), in, false, level)
	case *ast.ArrayType:
		return g.walk(t.Elt, in, byValue && t.Len != nil, level+1)
	case *ast.Ellipsis:
		return g.walk(t.Elt, in, false, level+1)
	case *ast.MapType:
		return g.walkAll([]ast.Expr{t.Key, t.Value}, in, false, level+1)
	case *ast.StarExpr:
		return g.walk(t.X, in, false, level)
	case *ast.ChanType:
		return g.walk(t.Value, in, false, level)
	case *ast.IndexExpr:
		return g.walkNamed(t.X, []ast.Expr{t.Index}, in, byValue, level)
	case *ast.IndexListExpr:
		return g.walkNamed(t.X, t.Indices, in, byValue, level)
	default:
		return g.walkNamed(t, nil, in, byValue, level)
	}
}

func (g *gauge) walkAll(parts []ast.Expr, in *frame, byValue bool, level int) error {
	if g.values += len(parts); g.values > ir.MaxValues {
		return errTooMany
	}
	for _, part := range parts {
		if err := g.walk(part, in, byValue, level); err != nil {
			return err
		}
	}
	return nil
}

// walkNamed leaves a type that holds itself to go/types, which reports it.
func (g *gauge) walkNamed(name ast.Expr, args []ast.Expr, in *frame, byValue bool, level int) error {
	if ident, ok := name.(*ast.Ident); ok && in.args[ident.Name] != nil {
		return g.walk(in.args[ident.Name], in.outer, byValue, level)
	}
	b := g.bodyOf(name, in.decl.file)
	if b == nil || !byValue && !b.decl.typeSpec().Assign.IsValid() || in.isWithin(b.decl) {
		return g.walkAll(args, in, false, level)
	}
	return g.walk(b.typ, &frame{b.decl, bind(b.decl.typeSpec().TypeParams, args), in}, byValue, level)
}

func (g *gauge) bodyOf(name ast.Expr, file *fileScope) *body {
	b, known := g.bodies[name]
	if !known {
		if decls := file.resolve(name); len(decls) > 0 && decls[0].typeSpec() != nil {
			b = &body{decls[0], decls[0].prunedType()}
		}
		g.bodies[name] = b
	}
	return b
}

// bind pairs the names of type parameters with their arguments, of which broken code may have too few.
func bind(params *ast.FieldList, args []ast.Expr) map[string]ast.Expr {
	bound := map[string]ast.Expr{}
	for _, param := range fieldsOf(params) {
		for _, name := range param.Names {
			if len(args) > 0 {
				bound[name.Name], args = args[0], args[1:]
			}
		}
	}
	return bound
}

// typesOf returns a field's type once for each of its names.
func typesOf(fields []*ast.Field) (all []ast.Expr) {
	for _, field := range fields {
		for range max(1, len(field.Names)) {
			all = append(all, field.Type)
		}
	}
	return all
}
