package doc

import (
	"cmp"
	"go/ast"
	"go/token"
	"slices"
	"strings"
)

// Beside returns the comments in a parameter list, by the position of the name that each describes.
// A comment describes the parameter that it follows on a line, or else the one that it precedes.
// One for "lat, lon float64" describes both.
func Beside(fset *token.FileSet, file *ast.File, params *ast.FieldList) map[token.Pos]string {
	if params == nil || len(params.List) == 0 {
		return nil
	}
	sig := signature{source: fset.File(params.Pos()), opening: params.Pos(), params: flatten(params), led: -1}
	texts := map[token.Pos]string{}
	first, _ := slices.BinarySearchFunc(file.Comments, params.Pos(), func(g *ast.CommentGroup, pos token.Pos) int {
		return cmp.Compare(g.Pos(), pos)
	})
	for _, group := range file.Comments[first:] {
		if group.Pos() >= params.End() {
			break
		}
		text := Text(group)
		for _, p := range sig.describedBy(group) {
			if text != "" && len(p.field.Names) > 0 {
				texts[p.pos] = strings.TrimPrefix(texts[p.pos]+" "+text, " ")
			}
		}
	}
	return texts
}

type param struct {
	pos   token.Pos
	field *ast.Field
}

func flatten(list *ast.FieldList) []param {
	var params []param
	for _, field := range list.List {
		if len(field.Names) == 0 {
			params = append(params, param{field.Pos(), field})
		}
		for _, name := range field.Names {
			params = append(params, param{name.Pos(), field})
		}
	}
	return params
}

type signature struct {
	source  *token.File
	opening token.Pos
	params  []param
	led     int // the last parameter that had a comment before it on its line
}

func (s *signature) describedBy(group *ast.CommentGroup) []param {
	pos := group.Pos()
	next, _ := slices.BinarySearchFunc(s.params, pos, func(p param, pos token.Pos) int { return cmp.Compare(p.pos, pos) })
	last := group.List[len(group.List)-1]
	line, endLine := s.line(pos), s.line(last.Pos())+strings.Count(last.Text, "\n")
	leads := next < len(s.params) && s.line(s.params[next].pos) == endLine
	if next > 0 {
		previous := s.params[next-1]
		typ := previous.field.Type
		switch {
		case pos > typ.Pos() && pos < typ.End():
			return nil // It describes a field of an anonymous struct.
		case pos < typ.Pos() && line == s.line(previous.pos) && (!leads || s.led != next-1):
			return s.params[next-1 : next]
		case pos > typ.Pos() && line == s.line(typ.End()) && (!leads || !s.passesOn(next-1)):
			return s.withNeighbours(next - 1)
		case next == len(s.params) && line == s.line(typ.End())+1:
			return s.withNeighbours(next - 1)
		}
	}
	switch {
	case leads:
		s.led = next
		return s.params[next : next+1]
	case next < len(s.params) && line > s.line(s.opening) && s.line(s.params[next].pos) == endLine+1:
		return s.withNeighbours(next)
	}
	return nil
}

// passesOn reports whether a /* */ comment after parameter i is about the next one. The
// comma cannot tell, as gofmt moves it behind the comment. But nobody describes a context,
// and who put the last comment before its parameter has done so again.
func (s *signature) passesOn(i int) bool {
	selector, ok := s.params[i].field.Type.(*ast.SelectorExpr)
	return s.led == i || ok && selector.Sel.Name == "Context"
}

// withNeighbours returns parameter i and those that share its type and its line.
func (s *signature) withNeighbours(i int) []param {
	shares := func(j int) bool {
		return j >= 0 && j < len(s.params) && s.params[j].field == s.params[i].field && s.line(s.params[j].pos) == s.line(s.params[i].pos)
	}
	from, to := i, i+1
	for shares(from - 1) {
		from--
	}
	for shares(to) {
		to++
	}
	return s.params[from:to]
}

// line ignores //line comments, which would hide which lines are neighbours.
func (s *signature) line(pos token.Pos) int {
	return s.source.PositionFor(pos, false).Line
}
