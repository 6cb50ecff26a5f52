package analyze

import (
	"cmp"
	"go/types"
	"maps"
	"reflect"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/toolgen-dev/toolgen/generator/internal/directive"
	"github.com/toolgen-dev/toolgen/generator/internal/ir"
)

// A member is a field that encoding/json would see in a struct, perhaps through embedded ones.
type member struct {
	name    string
	tagged  bool
	byQuery bool // see namingTag
	options []string
	tag     reflect.StructTag
	index   []int
	route   []*types.Var // the embedded fields on the way, and then the field

	proto *protoMember // set for a field of a protobuf message

	given directive.Options // by the paths that end at it
	shape *shape            // of the paths that lead on into it
}

func (m member) field() *types.Var { return m.route[len(m.route)-1] }

// inQuery reports whether m is named for a query string. There, fields of one name do not hide each other: any of them
// sets that key. So the last of a tie stands for all.
func (m member) inQuery() bool {
	_, hasJSON := m.tag.Lookup("json")
	return m.tagged && !hasJSON
}

// members returns a struct's JSON members in source order, by encoding/json's rules: of those with one
// name the shallowest wins, then a tagged one, and a tie hides them all. It returns false if t embeds too deeply.
func members(t types.Type) ([]member, bool) { return membersFrom(t, member{}) }

// membersFrom is members, with names found as root says.
func membersFrom(t types.Type, root member) ([]member, bool) {
	all, ok := candidates(t, root)
	winners, tied := map[string]member{}, map[string]bool{}
	for _, m := range all {
		if best, taken := winners[m.name]; !taken || compareClaims(m, best) < 0 || compareClaims(m, best) == 0 && m.inQuery() && best.inQuery() {
			winners[m.name], tied[m.name] = m, false
		} else if compareClaims(m, best) == 0 {
			tied[m.name] = true
		}
	}
	maps.DeleteFunc(winners, func(name string, _ member) bool { return tied[name] })
	return slices.SortedFunc(maps.Values(winners), func(a, b member) int { return slices.Compare(a.index, b.index) }), ok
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

// candidates returns the fields of t and of the structs that it embeds, the shallowest first. A struct
// is entered only at the first depth that has it, as its fields would lose further down, and only twice
// there, which is enough for a tie.
func candidates(t types.Type, root member) (all []member, ok bool) {
	type visit struct{ depth, times int }
	var visits typeutil.Map
	visits.Set(t, &visit{})
	for queue := fieldsOf(t, root); len(queue) > 0; queue = queue[1:] {
		m := queue[0]
		if len(m.index) > ir.MaxLevels {
			return nil, false
		}
		inner := embeddedStruct(m.field())
		if m.tagged || inner == nil {
			all = append(all, m)
			continue
		}
		v, visited := visits.At(inner).(*visit)
		if !visited {
			v = &visit{depth: len(m.index)}
			visits.Set(inner, v)
		}
		if v.times++; v.depth == len(m.index) && v.times <= 2 {
			queue = append(queue, fieldsOf(inner, m)...)
		}
	}
	return all, true
}

// fieldsOf returns the fields that encoding/json looks at in the struct t, which outer leads to.
func fieldsOf(t types.Type, outer member) (found []member) {
	fields := t.Underlying().(*types.Struct)
	for i := range fields.NumFields() {
		field, tag := fields.Field(i), reflect.StructTag(fields.Tag(i))
		naming := namingTag(tag, outer.byQuery)
		if naming == "-" || tag.Get("jsonschema") == "-" || !field.Exported() && embeddedStruct(field) == nil {
			continue
		}
		parts := strings.Split(naming, ",")
		m := member{
			name: parts[0], tagged: isJSONName(parts[0]), options: parts[1:], tag: tag, byQuery: outer.byQuery,
			index: append(slices.Clip(outer.index), i), route: append(slices.Clip(outer.route), field),
		}
		if !m.tagged {
			m.name = field.Name()
		}
		found = append(found, m)
	}
	return found
}

// embeddedStruct returns the struct that field embeds, perhaps through a pointer, or nil.
func embeddedStruct(field *types.Var) types.Type {
	inner, _ := ir.Deref(field.Type())
	if isStructType(inner) && field.Embedded() {
		return inner
	}
	return nil
}

// isJSONName reports whether encoding/json takes name from a tag. Such a name needs no escapes.
func isJSONName(name string) bool {
	return name != "" && !strings.ContainsFunc(name, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("!#$%&()*+-./:;<=>?@[]^_{|}~ ", r)
	})
}

func fieldSet(members []member) map[*types.Var]bool {
	set := map[*types.Var]bool{}
	for _, m := range members {
		set[m.field()] = true
	}
	return set
}
