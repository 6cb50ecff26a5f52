package scan

import (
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

// Short reads the usual number: no sign, no exponent and at most 15 digits, which
// a float64 holds exactly. Its value is digits / 10^decimals, and end is where it
// stops. For any other text, end is 0. Short does not move the scanner.
func (s *Scanner) Short() (digits uint64, decimals, end int) {
	text, start, point := s.Text, s.Pos, 0
	for end = start; end < len(text); end++ {
		if c := text[end]; isDigit(c) {
			digits = digits*10 + uint64(c-'0')
		} else if c == '.' && point == 0 && end > start {
			point = end
		} else if c|0x20 == 'e' || c == '.' {
			return 0, 0, 0
		} else {
			break
		}
	}
	if n := end - start; n == 0 || n > 15 || point == end-1 && point > 0 || n > 1 && text[start] == '0' && point != start+1 {
		return 0, 0, 0
	}
	if point > 0 {
		decimals = end - point - 1
	}
	return digits, decimals, end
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
	// ParseInt gives 0 for no exponent and the nearest bound for a huge one.
	shift, _ := strconv.ParseInt(exponent, 10, 32)
	zeros := shift + int64(len(digits)-len(significant)-len(fraction))
	if zeros < 0 || int64(len(significant))+zeros > int64(maxDigits) {
		return "", false
	}
	sign := mantissa[:len(mantissa)-len(unsigned)]
	return sign + significant + strings.Repeat("0", int(zeros)), true
}
