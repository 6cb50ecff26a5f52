package analyze

import (
	"cmp"
	"go/types"
	"slices"
)

// structsByMethod holds a package's structs by the Id of each method that their pointers have.
type structsByMethod map[string][]*types.Named

func (a *analyzer) structsIn(pkg *types.Package) structsByMethod {
	if a.structs[pkg] != nil {
		return a.structs[pkg]
	}
	index := structsByMethod{}
	for _, name := range pkg.Scope().Names() {
		obj, ok := pkg.Scope().Lookup(name).(*types.TypeName)
		if !ok || obj.IsAlias() || isGeneric(obj) {
			continue
		}
		// A type with a mistake may be a struct, and must not drop out of its union in silence.
		if isStructType(obj.Type()) || obj.Type().Underlying() == types.Typ[types.Invalid] {
			for m := range types.NewMethodSet(types.NewPointer(obj.Type())).Methods() {
				index[m.Obj().Id()] = append(index[m.Obj().Id()], obj.Type().(*types.Named))
			}
		}
	}
	a.structs[pkg] = index
	return index
}

// implementations returns the structs of the union's package that implement it, in source order.
func (a *analyzer) implementations(union *types.Named) []*types.Named {
	iface, index := union.Underlying().(*types.Interface), a.structsIn(union.Obj().Pkg())
	if iface.NumMethods() == 0 {
		return nil
	}
	rarest := slices.MinFunc(slices.Collect(iface.Methods()), func(x, y *types.Func) int { return len(index[x.Id()]) - len(index[y.Id()]) })
	var found []*types.Named
	for _, t := range index[rarest.Id()] {
		when := a.source(t.Obj()).When()
		inEveryBuild := when == "" || when == a.source(union.Obj()).When()
		if inEveryBuild && types.Implements(types.NewPointer(t), iface) && !embeds(t, union) {
			found = append(found, t)
		}
	}
	slices.SortFunc(found, func(x, y *types.Named) int {
		return cmp.Or(cmp.Compare(a.source(x.Obj()).File, a.source(y.Obj()).File), cmp.Compare(x.Obj().Pos(), y.Obj().Pos()))
	})
	return found
}

// embeds reports whether a struct has the union's methods only because it holds one of the union's values.
func embeds(t, union types.Type) bool {
	fields, ok := t.Underlying().(*types.Struct)
	if !ok {
		return false
	}
	for field := range fields.Fields() {
		if field.Embedded() && types.Identical(field.Type(), union) {
			return true
		}
	}
	return false
}
