package analyze

import (
	"cmp"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/toolgen-dev/toolgen/generator/internal/directive"
	"github.com/toolgen-dev/toolgen/generator/internal/ir"
)

// object makes a closed object of a struct.
func (r *converter) object(out *ir.Type, at site) {
	out.Kind = ir.Object
	travelling, ok := r.members(out.Go)
	if !ok {
		r.errorf(at, "%s embeds structs more than %d levels deep; use a smaller type", r.spell(out.Go), ir.MaxLevels)
		return
	}
	owner := &router{converter: r, owner: out.Go, selectors: map[*types.Var]string{}}
	defer r.enter(r.shape)()
	for _, m := range r.shapeMembers(owner, out, travelling, at) {
		if r.shape = m.shape; r.withholds(m) {
			out.Withheld = append(out.Withheld, m.name)
		} else if r.leavesOut(out, m) {
			continue
		} else if field := r.field(owner, m, at); field != nil {
			r.addField(out, field, m)
		}
	}
	r.checkUnused(out.Go, fieldSet(travelling), at)
	r.checkEmbedded(out.Go, new(typeutil.Map))
}

// withholds reports whether m is a secret field of a result, which is never written.
func (r *converter) withholds(m member) bool {
	if r.reading {
		return false
	}
	if m.proto != nil {
		return m.proto.Redacted || m.proto.InputOnly
	}
	options := r.directivesOf(m.field()).Options()
	secret, ok := options.Get("secret")
	if !ok {
		return isWriteOnly(m.tag)
	}
	r.applied.at[secret.Pos] = true
	return options.On("secret")
}

// checkUnused looks at the fields of a struct that do not travel.
func (r *converter) checkUnused(t types.Type, travels map[*types.Var]bool, at site) {
	hides := false
	for field := range t.Underlying().(*types.Struct).Fields() {
		if travels[field] {
			continue
		}
		r.refuseDirectives(field)
		if field.Embedded() {
			r.broken(field)
		}
		hides = hides || isPrivate(field)
	}
	if len(travels) == 0 && hides {
		r.errorf(at, "%s has no exported fields, so its value would be lost; %sadapt it with %s, or %s",
			r.spell(t), r.ifEditable(t, "export them, "), r.mapAdvice(t), r.hideAdvice(t, at))
	}
}

// checkEmbedded is checkUnused for the structs that t embeds. A field that t only hides may travel elsewhere.
func (r *converter) checkEmbedded(t types.Type, seen *typeutil.Map) {
	for _, outer := range fieldsOf(t, member{}) {
		inner := embeddedStruct(outer.field())
		if outer.tagged || inner == nil || seen.Set(inner, true) != nil {
			continue
		}
		properties := map[*types.Var]bool{}
		for _, m := range fieldsOf(inner, member{}) {
			properties[m.field()] = m.tagged || embeddedStruct(m.field()) == nil
		}
		for field := range inner.Underlying().(*types.Struct).Fields() {
			if !properties[field] {
				r.refuseDirectives(field)
			}
		}
		r.checkEmbedded(inner, seen)
	}
}

func (r *converter) refuseDirectives(field *types.Var) {
	marks := r.directivesOf(field)
	if _, isPreset := presetOption(marks.Options()); len(marks) > 0 && (!isPreset || embeddedStruct(field) != nil) {
		r.diags.Addf(marks[0].Pos, "%s is not a JSON property of its own, so this directive would do nothing; remove it", field.Name())
	}
}

func (r *converter) field(owner *router, m member, at site) *ir.Field {
	v := m.field()
	at = r.atMember(at, m)
	if r.broken(v) {
		return nil
	}
	if m.proto != nil {
		return r.messageField(m, at)
	}
	field := &ir.Field{
		Name: m.name, Pos: at.pos, Type: r.typeOf(m, at),
		OmitEmpty: slices.Contains(m.options, "omitempty"), OmitZero: slices.Contains(m.options, "omitzero"),
	}
	if !owner.route(field, m, at) {
		return nil
	}
	tags := r.readTags(m.tag, at)
	field.Title = tags.title
	field.Description = cmp.Or(tags.description, r.comment(v))
	field.Required = !m.isOptional() && !r.isSetting(owner.owner, m) && !field.Type.MayBeUnwritten() && (r.reading || len(field.Through) == 0)
	if r.reading {
		own := r.directivesOf(v).Of(directive.Field).Options()
		for _, option := range own {
			r.applied.at[option.Pos] = true
		}
		options := m.over(append(tags.options, own...))
		r.constrain(field, options, at, slices.Contains(m.options, "string"))
		r.readValidatorTags(field, m.tag, options)
		r.checkPresence(field, m.over(own), at)
		if r.fromHost && field.Secret { // the output schema does not ask for it
			field.Required = false
		}
	} else if slices.Contains(m.options, "string") {
		field.Type = quoted(field.Type)
	}
	return field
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
