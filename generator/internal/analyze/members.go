package analyze

import (
	"cmp"
	"go/types"
	"reflect"
	"slices"
	"strings"
	"unicode"
)

// A member is a field that encoding/json would see in a struct, perhaps through embedded ones.
type member struct {
	name    string
	tagged  bool
	options []string
	tag     reflect.StructTag
	index   []int
	route   []*types.Var // the embedded fields on the way, and then the field
}

func (m member) field() *types.Var { return m.route[len(m.route)-1] }

// members returns a struct's JSON members in source order, by encoding/json's rules: of those with one
// name the shallowest wins, then a tagged one, and a tie hides them all.
func members(t types.Type) []member {
	var all []member
	collectMembers(&all, t, member{}, nil)
	byName := map[string][]member{}
	for _, m := range all {
		byName[m.name] = append(byName[m.name], m)
	}
	return slices.DeleteFunc(all, func(m member) bool {
		return slices.ContainsFunc(byName[m.name], func(rival member) bool {
			return !slices.Equal(rival.index, m.index) && compareClaims(rival, m) <= 0
		})
	})
}

func compareClaims(a, b member) int {
	rank := func(m member) int {
		if m.tagged {
			return 2 * len(m.index)
		}
		return 2*len(m.index) + 1
	}
	return cmp.Compare(rank(a), rank(b))
}

func collectMembers(all *[]member, t types.Type, outer member, open []types.Type) {
	if slices.ContainsFunc(open, func(o types.Type) bool { return types.Identical(o, t) }) {
		return
	}
	fields := t.Underlying().(*types.Struct)
	for i := range fields.NumFields() {
		field, tag := fields.Field(i), reflect.StructTag(fields.Tag(i))
		inner, _ := deref(field.Type())
		_, isStruct := inner.Underlying().(*types.Struct)
		embedsStruct := field.Embedded() && isStruct
		if tag.Get("json") == "-" || tag.Get("jsonschema") == "-" || !field.Exported() && !embedsStruct {
			continue
		}
		parts := strings.Split(tag.Get("json"), ",")
		m := member{
			name: parts[0], tagged: isJSONName(parts[0]), options: parts[1:], tag: tag,
			index: append(slices.Clip(outer.index), i), route: append(slices.Clip(outer.route), field),
		}
		if !m.tagged && embedsStruct {
			collectMembers(all, inner, m, append(slices.Clip(open), t))
			continue
		}
		if !m.tagged {
			m.name = field.Name()
		}
		*all = append(*all, m)
	}
}

// isJSONName reports whether encoding/json takes name from a tag. Such a name needs no escapes.
func isJSONName(name string) bool {
	return name != "" && !strings.ContainsFunc(name, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("!#$%&()*+-./:;<=>?@[]^_{|}~ ", r)
	})
}
