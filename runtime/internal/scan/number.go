package scan

import (
	"cmp"
	"strconv"
	"strings"
)

// StartsNumber reports whether a number can begin with c.
func StartsNumber(c byte) bool {
	return c == '-' || isDigit(c)
}

func isDigit(c byte) bool { return c-'0' <= 9 }

// IsNumber reports whether text is exactly one JSON number.
func IsNumber(text string) bool {
	s := Scanner{Text: text}
	return len(s.Number()) == len(text) && s.Err == nil
}

// Number reads the number that Peek found and returns its text.
func (s *Scanner) Number() string {
	start := s.Pos
	s.accept("-")
	if !s.accept("0") {
		s.digits("a value")
	}
	if s.accept(".") {
		s.digits("a digit")
	}
	if s.accept("eE") {
		s.accept("+-")
		s.digits("a digit")
	}
	return s.Text[start:s.Pos]
}

func (s *Scanner) digits(want string) {
	start := s.Pos
	for s.Pos < len(s.Text) && isDigit(s.Text[s.Pos]) {
		s.Pos++
	}
	if s.Pos == start {
		s.unexpected(want)
	}
}

// maxExact is how many digits a float64 always holds exactly.
const maxExact = 15

// ShortInt reads the usual integer: at most 15 digits, with no point or exponent.
// For any other text, it does not move the scanner.
func (s *Scanner) ShortInt() (n int64, ok bool) {
	text, start, sign := s.Text, s.Pos, int64(1)
	if At(text, start) == '-' {
		start, sign = start+1, -1
	}
	n, end := accumulate(text, start, 0)
	if !isWhole(text, start, end) || end-start > maxExact || goesOn[At(text, end)] {
		return 0, false
	}
	s.Pos = end
	return sign * n, true
}

// ShortFloat reads the usual number: at most 15 digits, with no exponent.
// For any other text, it does not move the scanner.
func (s *Scanner) ShortFloat() (f float64, ok bool) {
	text, start, sign := s.Text, s.Pos, 1.0
	if At(text, start) == '-' {
		start, sign = start+1, -1
	}
	n, point := accumulate(text, start, 0)
	end, decimals := point, 0
	if At(text, point) == '.' && isDigit(At(text, point+1)) {
		n, end = accumulate(text, point+1, n)
		decimals = end - point - 1
	}
	if !isWhole(text, start, point) || point-start+decimals > maxExact || goesOn[At(text, end)] {
		return 0, false
	}
	s.Pos = end
	// Both operands are exact, so the quotient is correctly rounded.
	return sign * float64(n) / powersOfTen[decimals], true
}

var (
	goesOn      = [256]bool{'.': true, 'e': true, 'E': true}
	powersOfTen = [maxExact]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14}
)

// isWhole reports whether the digits from start to end may come before a number's point.
func isWhole(text string, start, end int) bool {
	return end == start+1 || end > start && text[start] != '0'
}

// accumulate adds the digits from i on to the end of n.
func accumulate(text string, i int, n int64) (sum int64, end int) {
	for ; uint(i) < uint(len(text)) && isDigit(text[i]); i++ {
		n = n*10 + int64(text[i]-'0')
	}
	return n, i
}

// Integer rewrites a number as plain decimal digits: 3.0, 3e0 and 30e-1 are all "3".
// It is exact, and fails if the number has a fraction or more than maxDigits digits.
func Integer(number string, maxDigits int) (string, bool) {
	mantissa, exponent, _ := strings.Cut(strings.ToLower(number), "e")
	unsigned := strings.TrimPrefix(mantissa, "-")
	whole, fraction, _ := strings.Cut(unsigned, ".")
	digits := strings.TrimLeft(whole+fraction, "0")
	significant := strings.TrimRight(digits, "0")
	if significant == "" {
		return "0", true
	}
	shift, _ := strconv.ParseInt(cmp.Or(exponent, "0"), 10, 32) // a huge one gives the nearest bound
	zeros := shift + int64(len(digits)-len(significant)-len(fraction))
	if zeros < 0 || int64(len(significant))+zeros > int64(maxDigits) {
		return "", false
	}
	sign := mantissa[:len(mantissa)-len(unsigned)]
	return sign + significant + strings.Repeat("0", int(zeros)), true
}
