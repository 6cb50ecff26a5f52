package emit

import (
	"encoding/json"
	"fmt"
	"go/types"
	"time"

	"github.com/dave/jennifer/jen"

	"github.com/toolgen-dev/toolgen/generator/internal/ir"
	"github.com/toolgen-dev/toolgen/generator/internal/spell"
)

var lengthChecks = map[ir.Kind]string{ir.String: "Chars", ir.Enum: "Chars", ir.Slice: "Items", ir.Bytes: "Size", ir.Map: "Entries"}

// checked wraps value in a call for each of t's rules.
func (f *file) checked(value *jen.Statement, t *ir.Type) *jen.Statement {
	check := func(name string, args ...jen.Code) {
		value = f.codec(name).Call(append([]jen.Code{f.local("d"), value}, args...)...)
	}
	compare := func(name string, bounds ...json.RawMessage) {
		if len(bounds) > 0 && bounds[0] != nil {
			check(name, f.scalars(t.Elem, bounds)...)
		}
	}
	rules := t.Rules
	if rules.Min != nil && rules.Max != nil {
		compare("Range", rules.Min, rules.Max)
	} else {
		compare("Min", rules.Min)
		compare("Max", rules.Max)
	}
	compare("Above", rules.Above)
	compare("Below", rules.Below)
	compare("MultipleOf", rules.MultipleOf)
	compare("OneOf", rules.OneOf...)
	if rules.MinLen != nil || rules.MaxLen != nil {
		check(lengthChecks[t.Elem.Kind], lengthOr(rules.MinLen, jen.Lit(0)), lengthOr(rules.MaxLen, f.codec("Unbounded")))
	}
	if rules.Pattern != "" {
		check("Match", verbatim(rules.Pattern))
	}
	if rules.Format != "" {
		check("Format", jen.Lit(rules.Format))
	}
	if rules.Unique {
		check("Unique")
	}
	if rules.NonZero {
		check("NonZero")
	}
	return value
}

// bounds spells the limits of a decimal.
func (f *file) bounds(rules ir.Rules) jen.Code {
	var set []jen.Code
	for i, bound := range []json.RawMessage{rules.Min, rules.Max, rules.Above, rules.Below} {
		if bound != nil {
			set = append(set, keyed([]string{"Min", "Max", "Above", "Below"}[i], jen.Lit(string(bound))))
		}
	}
	return f.codec("Bounds").Values(set...)
}

func lengthOr(length *int, otherwise jen.Code) jen.Code {
	if length == nil {
		return otherwise
	}
	return jen.Lit(*length)
}

// scalars spells values that have been checked against t. JSON's numbers and booleans are Go's too.
func (f *file) scalars(t *ir.Type, values []json.RawMessage) (constants []jen.Code) {
	for _, value := range values {
		if t.Kind != ir.Duration {
			constants = append(constants, jen.Id(string(value)))
			continue
		}
		duration, _ := time.ParseDuration(string(value[1 : len(value)-1]))
		constants = append(constants, f.duration(duration))
	}
	return constants
}

// constantsVar returns the variable that pairs t's values with their names, and declares it the first time.
func (f *file) constantsVar(t *ir.Type) *jen.Statement {
	key := fmt.Sprint(t.Go, t.Names())
	if f.constants[key] == "" {
		var values []jen.Code
		for _, value := range t.Values {
			if value.Const != nil {
				values = append(values, f.object(value.Const))
			} else {
				values = append(values, jen.Id(value.Number))
			}
		}
		f.constants[key] = f.global(spell.LowerFirst(types.Unalias(t.Go).(*types.Named).Obj().Name()) + "Names")
		f.helper().Var().Id(f.constants[key]).Op("=").Add(f.codec("Constants")).Types(f.goType(t)).Add(tall(
			keyed("Names", jen.Index().String().Values(quotedAll(t.Names())...)),
			keyed("Values", jen.Index().Add(f.goType(t)).Values(values...)),
		))
	}
	return jen.Id(f.constants[key])
}
