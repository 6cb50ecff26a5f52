package analyze

import (
	"go/constant"
	"go/types"
	"strings"

	"github.com/toolgen-dev/toolgen/generator/internal/directive"
	"github.com/toolgen-dev/toolgen/generator/internal/doc"
	"github.com/toolgen-dev/toolgen/generator/internal/ir"
	"github.com/toolgen-dev/toolgen/generator/internal/spell"
)

// enum infers a string type's values from its constants. A result may hold any string, so there they are only examples.
func (r *typer) enum(out *ir.Type, t *types.Named, marks directive.List) {
	var values []ir.Value
	for _, c := range r.distinctConstants(t) {
		values = append(values, ir.Value{Name: constant.StringVal(c.Val()), Description: doc.Text(r.build.Comments(c))})
	}
	if out.Kind = ir.String; len(values) >= 2 || len(values) == 1 && len(marks) > 0 {
		out.Kind, out.Name, out.Values = ir.Enum, typeName(t), values
		out.Open = !r.reading || marks.Options().On("open")
	}
}

// constants makes an integer type travel as its constants' names.
func (r *typer) constants(out *ir.Type, t *types.Named) {
	out.Kind, out.Name, out.Open = ir.Constants, typeName(t), !r.reading
	taken := map[string]bool{}
	for _, c := range r.distinctConstants(t) {
		name := spell.Snake(c.Name())
		if short := strings.TrimPrefix(name, spell.Snake(t.Obj().Name())+"_"); short != "" {
			name = short
		}
		if taken[name] {
			r.diags.Addf(c.Pos(), "two constants of %s would both travel as %q; rename one", t.Obj().Name(), name)
		}
		value := ir.Value{Name: name, Number: c.Val().ExactString(), Description: doc.Text(r.build.Comments(c))}
		if r.canName(c) && r.source(c).Constraint == nil {
			value.Const = c
		}
		out.Values, taken[name] = append(out.Values, value), true
	}
}

// distinctConstants returns the first constant of each value. Later ones are other names for it, such as a default.
func (a *analyzer) distinctConstants(t *types.Named) []*types.Const {
	var distinct []*types.Const
	seen := map[string]bool{}
	for _, c := range a.build.Constants(t.Origin()) {
		if a.broken(c) || c.Val().Kind() == constant.Unknown || seen[c.Val().ExactString()] {
			continue
		}
		distinct, seen[c.Val().ExactString()] = append(distinct, c), true
	}
	return distinct
}
