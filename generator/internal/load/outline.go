package load

import "bytes"

// An outline tells which files of a package are worth parsing for a name. It may
// name too many files, but never too few.
type outline struct {
	names    []string // those declared at package level
	mentions []string // other words in constants' declarations, and what aliases stand for
	methods  []method
	// balanced is false if brackets do not pair up, so that some declarations
	// may have been taken for the inside of another.
	balanced bool
}

type method struct{ receiver, name string }

// skim outlines a file without parsing it. Unlike go/scanner, it looks for
// nothing within braces but their end.
func skim(src []byte) outline {
	s := skimmer{src: bytes.TrimPrefix(src, []byte("\ufeff"))}
	var out outline
	parens, keyword, previous := 0, "", ""
	for tok := s.next(); tok != ""; previous, tok = tok, s.next() {
		switch {
		case tok == "(":
			parens++
		case tok == ")":
			parens--
		case tok == "func" && parens == 0:
			keyword = ""
			s.function(&out)
		case tok == "type" || tok == "const" || tok == "var":
			keyword = tok
		case keyword == "":
		case previous == keyword || previous == "(" || bytes.ContainsAny(s.gap, "\n;,"):
			out.names = append(out.names, tok)
		case keyword == "const" || (keyword == "type" && bytes.ContainsRune(s.gap, '=')):
			out.mentions = append(out.mentions, tok)
		}
	}
	out.balanced = parens == 0 && !s.unbalanced
	return out
}

type skimmer struct {
	src        []byte
	at         int
	gap        []byte // what was passed on the way to the last word
	unbalanced bool
}

// function records the name after "func". If this is a function type or literal
// instead, what it records is harmless, and nothing is consumed.
func (s skimmer) function(out *outline) {
	tok := s.next()
	if tok != "(" {
		out.names = append(out.names, tok)
		return
	}
	var receiver []string
	for parens := 1; parens > 0 && tok != ""; {
		switch tok = s.next(); tok {
		case "(":
			parens++
		case ")":
			parens--
		default:
			receiver = append(receiver, tok)
		}
	}
	name := s.next()
	// The receiver's type is the first word or, after a variable, the second.
	for _, word := range receiver[:min(2, len(receiver))] {
		out.methods = append(out.methods, method{word, name})
	}
}

// next returns the next word or parenthesis outside braces, or "" at the end.
func (s *skimmer) next() string {
	for from := s.at; s.at < len(s.src); {
		start := s.at
		s.at++
		switch c := s.src[start]; {
		case c == '(' || c == ')':
			return string(s.src[start:s.at])
		case isWordByte(c):
			s.gap = s.src[from:start]
			for s.at < len(s.src) && isWordByte(s.src[s.at]) {
				s.at++
			}
			return string(s.src[start:s.at])
		case c == '{':
			s.skipBraces()
		case c == '}':
			s.unbalanced = true
		default:
			s.skipText(c)
		}
	}
	return ""
}

func (s *skimmer) skipBraces() {
	for open := 1; s.at < len(s.src); {
		c := s.src[s.at]
		s.at++
		switch c {
		case '{':
			open++
		case '}':
			if open--; open == 0 {
				return
			}
		case '/', '`', '"', '\'':
			s.skipText(c)
		}
	}
	s.unbalanced = true
}

// skipText passes the comment or literal that c has opened, if it has.
func (s *skimmer) skipText(c byte) {
	switch rest := s.src[s.at:]; {
	case c == '`':
		s.skipPast("`")
	case c == '"' || c == '\'':
		s.skipQuoted(c)
	case c == '/' && bytes.HasPrefix(rest, []byte("/")):
		s.skipPast("\n")
	case c == '/' && bytes.HasPrefix(rest, []byte("*")):
		s.at++
		s.skipPast("*/")
	}
}

func (s *skimmer) skipPast(end string) {
	if i := bytes.Index(s.src[s.at:], []byte(end)); i >= 0 {
		s.at += i + len(end)
		return
	}
	s.at = len(s.src)
	s.unbalanced = s.unbalanced || end != "\n"
}

func (s *skimmer) skipQuoted(quote byte) {
	for ; s.at < len(s.src) && s.src[s.at] != '\n'; s.at++ {
		switch s.src[s.at] {
		case '\\':
			s.at++
		case quote:
			s.at++
			return
		}
	}
	s.unbalanced = true
}

func isWordByte(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || c == '_' || c >= 0x80
}
