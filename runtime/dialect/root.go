package dialect

import (
	"cmp"
	"slices"
	"strings"
)

// arguments returns the one object that every provider wants at the root, or nil if no object fits s.
func arguments(s *shape, names renaming) *shape {
	var objects []slot
	for _, choice := range s.choices() {
		switch choice.kind {
		case "":
			return &shape{kind: "object", bare: true, notes: choice.notes}
		case "object":
			objects = append(objects, choice)
		}
	}
	if len(objects) == 0 {
		return nil
	}
	if len(objects) == 1 {
		return objects[0].shape
	}
	merged := mergeObjects(objects)
	merged.notes = []string{"The arguments must take one of these forms, where ? marks what is optional:"}
	for _, object := range objects {
		merged.notes = append(merged.notes, outline(object, names))
	}
	merged.notes = append(merged.notes, s.notes...)
	return merged
}

// mergeCost is about the size of the object that a union at the root becomes.
func mergeCost(s *shape) (cost int) {
	for _, object := range s.branches {
		cost += len(object.description)
		for _, p := range object.properties {
			cost += len(p.key) + len(p.enum) + len(p.branches)*shapeCost
			for _, choice := range listed(p.choices()) {
				for _, v := range listed(choice.enum) {
					cost += len(v.Text)
				}
			}
		}
	}
	return cost
}

// mergeObjects returns an object with the properties of all, of which it requires those that all require.
func mergeObjects(objects []slot) *shape {
	merged := &shape{kind: "object", closed: true}
	var keys []string
	variants := map[string][]property{}
	for _, object := range objects {
		merged.closed = merged.closed && object.closed
		if object.others != nil || object.bare && !object.closed {
			merged.others = &slot{shape: &shape{}}
		}
		for _, p := range object.properties {
			if variants[p.key] == nil {
				keys = append(keys, p.key)
			}
			variants[p.key] = append(variants[p.key], p)
		}
	}
	for _, key := range keys {
		p := mergeProperties(variants[key])
		p.required = p.required && len(variants[key]) == len(objects)
		merged.add(p)
	}
	return merged
}

func mergeProperties(variants []property) property {
	merged := variants[0]
	union := &shape{union: true}
	seen := map[*shape]bool{}
	var tags *shape
	for _, p := range variants {
		merged.required = merged.required && p.required
		merged.description = cmp.Or(merged.description, p.description)
		if seen[p.shape] {
			continue
		}
		seen[p.shape] = true
		switch isTag := p.kind == "string" && p.enum != nil && p.rules == nil && p.notes == nil; {
		case !isTag:
			union.branches = append(union.branches, p.choices()...)
		case tags == nil:
			tags = &shape{kind: "string", enum: slices.Clone(p.enum)}
			union.branches = append(union.branches, slot{shape: tags})
		default:
			tags.enum = append(tags.enum, p.enum...)
		}
	}
	if tags != nil {
		taken := map[string]bool{}
		tags.enum = slices.DeleteFunc(tags.enum, func(v *value) bool {
			defer func() { taken[v.Text] = true }()
			return taken[v.Text]
		})
	}
	if len(seen) > 1 {
		merged.shape = union
	}
	return merged
}

// maxListed is how many of a property's alternatives or values an outline spells out.
const maxListed = 8

func listed[T any](all []T) []T { return all[:min(len(all), maxListed)] }

// outline describes one form of the arguments in a line, such as `- {kind: "circle", radius: number, color?: string}`.
func outline(object slot, names renaming) string {
	fields := make([]string, len(object.properties))
	for i, p := range object.properties {
		var kinds []string
		for _, choice := range listed(p.choices()) {
			kinds = append(kinds, summary(choice.shape))
		}
		if len(p.branches) > maxListed {
			kinds = append(kinds, "…")
		}
		mark := "?"
		if p.required {
			mark = ""
		}
		fields[i] = names.theirs(p.key) + mark + ": " + strings.Join(kinds, " | ")
	}
	line := append([]string{"- {" + strings.Join(fields, ", ") + "}", object.description}, object.notes...)
	for _, rule := range object.rules {
		line = append(line, inWords(rule))
	}
	return strings.Join(strings.Fields(strings.Join(line, " ")), " ")
}

func summary(s *shape) string {
	if s.enum == nil || len(s.enum) > maxListed || s.kind == "object" || s.kind == "array" {
		return cmp.Or(s.kind, "any")
	}
	values := make([]string, len(s.enum))
	for i, v := range s.enum {
		values[i] = v.String()
	}
	return strings.Join(values, " | ")
}
