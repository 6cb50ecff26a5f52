package analyze

import (
	"go/types"
	"slices"

	"github.com/toolgen-dev/toolgen/generator/internal/directive"
	"github.com/toolgen-dev/toolgen/generator/internal/ir"
	"github.com/toolgen-dev/toolgen/generator/internal/spell"
)

func (r *converter) union(out *ir.Type, t *types.Named, options directive.Options, at site) {
	key, ok := options.Get("key")
	if !ok {
		return
	}
	out.Kind, out.Name, out.Tag = ir.Union, typeName(t), key.Value
	taken := map[string]bool{}
	for _, impl := range r.implementations(t) {
		variant := ir.Variant{
			Name:    spell.Snake(impl.Obj().Name()),
			Type:    &ir.Type{Go: impl, Name: impl.Obj().Name() + out.Name, Description: r.describeType(impl.Obj())},
			Pointer: !types.Implements(impl, t.Underlying().(*types.Interface)),
		}
		at := r.within(at, impl.Obj(), ".("+impl.Obj().Name()+")")
		switch {
		case !isStructType(impl):
			r.broken(impl.Obj())
		case !r.canName(impl.Obj()):
			r.errorf(at, "generated code cannot name this variant of %s; export it", r.spell(t))
		case hasCodec(impl, "JSON", r.reading) || hasCodec(impl, "Text", r.reading):
			r.errorf(at, "a variant is written by its fields, but %s has its own JSON or text methods; remove them, or move the value into a field", r.spell(impl))
		case taken[variant.Name]:
			r.errorf(at, "two variants of %s would both travel as %q; rename one", r.spell(t), variant.Name)
		default:
			r.checkKeyField(impl, out.Tag, at)
			r.object(variant.Type, at)
			r.tag(variant, out.Tag, at)
			out.Variants, taken[variant.Name] = append(out.Variants, variant), true
		}
	}
}

// tag puts the union's key first among a variant's fields. A string field of that name is filled with it.
func (r *converter) tag(variant ir.Variant, key string, at site) {
	value := &ir.Type{Kind: ir.Enum, Go: types.Typ[types.String], Values: []ir.Value{{Name: variant.Name}}}
	tag := &ir.Field{Name: key, Type: value, Pos: at.pos, Required: true, Variant: variant.Name}
	fields := variant.Type.Fields
	if i := slices.IndexFunc(fields, func(f *ir.Field) bool { return f.Name == key }); i >= 0 {
		own := fields[i]
		if !isBasic(own.Type.Go, types.IsString) {
			r.errorf(site{own.Pos, at.path}, "the field %q is the union's key, so it must be a string; change its type or its name", key)
		}
		value.Go, tag.Selector, tag.Through, tag.Description = own.Type.Go, own.Selector, own.Through, own.Description
		fields = slices.Delete(fields, i, i+1)
	}
	variant.Type.Fields = slices.Insert(fields, 0, tag)
}
