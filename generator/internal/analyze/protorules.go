package analyze

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"

	"github.com/toolgen-dev/toolgen/generator/internal/descriptor"
	"github.com/toolgen-dev/toolgen/generator/internal/ir"
	"github.com/toolgen-dev/toolgen/generator/internal/validate"
)

// stated returns t held to those of a field's rules for protovalidate that a schema can state. Shared types are copied, never changed.
// A rule that does not fit t is left to protovalidate, as are all that have no keyword.
func stated(t *ir.Type, given descriptor.Rules, hasPresence bool) *ir.Type {
	own, notZero := *t, given.Required && !hasPresence
	rules := ir.Rules{MinLen: given.MinLen, MaxLen: given.MaxLen}
	if notZero && rules.MinLen == nil {
		rules.MinLen = new(1)
	}
	switch t.Kind {
	case ir.Pointer, ir.Quoted, ir.Mapped:
		if t.Kind == ir.Mapped && t.Via != ir.ByField {
			return t
		}
		if own.Elem = stated(t.Elem, given, hasPresence); own.Elem == t.Elem {
			return t
		}
		own.Name = ""
		return &own
	case ir.Slice, ir.Map:
		if given.Key != nil && t.Kind == ir.Map && !given.Key.SkipsZero {
			own.Key = stated(t.Key, *given.Key, true)
		}
		if given.Elem != nil && !given.Elem.SkipsZero {
			own.Elem = stated(t.Elem, *given.Elem, true)
		}
		rules.Unique = given.Unique && t.Kind == ir.Slice && slices.Contains(comparableKinds, t.Elem.Kind)
		return checked(&own, rules)
	case ir.Bytes:
		return checked(t, rules)
	case ir.String:
		if given.Strings != nil {
			own.Kind = ir.Enum
			for _, name := range given.Strings {
				own.Values = append(own.Values, ir.Value{Name: name})
			}
			return &own
		}
		rules.Pattern, rules.Format = given.Pattern, given.Format
		return checked(t, rules)
	case ir.Constants:
		return narrowed(t, given, notZero)
	case ir.Int, ir.Float:
		rules = ir.Rules{Min: given.Min, Max: given.Max, Above: given.Above, Below: given.Below, OneOf: given.OneOf}
		misfit := func(operand json.RawMessage) bool { return operand != nil && validate.Value(t, operand) != nil }
		if !slices.ContainsFunc(append([]json.RawMessage{rules.Min, rules.Max, rules.Above, rules.Below}, rules.OneOf...), misfit) {
			return checked(t, rules)
		}
	}
	return t
}

var comparableKinds = []ir.Kind{ir.Bool, ir.String, ir.Enum, ir.Constants, ir.Int, ir.Float, ir.Quoted}

// narrowed returns an enum with only the values that its rules allow.
func narrowed(t *ir.Type, given descriptor.Rules, notZero bool) *ir.Type {
	own := *t
	own.Name, own.Values = "", slices.DeleteFunc(slices.Clone(t.Values), func(v ir.Value) bool {
		is := func(number int32) bool { return strconv.Itoa(int(number)) == v.Number }
		return notZero && is(0) || slices.ContainsFunc(given.NotIn, is) || given.In != nil && !slices.ContainsFunc(given.In, is)
	})
	if len(own.Values) == len(t.Values) || len(own.Values) == 0 {
		return t
	}
	return &own
}

// applyOver is apply for a type that has rules already. An option takes the place of the rule of its kind.
func (c *constraints) applyOver(t *ir.Type) *ir.Type {
	inner, rules := c.apply(t.Elem), t.Rules
	if inner.Kind != ir.Checked {
		return checked(inner, rules)
	}
	given := inner.Rules
	return checked(inner.Elem, ir.Rules{
		Min: either(given.Min, rules.Min), Max: either(given.Max, rules.Max), Above: either(given.Above, rules.Above), Below: either(given.Below, rules.Below),
		MultipleOf: either(given.MultipleOf, rules.MultipleOf), OneOf: either(given.OneOf, rules.OneOf), Unique: given.Unique || rules.Unique, NonZero: rules.NonZero,
		MinLen: cmp.Or(given.MinLen, rules.MinLen), MaxLen: cmp.Or(given.MaxLen, rules.MaxLen),
		Pattern: cmp.Or(given.Pattern, rules.Pattern), Format: cmp.Or(given.Format, rules.Format),
	})
}

// either is cmp.Or for slices.
func either[S ~[]E, E any](first, second S) S {
	if first != nil {
		return first
	}
	return second
}

// excludesZero reports whether the zero value of a field without presence breaks the rules of its type, so that it must be given.
func excludesZero(t *ir.Type) bool {
	switch core := t.Core(); core.Kind {
	case ir.Quoted:
		return excludesZero(core.Elem)
	case ir.Constants:
		return !slices.ContainsFunc(core.Values, func(v ir.Value) bool { return v.Number == "0" })
	case ir.Slice, ir.Map, ir.Bytes:
		least := t.OwnRules().MinLen
		return least != nil && *least > 0
	case ir.String, ir.Enum:
		return validate.Value(t, json.RawMessage(`""`)) != nil
	case ir.Int, ir.Float:
		return validate.Value(t, json.RawMessage(`0`)) != nil
	}
	return false
}

// planValidation finds the types on the way from a tool's parameters to the messages that protovalidate must see.
func (a *analyzer) planValidation(d *declaration) {
	a.checks = append(a.checks, func() {
		var roots []*ir.Type
		for _, p := range d.tool.Params {
			roots = append(roots, p.Type)
		}
		all := ir.Reach(roots...)
		d.tool.Validated = holdersOf(all, func(t *ir.Type) bool { return t.Validated })
		for _, t := range all {
			if d.tool.Validated[t] && !leadsToMessages(t) {
				a.errorf(site{d.tool.Pos, d.tool.FullName() + ": arguments"},
					"%s holds a message with rules for protovalidate, which generated code cannot reach there; pass the message in a parameter of its own", a.spell(t.Go))
			}
		}
	})
}

// leadsToMessages reports whether a loop in generated code can visit the messages within t.
func leadsToMessages(t *ir.Type) bool {
	if t.Message {
		return true
	}
	switch t.Kind {
	case ir.Object, ir.Pointer, ir.Slice, ir.Array, ir.Map, ir.Checked:
		return t.Name == "" || !slices.Contains(ir.Reach(t.Children()...), t)
	}
	return t.Kind == ir.Mapped && t.Via == ir.ByField
}

// refuseValidated reports a message with rules within a value that is not a tool's argument.
func (a *analyzer) refuseValidated(t *ir.Type, at site) {
	for _, inner := range ir.Reach(t) {
		if inner.Validated {
			a.errorf(at, "%s has rules for protovalidate, which hold only in a tool's arguments; remove //toolgen:type, and take the type as a parameter", a.spell(inner.Go))
			return
		}
	}
}
