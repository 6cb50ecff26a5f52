package analyze

import (
	"cmp"
	"go/types"
	"slices"

	"github.com/toolgen-dev/toolgen/generator/internal/directive"
	"github.com/toolgen-dev/toolgen/generator/internal/ir"
	"github.com/toolgen-dev/toolgen/generator/internal/spell"
)

func (r *typer) union(out *ir.Type, t *types.Named, options directive.Options, at site) {
	key, ok := options.Get("key")
	if !ok {
		return
	}
	out.Kind, out.Name, out.Tag = ir.Union, typeName(t), key.Value
	for _, impl := range r.implementations(t) {
		variant := ir.Variant{
			Name:    spell.Snake(impl.Obj().Name()),
			Type:    &ir.Type{Go: impl, Name: impl.Obj().Name() + out.Name, Description: r.describeType(impl.Obj())},
			Pointer: !types.Implements(impl, t.Underlying().(*types.Interface)),
		}
		at := r.within(at, impl.Obj(), ".("+impl.Obj().Name()+")")
		switch {
		case !r.canName(impl.Obj()):
			r.errorf(at, "generated code cannot name this variant of %s; export it", r.spell(t))
		case hasCodec(impl, "JSON", r.reading) || hasCodec(impl, "Text", r.reading):
			r.errorf(at, "a variant is written by its fields, but %s has its own JSON or text methods; remove them, or move the value into a field", r.spell(impl))
		case slices.ContainsFunc(out.Variants, func(v ir.Variant) bool { return v.Name == variant.Name }):
			r.errorf(at, "two variants of %s would both travel as %q; rename one", r.spell(t), variant.Name)
		default:
			r.object(variant.Type, at)
			r.tag(variant, out.Tag, at)
			out.Variants = append(out.Variants, variant)
		}
	}
}

// tag puts the union's key first among a variant's fields. A string field of that name is filled with it.
func (r *typer) tag(variant ir.Variant, key string, at site) {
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

// implementations returns the structs of the union's package that implement it, in source order.
func (a *analyzer) implementations(union *types.Named) []*types.Named {
	iface, scope := union.Underlying().(*types.Interface), union.Obj().Pkg().Scope()
	if iface.Empty() {
		return nil
	}
	var found []*types.Named
	for _, name := range scope.Names() {
		obj, ok := scope.Lookup(name).(*types.TypeName)
		if !ok || obj.IsAlias() || isGeneric(obj) || !types.Implements(types.NewPointer(obj.Type()), iface) {
			continue
		}
		fields, isStruct := obj.Type().Underlying().(*types.Struct)
		if when := a.source(obj).When(); isStruct && !embeds(fields, union) && (when == "" || when == a.source(union.Obj()).When()) {
			found = append(found, obj.Type().(*types.Named))
		}
	}
	slices.SortFunc(found, func(x, y *types.Named) int {
		return cmp.Or(cmp.Compare(a.source(x.Obj()).File, a.source(y.Obj()).File), cmp.Compare(x.Obj().Pos(), y.Obj().Pos()))
	})
	return found
}

// embeds reports whether a struct has the union's methods only because it holds one of the union's values.
func embeds(fields *types.Struct, union types.Type) bool {
	for field := range fields.Fields() {
		if field.Embedded() && types.Identical(field.Type(), union) {
			return true
		}
	}
	return false
}
