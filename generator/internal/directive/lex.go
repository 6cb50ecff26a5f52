package directive

import (
	"encoding/json"
	"errors"
	"fmt"
	"go/token"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A lexer cuts the text of one directive into words and values.
type lexer struct {
	rest string
	pos  token.Pos // of rest
}

func (l *lexer) take(n int) string {
	taken := l.rest[:n]
	l.rest, l.pos = l.rest[n:], l.pos+token.Pos(n)
	return taken
}

func (l *lexer) until(stop func(rune) bool) string {
	if n := strings.IndexFunc(l.rest, stop); n >= 0 {
		return l.take(n)
	}
	return l.take(len(l.rest))
}

func (l *lexer) word() string {
	return l.until(unicode.IsSpace)
}

func (l *lexer) atWordEnd() bool {
	r, _ := utf8.DecodeRuneInString(l.rest)
	return l.rest == "" || unicode.IsSpace(r)
}

// more skips white space and reports whether anything but a trailing comment is left.
func (l *lexer) more() bool {
	l.until(func(r rune) bool { return !unicode.IsSpace(r) })
	return l.rest != "" && !strings.HasPrefix(l.rest, "//")
}

// option reads a flag or a key=value pair. It moves on even if it fails.
func (l *lexer) option() (o Option, err error) {
	o.Pos = l.pos
	o.Key = l.until(func(r rune) bool { return r == '=' || unicode.IsSpace(r) })
	spaced := !strings.HasPrefix(l.rest, "=")
	if !l.more() || l.rest[0] != '=' {
		o.Value = "true"
		return o, nil
	}
	l.take(len("="))
	if !spaced {
		o.Form = Bare
	}
	if spaced || l.atWordEnd() {
		return o, l.strayEquals(o.Key, spaced)
	}
	o.Value, o.Form, err = l.value()
	return o, err
}

// strayEquals explains an "=" with white space beside it, and skips the value that was meant for it.
func (l *lexer) strayEquals(key string, spaced bool) error {
	if l.more() {
		ahead := *l
		if _, form, _ := ahead.value(); form != Bare || !strings.Contains(l.rest[:len(l.rest)-len(ahead.rest)], "=") {
			*l, spaced = ahead, true
		}
	}
	if spaced {
		return fmt.Errorf(`write %s=VALUE with no space around the "="`, key)
	}
	return fmt.Errorf(`%s= has no value; an empty string is written ""`, key)
}

var (
	doubleQuoted = regexp.MustCompile(`^"(?:[^"\\]|\\.)*"`)
	backquoted   = regexp.MustCompile("^`[^`]*`")
	misquoted    = regexp.MustCompile(`^(?:'[^']*'|[“”„‘’][^“”‘’"]*[“”‘’"]|['“”„‘’])`)
)

func (l *lexer) value() (string, Form, error) {
	switch {
	case strings.HasPrefix(l.rest, `"`):
		value, err := l.quoted(doubleQuoted)
		return value, Quoted, err
	case strings.HasPrefix(l.rest, "`"):
		value, err := l.quoted(backquoted)
		return value, Raw, err
	}
	wrong := misquoted.FindString(l.rest)
	if wrong == "" {
		return l.word(), Bare, nil
	}
	l.take(len(wrong))
	l.word()
	if wrong[0] == '\'' {
		return "", Quoted, errors.New("single quotes do not quote a value; use double quotes or backquotes")
	}
	return "", Quoted, errors.New(`curly quotes do not quote a value; use straight double quotes (") or backquotes`)
}

func (l *lexer) quoted(syntax *regexp.Regexp) (string, error) {
	literal := l.take(len(syntax.FindString(l.rest)))
	if literal == "" {
		open := l.take(len(l.rest))
		return "", fmt.Errorf("the value has no closing %s%s", open[:1], quoteHint(open))
	}
	if !l.atWordEnd() {
		if extra := l.word(); extra[0] != ',' {
			return "", fmt.Errorf("unexpected %q after the closing quote; put a space between options", extra)
		}
		return "", errors.New("unexpected comma after the closing quote; put a space between options, and write a list as `[\"a\",\"b\"]`")
	}
	return unquote(literal)
}

func unquote(literal string) (string, error) {
	value, err := strconv.Unquote(literal)
	// JSON has two escapes that Go lacks: \/ and surrogate pairs.
	if err != nil && json.Unmarshal([]byte(literal), &value) != nil {
		return "", fmt.Errorf("%s has an escape that Go does not know; double the backslash, or use backquotes", literal)
	}
	if !utf8.ValidString(value) {
		return "", fmt.Errorf("%s is not valid UTF-8", literal)
	}
	return value, nil
}

func quoteHint(s string) string {
	if strings.ContainsAny(s, "“”„") {
		return `; use straight quotes ("), not curly ones`
	}
	return ""
}

// object reads a JSON object. If it fails, the lexer stands at the fault.
func (l *lexer) object() (string, error) {
	if !strings.HasPrefix(l.rest, "{") {
		return "", errors.New(`want a JSON object with no quotes around it, such as {"key": "value"}`)
	}
	var object json.RawMessage
	err := json.NewDecoder(strings.NewReader(l.rest)).Decode(&object)
	if err == nil {
		return l.take(len(object)), nil
	}
	syntax, ok := errors.AsType[*json.SyntaxError](err)
	if !ok {
		return "", errors.New("the JSON object is not closed; it must fit on one line")
	}
	l.take(min(max(int(syntax.Offset)-1, 0), len(l.rest)))
	if r, _ := utf8.DecodeRuneInString(l.rest); strings.ContainsRune("'“”„‘’", r) {
		return "", fmt.Errorf(`bad JSON: strings take straight double quotes ("), not %c`, r)
	}
	return "", fmt.Errorf("bad JSON: %w", err)
}
