package rounded

import (
	"math"
	"math/big"
	"sync"
)

const (
	precision = 192
	// piPrecision leaves enough bits after the largest float64 is reduced to one turn.
	piPrecision = 1024 + 2*precision
)

func blank() *big.Float              { return new(big.Float).SetPrec(precision) }
func wide(x float64) *big.Float      { return blank().SetFloat64(x) }
func add(x, y *big.Float) *big.Float { return blank().Add(x, y) }
func sub(x, y *big.Float) *big.Float { return blank().Sub(x, y) }
func mul(x, y *big.Float) *big.Float { return blank().Mul(x, y) }
func quo(x, y *big.Float) *big.Float { return blank().Quo(x, y) }
func sqrt(x *big.Float) *big.Float   { return blank().Sqrt(x) }

// narrow first drops the bits that may be wrong, so that a result exactly between two floats is seen to be.
func narrow(x *big.Float) float64 {
	f, _ := new(big.Float).SetPrec(110).Set(x).Float64()
	return f
}

var (
	one  = wide(1)
	ln2  = sync.OnceValue(func() *big.Float { return logNearOne(wide(2)) })
	ln10 = sync.OnceValue(func() *big.Float { return log(wide(10)) })

	// turn is 2π, the sum of 4·n!/(2n+1)!!, whose terms at least halve.
	turn = sync.OnceValue(func() *big.Float {
		sum, term := new(big.Float).SetPrec(piPrecision), new(big.Float).SetPrec(piPrecision).SetInt64(4)
		for n := 1.0; n <= piPrecision; n++ {
			sum.Add(sum, term)
			term.Quo(term.Mul(term, wide(n)), wide(2*n+1))
		}
		return sum
	})
)

// series sums first·ratioⁿ/(divisor(1)·…·divisor(n)) until the terms no longer count.
func series(first, ratio *big.Float, divisor func(n int64) int64) *big.Float {
	sum, term, d := blank().Set(first), blank().Set(first), new(big.Float)
	for n := int64(1); term.Sign() != 0 && term.MantExp(nil) > first.MantExp(nil)-precision; n++ {
		term.Quo(term.Mul(term, ratio), d.SetInt64(divisor(n)))
		sum.Add(sum, term)
	}
	return sum
}

// exp halves x until the series is short, and squares the sum as often.
func exp(x *big.Float) *big.Float {
	halvings := max(x.MantExp(nil)+12, 0)
	y := series(one, blank().SetMantExp(x, -halvings), func(n int64) int64 { return n })
	for range halvings {
		y.Mul(y, y)
	}
	return y
}

func log(x *big.Float) *big.Float {
	mantissa := blank()
	exponent := x.MantExp(mantissa)
	if exponent == 0 || exponent == 1 {
		return logNearOne(x)
	}
	return add(logNearOne(mantissa), mul(wide(float64(exponent)), ln2()))
}

// logNearOne improves a float64's estimate by one step of Halley's method, which triples the good bits.
func logNearOne(x *big.Float) *big.Float {
	y := wide(math.Log(narrow(x)))
	e := exp(y)
	return add(y, quo(mul(wide(2), sub(x, e)), add(x, e)))
}

func withinTurn(x float64) *big.Float {
	r := new(big.Float).SetPrec(piPrecision)
	turns, _ := r.Quo(wide(x), turn()).Int(nil)
	return sub(wide(x), r.Mul(r.SetInt(turns), turn()))
}

func sin(x *big.Float) *big.Float {
	return series(x, mul(x, x), func(n int64) int64 { return -2 * n * (2*n + 1) })
}

func cos(x *big.Float) *big.Float {
	return series(one, mul(x, x), func(n int64) int64 { return -2 * n * (2*n - 1) })
}

// atan2 improves a float64's estimate by the tangent of its error, which is the error itself to 150 bits.
func atan2(y, x *big.Float) *big.Float {
	angle := wide(math.Copysign(math.Atan2(narrow(y), narrow(x)), narrow(y)))
	s, c := sin(angle), cos(angle)
	return add(angle, quo(sub(mul(y, c), mul(x, s)), add(mul(x, c), mul(y, s))))
}
