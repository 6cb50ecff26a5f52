package scan

import (
	"encoding/json"
	"math/bits"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Plain returns the index of the first byte of text, from i on, that a JSON string
// cannot simply copy: a quote, a backslash, a control character or a byte outside ASCII.
func Plain(text string, i int) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	for ; i+8 <= len(text); i += 8 {
		b := text[i : i+8]
		word := uint64(b[0]) | uint64(b[1])<<8 | uint64(b[2])<<16 | uint64(b[3])<<24 |
			uint64(b[4])<<32 | uint64(b[5])<<40 | uint64(b[6])<<48 | uint64(b[7])<<56
		// Each subtraction sets the high bit of the bytes that it looks for. A borrow
		// may set later ones too, but only the first is used.
		found := (word | (word - ones*' ') | ((word ^ ones*'"') - ones) | ((word ^ ones*'\\') - ones)) & highs
		if found != 0 {
			return i + bits.TrailingZeros64(found)/8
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
	start := s.Pos
	if end := Plain(s.Text, start+1); end < len(s.Text) && s.Text[end] == '"' {
		s.Pos = end + 1
		return s.Text[start+1 : end]
	}
	if s.skipString(); s.Err != nil {
		return ""
	}
	return unquote(s.Text[start:s.Pos])
}

func (s *Scanner) skipString() {
	for s.Pos++; s.Err == nil; {
		s.Pos = Plain(s.Text, s.Pos)
		switch {
		case s.Pos == len(s.Text) || s.Text[s.Pos] < ' ':
			s.unexpected(`an escape such as \n in place of a control character`)
		case s.Text[s.Pos] == '"':
			s.Pos++
			return
		case s.Text[s.Pos] == '\\':
			s.skipEscape()
		default:
			for s.Pos < len(s.Text) && s.Text[s.Pos] >= utf8.RuneSelf {
				s.Pos++
			}
		}
	}
}

func (s *Scanner) skipEscape() {
	s.Pos++
	if s.accept(`"\/bfnrt`) {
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

// unquote decodes a string literal that skipString has checked.
func unquote(literal string) string {
	rest := literal[1 : len(literal)-1]
	if !utf8.ValidString(rest) {
		return unquoteSlowly(literal)
	}
	i := strings.IndexByte(rest, '\\')
	if i < 0 {
		return rest
	}
	var out strings.Builder
	out.Grow(len(rest))
	for ; i >= 0; i = strings.IndexByte(rest, '\\') {
		r, _, tail, err := strconv.UnquoteChar(rest[i:], '"')
		if err != nil {
			return unquoteSlowly(literal)
		}
		out.WriteString(rest[:i])
		out.WriteRune(r)
		rest = tail
	}
	out.WriteString(rest)
	return out.String()
}

// unquoteSlowly handles what Go's own escapes lack: \/, surrogate pairs and invalid UTF-8.
func unquoteSlowly(literal string) string {
	var text string
	_ = json.Unmarshal([]byte(literal), &text) // the literal has been checked
	return text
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
