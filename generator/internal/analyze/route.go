package analyze

import (
	"go/types"
	"slices"
	"strings"

	"github.com/toolgen-dev/toolgen/generator/internal/ir"
)

// A router spells the ways to the members of one struct.
type router struct {
	*converter
	owner     types.Type
	selectors map[*types.Var]string // an embedded pointer is on the way to many
}

// route finds the selectors that lead to a member from the user's package.
func (r *router) route(field *ir.Field, m member, at site) bool {
	if m.proto != nil {
		return r.routeInMessage(field, m, at)
	}
	for i, step := range m.route {
		inner, isPointer := ir.Deref(step.Type())
		last := i == len(m.route)-1
		if !last && !isPointer {
			continue
		}
		selector := r.selector(m.route[:i+1], m.index[:i+1])
		if selector == "" || !last && r.unnameable(inner) != nil {
			hidden := m.route[max(0, slices.IndexFunc(m.route, func(v *types.Var) bool { return !v.Exported() }))]
			r.errorf(at, "generated code cannot reach it through the unexported %s; use a type of your own, or adapt %s with %s",
				hidden.Name(), r.spell(r.owner), r.mapAdvice(r.owner))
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
// It returns "" if generated code has no way.
func (r *router) selector(route []*types.Var, index []int) string {
	last := route[len(route)-1]
	if r.selectors[last] != "" {
		return r.selectors[last]
	}
	if len(route) > 1 && r.isPromoted(last.Name(), index) {
		route = route[len(route)-1:]
	}
	var names []string
	for _, step := range route {
		if !step.Exported() && step.Pkg().Path() != r.pkg.Path {
			return ""
		}
		names = append(names, step.Name())
	}
	r.selectors[last] = strings.Join(names, ".")
	return r.selectors[last]
}

func (r *router) isPromoted(name string, index []int) bool {
	promoted, found, _ := types.LookupFieldOrMethod(r.owner, true, r.build.Types, name)
	return promoted != nil && slices.Equal(found, index)
}
