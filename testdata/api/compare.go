package main

import (
	"fmt"
	"go/types"
	"maps"
	"slices"
	"strings"

	"golang.org/x/exp/apidiff"
)

func (m module) compare(before, after string) (found changes, err error) {
	old, err := m.read(before)
	if err != nil {
		return found, err
	}
	today, err := m.read(after)
	if err != nil {
		return found, err
	}
	if len(today.mistakes) > 0 {
		return found, fmt.Errorf("the new record does not type-check:%s", list(today.mistakes))
	}
	if len(old.mistakes) > 0 { // it names something that another module no longer has
		return changes{breaks: old.mistakes}, nil
	}
	for _, path := range slices.Sorted(maps.Keys(old.packages)) {
		if today.packages[path] == nil {
			found.breaks = append(found.breaks, path+": removed")
		} else {
			found.addPackage(old.packages[path], today.packages[path])
		}
	}
	for _, path := range slices.Sorted(maps.Keys(today.packages)) {
		if old.packages[path] == nil {
			found.additions = append(found.additions, path+": added")
		}
	}
	return found, nil
}

func (c *changes) addPackage(old, today *types.Package) {
	for _, change := range apidiff.Changes(old, today).Changes {
		if message := old.Path() + ": " + change.Message; change.Compatible {
			c.additions = append(c.additions, message)
		} else {
			c.breaks = append(c.breaks, message)
		}
	}
	before, after := details(old), details(today)
	for _, name := range slices.Sorted(maps.Keys(before)) {
		if now, ok := after[name]; ok && now != before[name] {
			c.breaks = append(c.breaks, fmt.Sprintf("%s: %s: changed from [%s] to [%s]", old.Path(), name, before[name], now))
		}
	}
}

// details returns what apidiff does not compare: the arguments of other packages' generic types,
// as in iter.Seq[Event], and fields' keys in JSON and YAML.
func details(pkg *types.Package) map[string]string {
	found := map[string]string{}
	for _, name := range pkg.Scope().Names() {
		obj := pkg.Scope().Lookup(name)
		for part, t := range parts(obj) {
			var instances []string
			mentions(t, func(name typeName) {
				if name.TypeArgs().Len() > 0 && name.Obj().Pkg() != pkg {
					instances = append(instances, types.TypeString(name, types.RelativeTo(pkg)))
				}
			})
			if instances != nil {
				found[part+", type arguments"] = strings.Join(instances, ", ")
			}
		}
		if t, ok := obj.Type().Underlying().(*types.Struct); ok {
			for i := range t.NumFields() {
				found[name+"."+t.Field(i).Name()+", tag"] = t.Tag(i)
			}
		}
	}
	return found
}
