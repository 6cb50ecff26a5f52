package scan

import (
	"math/bits"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// Eight returns the first 8 bytes of b as one number, the first lowest. It compiles to one load.
func Eight(b string) uint64 {
	_ = b[7]
	return uint64(b[0]) | uint64(b[1])<<8 | uint64(b[2])<<16 | uint64(b[3])<<24 |
		uint64(b[4])<<32 | uint64(b[5])<<40 | uint64(b[6])<<48 | uint64(b[7])<<56
}

// Plain returns the index of the first byte of text, from i on, that a JSON string
// cannot simply copy: a quote, a backslash, a control character or a byte outside ASCII.
func Plain(text string, i int) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	for b := text[i:]; len(b) > 8; b, i = b[8:], i+8 {
		word := Eight(b)
		// Each subtraction sets the high bit of the bytes that it looks for; a borrow may set
		// later ones too, but only the first is used. Flipping bit 1 puts the quote next to the
		// control characters, and a byte outside ASCII keeps its high bit through at least one.
		quoteOrControl := (word ^ ones*2) - ones*0x21
		backslash := (word ^ ones*'\\') - ones
		if found := (quoteOrControl | backslash) & highs; found != 0 {
			return i + bits.TrailingZeros64(found)>>3
		}
	}
	for ; i < len(text); i++ {
		if c := text[i]; c < ' ' || c == '"' || c == '\\' || c >= utf8.RuneSelf {
			break
		}
	}
	return i
}

// ReadString reads the string that Peek found. One without escapes is a slice of the text.
func (s *Scanner) ReadString() string {
	start := s.Pos + 1
	end := Plain(s.Text, start)
	if At(s.Text, end) == '"' {
		s.Pos = end + 1
		return s.Text[start:end]
	}
	isASCII := s.skipString(end)
	if s.Err != nil {
		return ""
	}
	inside := s.Text[start : s.Pos-1]
	if !isASCII && !utf8.ValidString(inside) {
		inside = string([]rune(inside)) // each bad byte becomes U+FFFD, as in encoding/json
	}
	return unescape(inside)
}

// skipString checks the rest of a string, from i on.
func (s *Scanner) skipString(i int) (isASCII bool) {
	isASCII = true
	for s.Pos = i; s.Err == nil; {
		s.Pos = Plain(s.Text, s.Pos)
		switch c := At(s.Text, s.Pos); {
		case c == '"':
			s.Pos++
			return isASCII
		case c == '\\':
			s.skipEscape()
		case c < ' ':
			s.unexpected(`an escape such as \n in place of a control character`)
		default:
			for isASCII = false; At(s.Text, s.Pos) >= utf8.RuneSelf; {
				s.Pos++
			}
		}
	}
	return isASCII
}

// escaped gives the byte that each two-character escape stands for.
var escaped = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

func (s *Scanner) skipEscape() {
	if s.Pos++; escaped[At(s.Text, s.Pos)] != 0 {
		s.Pos++
		return
	}
	if !s.accept("u") {
		s.unexpected("an escape that JSON knows")
		return
	}
	for range 4 {
		if !s.accept("0123456789abcdefABCDEF") {
			s.unexpected("a hexadecimal digit")
		}
	}
}

// accept reads the next byte if it is one of set.
func (s *Scanner) accept(set string) bool {
	if s.Pos < len(s.Text) && strings.IndexByte(set, s.Text[s.Pos]) >= 0 {
		s.Pos++
		return true
	}
	return false
}

// unescape decodes the inside of a string that skipString has checked.
// Half a surrogate pair becomes U+FFFD, as in encoding/json.
func unescape(rest string) string {
	i := strings.IndexByte(rest, '\\')
	if i < 0 {
		return rest
	}
	var out strings.Builder
	out.Grow(len(rest))
	for ; i >= 0; i = strings.IndexByte(rest, '\\') {
		out.WriteString(rest[:i])
		if c := escaped[rest[i+1]]; c != 0 {
			out.WriteByte(c)
			rest = rest[i+2:]
		} else {
			r, size := codePoint(rest[i:])
			out.WriteRune(r)
			rest = rest[i+size:]
		}
	}
	out.WriteString(rest)
	return out.String()
}

// codePoint decodes the \u escape, or the pair of them, that text starts with.
func codePoint(text string) (r rune, size int) {
	const one = len(`\u0000`)
	unit := func(escape string) rune {
		n, _ := strconv.ParseUint(escape[2:one], 16, 16)
		return rune(n)
	}
	if r = unit(text); utf16.IsSurrogate(r) && strings.HasPrefix(text[one:], `\u`) {
		if pair := utf16.DecodeRune(r, unit(text[one:])); pair != utf8.RuneError {
			return pair, 2 * one
		}
	}
	return r, one
}

// AppendString appends text as a JSON string. Invalid UTF-8 becomes U+FFFD, as in encoding/json.
func AppendString(out []byte, text string) []byte {
	out = append(out, '"')
	for {
		n := Plain(text, 0)
		out = append(out, text[:n]...)
		if n == len(text) {
			return append(out, '"')
		}
		r, size := utf8.DecodeRuneInString(text[n:])
		out = appendRune(out, r)
		text = text[n+size:]
	}
}

func appendRune(out []byte, r rune) []byte {
	const hex = "0123456789abcdef"
	switch {
	case r == '"' || r == '\\':
		return append(out, '\\', byte(r))
	case r == '\n':
		return append(out, `\n`...)
	case r == '\r':
		return append(out, `\r`...)
	case r == '\t':
		return append(out, `\t`...)
	case r < ' ':
		return append(out, '\\', 'u', '0', '0', hex[r>>4], hex[r&0xf])
	}
	return utf8.AppendRune(out, r)
}
