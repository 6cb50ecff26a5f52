package python

import (
	"math"
	"math/big"
	"unicode/utf8"
)

// A value is nil for None, a bool, an integer, a float64, a string, a list, a tuple, a *dict, a set, a *span, an
// *iterator, a *function or the module. No expression can change one, so they share their parts freely.
type value = any

type (
	integer = *big.Int
	list    []value
	tuple   []value
	module  struct{} // math, the only one
)

func newInt(n int) integer { return big.NewInt(int64(n)) }

func typeName(v value) string {
	switch v := v.(type) {
	case nil:
		return "NoneType"
	case bool:
		return "bool"
	case integer:
		return "int"
	case float64:
		return "float"
	case string:
		return "str"
	case list:
		return "list"
	case tuple:
		return "tuple"
	case *dict:
		return "dict"
	case set:
		return "set"
	case *span:
		return "range"
	case *iterator:
		return v.kind
	case *function:
		if v.isType() {
			return "type"
		}
		return "builtin_function_or_method"
	}
	return "module"
}

func truth(v value) bool {
	switch v := numeric(v).(type) {
	case nil:
		return false
	case integer:
		return v.Sign() != 0
	case float64:
		return v != 0
	case string:
		return v != ""
	}
	n, sized := size(v)
	return !sized || n > 0
}

// size returns the number of items in a container.
func size(v value) (int, bool) {
	switch v := v.(type) {
	case list:
		return len(v), true
	case tuple:
		return len(v), true
	case *dict:
		return len(v.keys), true
	case set:
		return len(v.keys), true
	case *span:
		return v.length, true
	}
	return 0, false
}

func (m *machine) length(v value) int {
	if s, ok := v.(string); ok {
		m.spend(len(s) / 32)
		return utf8.RuneCountInString(s)
	}
	n, ok := size(v)
	if !ok {
		panic(typeError("object of type '%s' has no len()", typeName(v)))
	}
	return n
}

// numeric returns a bool as the integer that it also is, and anything else as it is.
func numeric(v value) value {
	switch v {
	case true:
		return newInt(1)
	case false:
		return newInt(0)
	}
	return v
}

func isNumber(v value) bool {
	switch v.(type) {
	case bool, integer, float64:
		return true
	}
	return false
}

func asInt(v value) integer {
	n, ok := numeric(v).(integer)
	if !ok {
		panic(typeError("'%s' object cannot be interpreted as an integer", typeName(v)))
	}
	return n
}

// asCount returns an integer as an int. One too large for that is too large for any use, and becomes merely large.
func asCount(v value) int {
	const large = math.MaxInt / 2
	n := asInt(v)
	if n.CmpAbs(newInt(large)) > 0 {
		return n.Sign() * large
	}
	return int(n.Int64())
}

func asFloat(v value) float64 {
	switch v := numeric(v).(type) {
	case float64:
		return v
	case integer:
		f, _ := v.Float64()
		if math.IsInf(f, 0) {
			panic(exception("OverflowError", "int too large to convert to float"))
		}
		return f
	}
	panic(typeError("must be real number, not %s", typeName(v)))
}

// truncate returns the whole part of x.
func truncate(x float64) integer {
	if math.IsNaN(x) {
		panic(valueError("cannot convert float NaN to integer"))
	}
	if math.IsInf(x, 0) {
		panic(exception("OverflowError", "cannot convert float infinity to integer"))
	}
	n, _ := big.NewFloat(x).Int(nil)
	return n
}

func finite(x float64) bool { return !math.IsInf(x, 0) && !math.IsNaN(x) }
