// Package rounded has elementary functions that give the float64 nearest to the true result.
//
// Those of package math are often a bit or two off, which shows: math.Log10(1000) is 2.9999999999999996.
// These work in 192 bits, and leave zeros, infinities and arguments outside the domain to package math.
package rounded

import (
	"math"
	"math/big"
)

// Beyond huge, an exponential has overflowed or vanished. Below tiny, a function with slope 1 at the origin gives x.
const huge, tiny = 1100, 0x1p-60

func ordinary(x float64) bool { return x != 0 && !math.IsInf(x, 0) && !math.IsNaN(x) }

// within returns exact if x is an ordinary number with low < |x| < high, and otherwise what plain makes of it.
func within(low, high, x float64, plain func(float64) float64, exact func(x *big.Float) *big.Float) float64 {
	if size := math.Abs(x); low < size && size < high && !math.IsNaN(plain(x)) {
		return narrow(exact(wide(x)))
	}
	return plain(x)
}

var inf = math.Inf(1)

// Exp returns e**x.
func Exp(x float64) float64 { return within(0, huge, x, math.Exp, exp) }

// Expm1 returns e**x - 1.
func Expm1(x float64) float64 {
	return within(tiny, huge, x, math.Expm1, func(x *big.Float) *big.Float { return sub(exp(x), one) })
}

// Log returns the natural logarithm.
func Log(x float64) float64 { return within(0, inf, x, math.Log, log) }

// Log2 returns the binary logarithm.
func Log2(x float64) float64 {
	return within(0, inf, x, math.Log2, func(x *big.Float) *big.Float { return quo(log(x), ln2()) })
}

// Log10 returns the decimal logarithm.
func Log10(x float64) float64 {
	return within(0, inf, x, math.Log10, func(x *big.Float) *big.Float { return quo(log(x), ln10()) })
}

// Log1p returns the natural logarithm of 1 + x.
func Log1p(x float64) float64 {
	if x == -1 {
		return -inf
	}
	return within(tiny, inf, x, math.Log1p, func(x *big.Float) *big.Float { return log(add(one, x)) })
}

// Pow returns x**y.
func Pow(x, y float64) float64 {
	plain := math.Pow(x, y)
	if !ordinary(x) || !ordinary(y) || math.IsNaN(plain) {
		return plain
	}
	power := mul(wide(y), log(wide(math.Abs(x))))
	if math.Abs(narrow(power)) > huge {
		return plain
	}
	return math.Copysign(narrow(exp(power)), plain)
}

// Cbrt returns the cube root.
func Cbrt(x float64) float64 {
	return math.Copysign(within(0, inf, math.Abs(x), math.Cbrt, func(x *big.Float) *big.Float { return exp(quo(log(x), wide(3))) }), x)
}

// Hypot returns the length of a vector.
func Hypot(coordinates ...float64) float64 {
	sum, special := blank(), 0.0
	for _, x := range coordinates {
		if ordinary(x) {
			sum = add(sum, mul(wide(x), wide(x)))
		} else {
			special = math.Hypot(special, x)
		}
	}
	if special != 0 {
		return special
	}
	return narrow(sqrt(sum))
}

// Sin returns the sine.
func Sin(x float64) float64 {
	return within(0, inf, x, math.Sin, func(*big.Float) *big.Float { return sin(withinTurn(x)) })
}

// Cos returns the cosine.
func Cos(x float64) float64 {
	return within(0, inf, x, math.Cos, func(*big.Float) *big.Float { return cos(withinTurn(x)) })
}

// Tan returns the tangent.
func Tan(x float64) float64 {
	return within(0, inf, x, math.Tan, func(*big.Float) *big.Float {
		angle := withinTurn(x)
		return quo(sin(angle), cos(angle))
	})
}

// Asin returns the arcsine.
func Asin(x float64) float64 {
	return within(0, 1, x, math.Asin, func(x *big.Float) *big.Float { return atan2(x, sqrt(sub(one, mul(x, x)))) })
}

// Acos returns the arccosine.
func Acos(x float64) float64 {
	return within(0, 1, x, math.Acos, func(x *big.Float) *big.Float { return atan2(sqrt(sub(one, mul(x, x))), x) })
}

// Atan returns the arctangent.
func Atan(x float64) float64 { return Atan2(x, 1) }

// Atan2 returns the angle of the point (x, y).
func Atan2(y, x float64) float64 {
	if !ordinary(x) || !ordinary(y) {
		return math.Atan2(y, x)
	}
	return narrow(atan2(wide(y), wide(x)))
}

// Sinh returns the hyperbolic sine.
func Sinh(x float64) float64 {
	return within(tiny, huge, x, math.Sinh, func(x *big.Float) *big.Float {
		e := exp(x)
		return quo(sub(e, quo(one, e)), wide(2))
	})
}

// Cosh returns the hyperbolic cosine.
func Cosh(x float64) float64 {
	return within(tiny, huge, x, math.Cosh, func(x *big.Float) *big.Float {
		e := exp(x)
		return quo(add(e, quo(one, e)), wide(2))
	})
}

// Tanh returns the hyperbolic tangent.
func Tanh(x float64) float64 {
	return within(tiny, huge, x, math.Tanh, func(x *big.Float) *big.Float {
		e := exp(add(x, x))
		return quo(sub(e, one), add(e, one))
	})
}

// Asinh returns the inverse hyperbolic sine.
func Asinh(x float64) float64 {
	return math.Copysign(within(tiny, inf, math.Abs(x), math.Asinh, func(x *big.Float) *big.Float {
		return log(add(x, sqrt(add(mul(x, x), one))))
	}), x)
}

// Acosh returns the inverse hyperbolic cosine.
func Acosh(x float64) float64 {
	return within(1, inf, x, math.Acosh, func(x *big.Float) *big.Float { return log(add(x, sqrt(sub(mul(x, x), one)))) })
}

// Atanh returns the inverse hyperbolic tangent.
func Atanh(x float64) float64 {
	return within(tiny, 1, x, math.Atanh, func(x *big.Float) *big.Float {
		return quo(log(quo(add(one, x), sub(one, x))), wide(2))
	})
}
