package analyze

import (
	"go/types"
	"slices"

	"github.com/toolgen-dev/toolgen/generator/internal/doc"
	"github.com/toolgen-dev/toolgen/generator/internal/ir"
	"github.com/toolgen-dev/toolgen/generator/internal/spell"
)

func (a *analyzer) returns(d *declaration) {
	tool := d.tool
	values := slices.Collect(d.fn.Signature().Results().Variables())
	if tool.HasError = len(values) > 0 && isError(values[len(values)-1].Type()); tool.HasError {
		values = values[:len(values)-1]
	}
	tool.Result = d.doc.Returns
	values, ok := a.adapt(d, a.unwrap(tool, contents(d, values)))
	switch {
	case !ok:
		return
	case count(tool.Returned, ir.Items) > 0:
		tool.Returns = ir.List
	case len(values) == 0:
		tool.Returns = ir.Nothing
		return
	case len(values) == 1 && isResult(values[0].Type()):
		tool.Returns = ir.Ready
		return
	case slices.ContainsFunc(values, func(v *types.Var) bool { return isError(v.Type()) }):
		a.diags.Addf(d.fn.Pos(), "%s returns an error before its last result; move it to the end", tool.GoName)
		return
	case !tool.HasError && isConcreteError(values[len(values)-1].Type()):
		a.diags.Addf(d.fn.Pos(), "%s returns %s, which would reach the model as a success; return error, or put the value in a struct",
			tool.GoName, a.spell(values[len(values)-1].Type()))
		return
	case len(values) == 1:
		if tool.Returns = ir.Single; len(d.doc.Results) == 1 {
			tool.Result = d.doc.Results[0].Text
		}
	case isLookup(d, values):
		tool.Returns = ir.Found
	default:
		values = named(values)
		if tool.Returns = ir.Several; len(d.doc.Results) > 0 {
			tool.Result = ""
		}
	}
	tool.Output = a.results.output(d, values)
	failOnCarriedErrors(tool, values)
	if d.options.On("external") {
		tool.Supplied = a.supplied.output(d, values)
	}
}

func isConcreteError(t types.Type) bool {
	return types.Implements(t, types.Universe.Lookup("error").Type().Underlying().(*types.Interface))
}

// output returns how a function's results travel.
func (r *converter) output(d *declaration, values []*types.Var) *ir.Type {
	path := d.tool.FullName() + ": result"
	switch at := (site{values[0].Pos(), path}); d.tool.Returns {
	case ir.Single:
		return r.of(values[0].Type(), at)
	case ir.Found:
		return r.lookup(values[0], values[1], at)
	case ir.List:
		return r.list(values[0], at)
	}
	object := &ir.Type{Kind: ir.Object}
	beside := doc.Beside(r.fset, d.file.Syntax, d.syntax.Results)
	values, shapes := r.trimResults(d.tool, object, values)
	for _, v := range values {
		field := &ir.Field{Name: spell.Snake(v.Name()), Description: beside[v.Pos()], Pos: v.Pos(), Required: true, Selector: v.Name()}
		at := site{v.Pos(), path + "." + field.Name}
		if slices.ContainsFunc(object.Fields, func(f *ir.Field) bool { return f.Name == field.Name }) {
			r.errorf(at, "two results have this name in JSON; rename one")
		}
		for _, entry := range d.doc.Results {
			if entry.Name == v.Name() || entry.Name == field.Name {
				field.Description = entry.Text
			}
		}
		if field.Type = r.ofShape(shapes[v], v.Type(), at); r.reading {
			r.constrain(field, nil, at, false)
		}
		object.Fields = append(object.Fields, field)
	}
	return object
}
