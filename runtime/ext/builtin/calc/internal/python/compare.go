package python

import (
	"cmp"
	"math"
	"math/big"
	"slices"
	"strings"

	"github.com/go-python/gpython/ast"
)

func (m *machine) compare(op ast.CmpOp, a, b value) bool {
	switch op {
	case ast.Eq, ast.NotEq:
		return m.equal(a, b) == (op == ast.Eq)
	case ast.In, ast.NotIn:
		return m.contains(b, a) == (op == ast.In)
	case ast.Is, ast.IsNot:
		return identical(a, b) == (op == ast.Is)
	}
	order, ordered := m.order(a, b)
	return ordered && (order < 0 && (op == ast.Lt || op == ast.LtE) ||
		order > 0 && (op == ast.Gt || op == ast.GtE) ||
		order == 0 && (op == ast.LtE || op == ast.GtE))
}

func identical(a, b value) bool {
	if typeName(a) != typeName(b) {
		return false
	}
	switch a.(type) {
	case nil, bool, *function, *iterator, module:
		return a == b
	}
	panic(refusal("is depends on how Python stores a %s; use ==", typeName(a)))
}

func (m *machine) equal(a, b value) bool {
	m.spend(1)
	if isNumber(a) && isNumber(b) {
		order, ordered := m.order(a, b)
		return ordered && order == 0
	}
	if typeName(a) != typeName(b) {
		return false
	}
	m.descend()
	defer m.ascend()
	switch a := a.(type) {
	case string:
		m.spend(len(a) / 256)
	case list:
		return slices.EqualFunc(a, b.(list), m.equal)
	case tuple:
		return slices.EqualFunc(a, b.(tuple), m.equal)
	case *span:
		return m.hash(a) == m.hash(b)
	case set:
		return len(a.keys) == len(b.(set).keys) && m.within(a.dict, b.(set).dict)
	case *dict:
		return len(a.keys) == len(b.(*dict).keys) && m.within(a, b.(*dict))
	}
	return a == b
}

// order compares two values. NaN has no order, and nor have two sets of which neither holds the other.
func (m *machine) order(a, b value) (order int, ordered bool) {
	m.spend(1)
	if isNumber(a) && isNumber(b) {
		return m.orderNumbers(numeric(a), numeric(b))
	}
	if typeName(a) == typeName(b) {
		switch a := a.(type) {
		case string:
			m.spend(len(a) / 256)
			return strings.Compare(a, b.(string)), true
		case list:
			return m.orderItems(a, b.(list))
		case tuple:
			return m.orderItems(a, b.(tuple))
		case set:
			return cmp.Compare(len(a.keys), len(b.(set).keys)), m.within(a.dict, b.(set).dict) || m.within(b.(set).dict, a.dict)
		}
	}
	panic(typeError("'%s' and '%s' cannot be ordered", typeName(a), typeName(b)))
}

func (m *machine) orderItems(a, b []value) (order int, ordered bool) {
	m.descend()
	defer m.ascend()
	for i := range min(len(a), len(b)) {
		if !m.equal(a[i], b[i]) {
			return m.order(a[i], b[i])
		}
	}
	return cmp.Compare(len(a), len(b)), true
}

// orderNumbers is exact: it does not round an integer to compare it with a float.
func (m *machine) orderNumbers(a, b value) (order int, ordered bool) {
	x, leftInt := a.(integer)
	y, rightInt := b.(integer)
	switch {
	case leftInt && rightInt:
		m.spend(x.BitLen() / 4096)
		return x.Cmp(y), true
	case rightInt:
		order, ordered = m.orderNumbers(b, a)
		return -order, ordered
	case math.IsNaN(b.(float64)):
		return 0, false
	case leftInt:
		m.spend(x.BitLen() / 1024)
		return new(big.Float).SetInt(x).Cmp(big.NewFloat(b.(float64))), true
	}
	return cmp.Compare(a.(float64), b.(float64)), !math.IsNaN(a.(float64))
}

func (m *machine) contains(container, item value) bool {
	switch container := container.(type) {
	case string:
		part, ok := item.(string)
		if !ok {
			panic(typeError("'in <string>' requires string as left operand, not %s", typeName(item)))
		}
		m.spend(len(container) / 16)
		return strings.Contains(container, part)
	case *dict:
		_, found := m.get(container, item)
		return found
	case set:
		if _, isSet := item.(set); isSet { // Python looks for the frozenset, and there are none here
			return false
		}
		return m.contains(container.dict, item)
	case *span:
		if n, ok := numeric(item).(integer); ok {
			i, remainder := m.intDivmod(new(big.Int).Sub(n, container.start), container.step)
			return remainder.Sign() == 0 && i.Sign() >= 0 && i.Cmp(newInt(container.length)) < 0
		}
	}
	for candidate := range m.each(container) {
		if m.equal(candidate, item) {
			return true
		}
	}
	return false
}
