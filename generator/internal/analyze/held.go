package analyze

import (
	"go/types"
	"slices"
	"strings"

	"github.com/toolgen-dev/toolgen/generator/internal/ir"
)

// handleMethods show that a value has more to give, or must be released. The loader keeps them: see its streamMethods.
var handleMethods = []string{
	"Result", "Val", "Value", "Get", "Scan", "Decode", "Unmarshal", "Bytes", "Text",
	"Next", "Read", "Recv", "Receive", "ResultChan", "Wait", "Done", "Stop", "Close",
}

func isHandle(t types.Type) bool {
	return slices.ContainsFunc(handleMethods, func(name string) bool { return methodOfValue(t, name) != nil })
}

// unwrap returns the values that a lone result holds behind its method Result, or none if it holds only an error
// behind Err. It returns any other results as they are.
func (a *analyzer) unwrap(tool *ir.Tool, results []*types.Var) []*types.Var {
	if len(results) != 1 {
		return results
	}
	holder, t := results[0], results[0].Type()
	if elem, _ := ir.Deref(t); !isStructType(elem) && !types.IsInterface(t) || hasData(t) || a.saysHowItTravels(t) || a.stream(t) != nil || movesBytes(t, "Read") {
		return results
	}
	held := &ir.Held{Method: "Result", AfterError: tool.HasError}
	if methodOfValue(t, "Close") != nil || methodOfValue(t, "Stop") != nil {
		return results
	} else if !isHandle(t) {
		held.Method = "Err"
	}
	given, _ := resultsOf(t, held.Method)
	if len(given) == 0 || !isError(given[len(given)-1]) {
		return results
	}
	held.Values = given[:len(given)-1]
	values := make([]*types.Var, len(held.Values))
	for i, value := range held.Values {
		if a.unnameable(value) != nil {
			return results
		}
		values[i] = types.NewVar(holder.Pos(), holder.Pkg(), methodOfValue(t, held.Method).Results().At(i).Name(), value)
	}
	tool.Held, tool.HasError = held, true
	return values
}

// isOnlyText reports whether all that can be known of a value of type t is what its String method says.
func isOnlyText(t *types.Named) bool {
	pointer := types.NewPointer(t)
	return isStructType(t) && leafObstacle(t) != nil && types.Identical(resultOf(pointer, "String"), types.Typ[types.String]) &&
		methodOfValue(pointer, "Err") == nil && methodOfValue(pointer, "Close") == nil
}

// failOnCarriedErrors has an error fail the call if it is in a field of a stream's item, or in a field of a lone result
// that the model would not see.
func failOnCarriedErrors(tool *ir.Tool, values []*types.Var) {
	fields := errorFields(values[0].Type())
	switch tool.Returns {
	case ir.List:
	case ir.Single:
		fields = unwritten(fields, tool.Output)
	case ir.Found:
		fields = unwritten(fields, tool.Output.Fields[1].Type)
	default:
		return
	}
	if len(fields) == 0 {
		return
	}
	if tool.Returned == nil {
		for _, v := range values {
			tool.Returned = append(tool.Returned, &ir.Returned{Go: v.Type()})
		}
	}
	first := slices.IndexFunc(tool.Returned, func(r *ir.Returned) bool { return r.Use.IsValue() })
	tool.Returned[first].ErrorFields = fields
}

// errorFields returns the exported fields of type error in a struct, or in one that it embeds by value.
func errorFields(t types.Type) (names []string) {
	owner, _ := ir.Deref(t)
	var visit func(types.Type)
	visit = func(inner types.Type) {
		fields, ok := inner.Underlying().(*types.Struct)
		if !ok {
			return
		}
		for field := range fields.Fields() {
			if field.Embedded() {
				visit(field.Type())
			} else if field.Exported() && isError(field.Type()) {
				if selected, _, _ := types.LookupFieldOrMethod(owner, true, nil, field.Name()); selected == field {
					names = append(names, field.Name())
				}
			}
		}
	}
	visit(owner)
	return names
}

// unwritten returns those of a struct's fields that are not part of its JSON.
func unwritten(names []string, t *ir.Type) []string {
	return slices.DeleteFunc(names, func(name string) bool {
		return slices.ContainsFunc(t.Core().Fields, func(f *ir.Field) bool { return strings.HasSuffix("."+f.Selector, "."+name) })
	})
}
