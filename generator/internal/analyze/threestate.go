package analyze

import (
	"go/types"
	"regexp"
	"slices"

	"github.com/toolgen-dev/toolgen/generator/internal/ir"
)

var (
	valueField = regexp.MustCompile(`(?i)^(v|val|value)$`)
	stateField = regexp.MustCompile(`(?i)set|null|valid|present|defined|specified|state`)
)

// threeStateValue returns the type of the value in a wrapper that tells absent, null and a value apart, or nil for another type.
// Such a wrapper has JSON methods, and is a map from bool, or a struct of the value and its state.
func threeStateValue(t *types.Named) types.Type {
	switch under := t.Underlying().(type) {
	case *types.Map:
		if isBasic(under.Key(), types.IsBoolean) && t.TypeArgs().Len() == 1 {
			return under.Elem()
		}
	case *types.Struct:
		rest := slices.DeleteFunc(slices.Collect(under.Fields()), func(field *types.Var) bool { return stateField.MatchString(field.Name()) })
		if len(rest) != 1 || under.NumFields() == 1 || !valueField.MatchString(rest[0].Name()) {
			return nil
		}
		if t.TypeArgs().Len() == 1 { // the loader does not follow an unexported field
			return t.TypeArgs().At(0)
		}
		if rest[0].Exported() {
			value, _ := ir.Deref(rest[0].Type())
			return value
		}
	}
	return nil
}

// threeState fills in out if t is such a wrapper, and reports whether it is.
func (r *converter) threeState(out *ir.Type, t *types.Named, at site) bool {
	value := threeStateValue(t)
	if value == nil || r.obstacleIn(value) != nil {
		return false
	}
	out.Kind, out.Description = ir.Nullable, ""
	out.Elem = r.of(value, at)
	r.checks = append(r.checks, func() {
		within := ir.Reach(out.Elem)
		if i := slices.IndexFunc(within, isLostInJSON); i >= 0 {
			r.errorf(at, "%s holds its value by encoding/json, which would lose the %s within; use a pointer, or a type that travels as it is", r.spell(t), r.spell(within[i].Go))
		}
	})
	return true
}

// isLostInJSON reports whether encoding/json cannot write a value of t and read it again.
func isLostInJSON(t *ir.Type) bool {
	return t.Kind == ir.Mapped || t.Kind == ir.Union || t.Kind == ir.URL
}
