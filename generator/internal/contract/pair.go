package contract

import (
	"slices"

	"github.com/toolgen-dev/toolgen/generator/internal/ir"
)

// fields pairs two objects' fields by their JSON names, reports those that are gone, and returns the new ones.
func (c *comparer) fields(path string, old, now *ir.Type, both func(path string, old, now *ir.Field)) []*ir.Field {
	name := func(f *ir.Field) string { return f.Name }
	was, is := indexBy(old.Fields, name), indexBy(now.Fields, name)
	added := slices.DeleteFunc(slices.Clone(now.Fields), func(f *ir.Field) bool { return was[f.Name] != nil })
	bySelector, renamed := indexBy(added, func(f *ir.Field) string { return f.Selector }), map[*ir.Field]bool{}
	for _, field := range old.Fields {
		switch at, successor := join(path, field.Name), bySelector[field.Selector]; {
		case is[field.Name] != nil:
			both(at, field, is[field.Name])
		case successor != nil:
			c.report(true, at, "renamed to %s", successor.Name)
			renamed[successor] = true
		default:
			c.report(true, at, "removed")
		}
	}
	return slices.DeleteFunc(added, func(f *ir.Field) bool { return renamed[f] })
}

// variants pairs two unions' variants by name. One that is gone only breaks those who send it.
func (c *comparer) variants(path string, old, now *ir.Type, sent bool, both func(path string, old, now *ir.Type)) {
	name := func(v ir.Variant) string { return v.Name }
	was, is := indexBy(old.Variants, name), indexBy(now.Variants, name)
	for _, variant := range old.Variants {
		if successor, ok := is[variant.Name]; ok {
			both(path+"("+variant.Name+")", variant.Type, successor.Type)
		} else {
			c.report(sent, path, "variant %s removed", variant.Name)
		}
	}
	for _, variant := range now.Variants {
		if _, ok := was[variant.Name]; !ok {
			c.report(false, path, "variant %s added", variant.Name)
		}
	}
}

func indexBy[T any](items []T, key func(T) string) map[string]T {
	index := make(map[string]T, len(items))
	for _, item := range items {
		index[key(item)] = item
	}
	return index
}
