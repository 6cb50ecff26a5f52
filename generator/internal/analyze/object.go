package analyze

import (
	"cmp"
	"go/types"
	"slices"
	"strings"

	"github.com/toolgen-dev/toolgen/generator/internal/directive"
	"github.com/toolgen-dev/toolgen/generator/internal/doc"
	"github.com/toolgen-dev/toolgen/generator/internal/ir"
)

// object makes a closed object of a struct.
func (r *typer) object(out *ir.Type, at site) {
	out.Kind = ir.Object
	travelling := members(out.Go)
	for _, m := range travelling {
		if field := r.field(out.Go, m, at); field != nil {
			out.Fields = append(out.Fields, field)
		}
	}
	hides := false
	for field := range out.Go.Underlying().(*types.Struct).Fields() {
		travels := slices.ContainsFunc(travelling, func(m member) bool { return m.field() == field })
		if marks := r.directivesOf(field); !travels && len(marks) > 0 {
			r.diags.Addf(marks[0].Pos, "%s is not a JSON property of its own, so this directive would do nothing; remove it", field.Name())
		}
		if field.Embedded() && !travels {
			r.broken(field)
		}
		hides = hides || !field.Exported() && !field.Embedded() && field.Name() != "_"
	}
	if len(travelling) == 0 && hides {
		r.errorf(at, "%s has no exported fields, so its value would be lost; export them, adapt it with %s, or %s",
			r.spell(out.Go), r.mapAdvice(out.Go), hideAdvice(at))
	}
}

func (r *typer) field(owner types.Type, m member, at site) *ir.Field {
	v := m.field()
	at = r.within(at, v, "."+m.name)
	if r.broken(v) {
		return nil
	}
	field := &ir.Field{
		Name: m.name, Pos: at.pos, Type: r.of(v.Type(), at),
		OmitEmpty: slices.Contains(m.options, "omitempty"), OmitZero: slices.Contains(m.options, "omitzero"),
	}
	if !r.route(field, owner, m, at) {
		return nil
	}
	tags := r.readTags(m.tag, at)
	field.Title = tags.title
	field.Description = cmp.Or(tags.description, doc.Text(r.build.Comments(v)))
	field.Required = !field.OmitEmpty && !field.OmitZero && (r.reading || len(field.Through) == 0)
	if r.reading {
		r.constrain(field, append(tags.options, r.directivesOf(v).Of(directive.Field).Options()...), at, slices.Contains(m.options, "string"))
	} else if slices.Contains(m.options, "string") {
		field.Type = quoted(field.Type)
	}
	return field
}

// route finds the selectors that lead to a member from the user's package.
func (r *typer) route(field *ir.Field, owner types.Type, m member, at site) bool {
	for i, step := range m.route {
		inner, isPointer := deref(step.Type())
		last := i == len(m.route)-1
		if !last && !isPointer {
			continue
		}
		selector, ok := r.selector(owner, m.route[:i+1], m.index[:i+1])
		if !ok || !last && r.unnameable(inner) != nil {
			hidden := m.route[max(0, slices.IndexFunc(m.route, func(v *types.Var) bool { return !v.Exported() }))]
			r.errorf(at, "generated code cannot reach it through the unexported %s; use a type of your own, or adapt %s with //toolgen:map",
				hidden.Name(), r.spell(owner))
			return false
		}
		if last {
			field.Selector = selector
		} else {
			field.Through = append(field.Through, ir.Embedded{Selector: selector, Struct: inner})
		}
	}
	return true
}

// selector spells the way to a field: by its name alone if Go promotes it, or else step by step.
func (r *typer) selector(owner types.Type, route []*types.Var, index []int) (string, bool) {
	name := route[len(route)-1].Name()
	if promoted, found, _ := types.LookupFieldOrMethod(owner, true, r.build.Types, name); promoted != nil && slices.Equal(found, index) {
		return name, true
	}
	var names []string
	for _, step := range route {
		if !step.Exported() && step.Pkg().Path() != r.pkg.Path {
			return "", false
		}
		names = append(names, step.Name())
	}
	return strings.Join(names, "."), true
}

// quoted applies the ",string" option, which encoding/json heeds only on booleans, numbers and strings.
func quoted(t *ir.Type) *ir.Type {
	if t.Kind == ir.Pointer && t.Name == "" {
		return &ir.Type{Kind: ir.Pointer, Go: t.Go, Elem: quoted(t.Elem)}
	}
	base := t
	if t.Kind == ir.Checked {
		base = t.Elem
	}
	switch base.Kind {
	case ir.Bool, ir.Int, ir.Float, ir.Number, ir.String, ir.Enum:
		return &ir.Type{Kind: ir.Quoted, Go: t.Go, Elem: t}
	}
	return t
}
