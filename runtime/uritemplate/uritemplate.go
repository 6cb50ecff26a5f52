// Package uritemplate parses and matches the URI templates of MCP resources, for the generator and for servers
// alike.
//
// It supports the part of RFC 6570 that can be matched unambiguously:
//
//   - {name} matches within one path segment.
//   - {+name} matches one segment or more.
//   - {?a,b}, at the end, matches a query with any of these keys, in any order.
package uritemplate

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// A Template is a URI that may have variables.
type Template struct {
	// Variables are in the order of the text.
	Variables []Variable

	shape   string // the text with no query, and no names in its braces
	literal int    // how many bytes of that are fixed
	pattern *regexp.Regexp
}

// A Variable is a name in braces.
type Variable struct {
	Name string
	// Offset is where the name begins in the template.
	Offset  int
	InQuery bool
}

var (
	schemeSyntax = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9+.-]*:.`)
	nameSyntax   = regexp.MustCompile(`^\w+$`)
	// literalSyntax matches the longest start of a text that needs no more encoding.
	literalSyntax = regexp.MustCompile(`^([\w.~:/?#\[\]@!$&()*+,;=-]|%[0-9A-Fa-f]{2})*`)
)

// Parse reads a fixed URI or a template.
func Parse(text string) (*Template, error) {
	if !schemeSyntax.MatchString(text) {
		return nil, errors.New("want a URI that begins with a scheme, such as notes://note/{id}")
	}
	t, pattern := &Template{}, "^"
	for at := 0; at < len(text); {
		literal := literalSyntax.FindString(text[at:])
		t.shape, t.literal, pattern = t.shape+literal, t.literal+len(literal), pattern+regexp.QuoteMeta(literal)
		if at += len(literal); at == len(text) {
			break
		}
		if text[at] != '{' {
			bad := string([]rune(text[at:])[0])
			return nil, fmt.Errorf("a URI cannot hold %q; write %s", bad, url.PathEscape(bad))
		}
		expression, rest, closed := strings.Cut(text[at+1:], "}")
		names, shape, group := strings.TrimPrefix(expression, "+"), "{}", `([^/?#]+)`
		switch {
		case !closed:
			return nil, errors.New("a { is never closed")
		case strings.HasPrefix(expression, "?"):
			if rest != "" || strings.ContainsAny(t.shape, "?#") {
				return nil, fmt.Errorf("{%s} must be the whole query, and come last", expression)
			}
			names, shape, group = expression[1:], "", `(?:\?([^#]*))?`
		case literal == "":
			return nil, fmt.Errorf("nothing tells {%s} from the variable before it; put a / between them", expression)
		case names != expression:
			shape, group = "{+}", `([^?#]+)`
		}
		if err := t.add(names, at+1+len(expression)-len(names), shape == ""); err != nil {
			return nil, err
		}
		t.shape, pattern, at = t.shape+shape, pattern+group, len(text)-len(rest)
	}
	var err error
	t.pattern, err = regexp.Compile(pattern + "$")
	return t, err
}

func (t *Template) add(names string, offset int, inQuery bool) error {
	for name := range strings.SplitSeq(names, ",") {
		if !nameSyntax.MatchString(name) || !inQuery && name != names {
			return fmt.Errorf("%q is no variable; write {name} for one segment, {+name} for several, or {?a,b} for a query", names)
		}
		if slices.ContainsFunc(t.Variables, func(v Variable) bool { return v.Name == name }) {
			return fmt.Errorf("the variable %s comes twice; rename one", name)
		}
		t.Variables = append(t.Variables, Variable{name, offset, inQuery})
		offset += len(name) + len(",")
	}
	return nil
}

// Match returns the percent-decoded values that uri gives the variables, and whether it is of this template.
// It is not if its query repeats a key, or has one that the template lacks.
func (t *Template) Match(uri string) (values map[string]string, ok bool) {
	groups := t.pattern.FindStringSubmatch(uri)
	if groups == nil {
		return nil, false
	}
	values = map[string]string{}
	for i, v := range t.Variables {
		if v.InQuery {
			return values, t.readQuery(groups[i+1], values)
		}
		value, err := url.PathUnescape(groups[i+1])
		if err != nil {
			return nil, false
		}
		values[v.Name] = value
	}
	return values, true
}

func (t *Template) readQuery(text string, values map[string]string) bool {
	query, err := url.ParseQuery(text)
	for _, v := range t.Variables {
		if given := query[v.Name]; v.InQuery && len(given) == 1 {
			values[v.Name] = given[0]
			delete(query, v.Name)
		}
	}
	return err == nil && len(query) == 0
}

// Shape is the same for two templates that differ only in their queries or the names of their variables, and so clash.
func (t *Template) Shape() string { return t.shape }

// Compare orders templates as they should be tried: fixed paths first, then those with the most fixed text.
func Compare(a, b *Template) int {
	hasVariables := func(t *Template) int { return min(1, strings.Count(t.shape, "{")) }
	return cmp.Or(
		cmp.Compare(hasVariables(a), hasVariables(b)),
		cmp.Compare(b.literal, a.literal),
		cmp.Compare(strings.Count(a.shape, "{+}"), strings.Count(b.shape, "{+}")),
		cmp.Compare(a.shape, b.shape),
	)
}
