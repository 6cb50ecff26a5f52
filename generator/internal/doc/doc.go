// Package doc turns Go comments into descriptions of tools, parameters, results and types.
//
// A comment is first put in the form that gofmt would give it, so that formatting a file never changes a description.
package doc

import (
	"go/ast"
	"go/token"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Style is a convention for describing parameters and results.
type Style string

// The styles. Under any but Auto, the sections of the other styles are part of the description.
const (
	Auto   Style = "auto"
	Go     Style = "go"
	Google Style = "google"
	NumPy  Style = "numpy"
	Sphinx Style = "sphinx"
)

func (s Style) allows(other Style) bool {
	return s == other || s == Auto || s == ""
}

// A Func is what a function's doc comment says.
type Func struct {
	Description string  // without directives, and without the parameter and result sections
	Params      []Entry // as written, whether or not the function has such parameters
	Returns     string  // the text of the result section
	Results     []Entry // set if the result section is a list of "name: text"
}

// An Entry describes one parameter or result.
type Entry struct {
	Name, Text string
	Pos        token.Pos // of the name; see Locate
}

// ParseFunc splits a function's doc comment, which may be nil.
func ParseFunc(comment *ast.CommentGroup, style Style) Func {
	p := parser{lines: linesOf(comment), style: style}
	return p.parse()
}

// Text returns the description in the first of the groups that has one. Groups may be nil.
func Text(groups ...*ast.CommentGroup) string {
	for _, group := range groups {
		if text := render(linesOf(group)); text != "" {
			return text
		}
	}
	return ""
}

// Rename replaces goName by name if it is the first word of text.
func Rename(text, goName, name string) string {
	rest, ok := strings.CutPrefix(text, goName)
	if !ok || goName == "" || continuesWord(rest) {
		return text
	}
	return name + rest
}

// continuesWord is also true for the ends of "Add-on" and "Search.Run".
func continuesWord(rest string) bool {
	if rest != "" && strings.ContainsRune("-./", rune(rest[0])) {
		rest = rest[1:]
	}
	r, _ := utf8.DecodeRuneInString(rest)
	// Chinese and Japanese put no space after the name, and their letters have no case.
	return r == '_' || unicode.IsUpper(r) || unicode.IsLower(r) || unicode.IsDigit(r)
}

// Locate corrects the position of an entry of comment. It changes only a position in a /* */ comment
// with CRLF line ends: the parser drops carriage returns from the text, so only the file can tell.
func Locate(fset *token.FileSet, comment *ast.CommentGroup, pos token.Pos) token.Pos {
	for _, c := range comment.List {
		if pos < c.Pos() || pos >= c.End() {
			continue
		}
		before := c.Text[:pos-c.Pos()]
		if breaks := strings.Count(before, "\n"); breaks > 0 {
			file := fset.File(pos)
			column := len(before) - strings.LastIndexByte(before, '\n') - 1
			return file.LineStart(file.PositionFor(c.Pos(), false).Line+breaks) + token.Pos(column)
		}
	}
	return pos
}
