// Package scan reads the tokens of a JSON text.
//
// It is written by hand because decoders built on a general token stream take
// over twice as long. A fuzz test holds it to encoding/json.
package scan

import (
	"errors"
	"fmt"
	"unicode/utf8"
)

// The limits on a call's arguments.
const (
	MaxSize  = 16 << 20
	MaxDepth = 256
)

// ErrTooDeep is the error for a text that nests more than MaxDepth levels.
var ErrTooDeep = fmt.Errorf("the JSON nests more than the limit of %d levels", MaxDepth)

var errCutOff = errors.New("the JSON is cut off before its end; send it again in full")

// A Scanner is a position in a JSON text. After the first error it stands at
// the end of the text, so callers need to check Err only once, when they finish.
type Scanner struct {
	Text  string
	Pos   int
	Depth int
	Err   error

	// ends remembers where the larger containers end that Lookahead passed over.
	ends map[int]int
	// covered counts the bytes passed over that lie in such containers.
	covered int
}

// At returns the byte at i, or 0 past the end.
func At(text string, i int) byte {
	if uint(i) < uint(len(text)) { // unsigned, so that the compiler adds no check of its own
		return text[i]
	}
	return 0
}

// Token returns the first byte from i on that is not white space, or 0 at the end, and its index.
func Token(text string, i int) (c byte, at int) {
	for ; uint(i) < uint(len(text)); i++ {
		if c = text[i]; c > ' ' || !isSpace[c] {
			return c, i
		}
	}
	return 0, i
}

var isSpace = [256]bool{' ': true, '\t': true, '\r': true, '\n': true}

// Peek moves over white space and returns the next byte, or 0 at the end.
func (s *Scanner) Peek() (c byte) {
	c, s.Pos = Token(s.Text, s.Pos)
	return c
}

// Stop ends the scan with err, unless it has failed already.
func (s *Scanner) Stop(err error) {
	if s.Err == nil {
		s.Err = err
	}
	s.Pos = len(s.Text)
}

// unexpected ends the scan at a byte that does not belong.
func (s *Scanner) unexpected(want string) {
	if s.Pos >= len(s.Text) {
		s.Stop(errCutOff)
		return
	}
	r, _ := utf8.DecodeRuneInString(s.Text[s.Pos:])
	s.Stop(fmt.Errorf("the JSON is broken at byte %d: want %s, got %q", s.Pos+1, want, r))
}

// End checks that only white space is left.
func (s *Scanner) End() {
	if s.Peek(); s.Pos < len(s.Text) {
		s.unexpected("nothing more")
	}
}

// Open enters the object or array that Peek found.
func (s *Scanner) Open() {
	s.Pos++
	if s.Depth++; s.Depth > MaxDepth {
		s.Stop(ErrTooDeep)
	}
}

// More moves to the next member of the open container, or leaves the container at its closing bracket.
func (s *Scanner) More(bracket byte, first bool) bool {
	switch c := s.Peek(); {
	case c == bracket:
		s.Pos++
		s.Depth--
		return false
	case first && c != 0:
		return true
	case c == ',':
		s.Pos++
		return true
	}
	s.unexpected(fmt.Sprintf("',' or %q", bracket))
	return false
}

// AtKey checks that an object's key comes next.
func (s *Scanner) AtKey() bool {
	if s.Peek() == '"' {
		return true
	}
	s.unexpected("a key in double quotes")
	return false
}

// Colon reads the colon after a key.
func (s *Scanner) Colon() {
	if s.Peek() != ':' {
		s.unexpected("':'")
		return
	}
	s.Pos++
}

// Key reads an object's key and its colon.
func (s *Scanner) Key() string {
	if !s.AtKey() {
		return ""
	}
	key := s.ReadString()
	s.Colon()
	return key
}

// Take reads word if it comes next.
func (s *Scanner) Take(word string) bool {
	end := s.Pos + len(word)
	if end > len(s.Text) || s.Text[s.Pos:end] != word {
		return false
	}
	s.Pos = end
	return true
}

// Word reads true, false or null.
func (s *Scanner) Word(word string) {
	if s.Take(word) {
		return
	}
	for i := 0; s.Pos < len(s.Text) && s.Text[s.Pos] == word[i]; i++ {
		s.Pos++
	}
	s.unexpected(word)
}

// Skip checks the next value and returns its text.
func (s *Scanner) Skip() string {
	c := s.Peek()
	start := s.Pos
	switch c {
	case '"':
		s.skipString(start + 1)
	case '{':
		s.skipContainer('}')
	case '[':
		s.skipContainer(']')
	case 't':
		s.Word("true")
	case 'f':
		s.Word("false")
	case 'n':
		s.Word("null")
	default:
		s.Number()
	}
	return s.Text[start:s.Pos]
}

func (s *Scanner) skipContainer(bracket byte) {
	// Only bytes that no inner entry covers count, which keeps ends small however deep the text is.
	const worthRemembering = 128
	start, covered := s.Pos, s.covered
	if end, ok := s.ends[start]; ok {
		s.Pos, s.covered = end, covered+end-start
		return
	}
	s.Open()
	for first := true; s.More(bracket, first); first = false {
		if bracket == '}' {
			s.Key()
		}
		s.Skip()
	}
	if s.ends != nil && s.Err == nil && s.Pos-start-(s.covered-covered) > worthRemembering {
		s.ends[start], s.covered = s.Pos, covered+s.Pos-start
	}
}

// Lookahead returns a copy of s to read ahead with. What the copy skips, neither
// has to scan again to skip it, so looking ahead at every level stays linear.
func (s *Scanner) Lookahead() Scanner {
	if s.ends == nil {
		s.ends = map[int]int{}
	}
	return *s
}

// Valid checks that text is one JSON value that fits below depth open containers.
func Valid(text string, depth int) error {
	s := Scanner{Text: text, Depth: depth}
	s.Skip()
	s.End()
	return s.Err
}
