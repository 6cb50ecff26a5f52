package directive

import (
	"fmt"
	"go/ast"
	"go/token"
	"slices"
)

// misplaced says what is wrong with the place of a directive, and where it goes.
func (s *scanner) misplaced(spec kindSpec, c *ast.Comment, at site) string {
	name := spec.kind.spelled()
	switch {
	case at.place == onTypeGroup && spec.places&onType != 0:
		return fmt.Sprintf("%s is on a group of types; move it inside the parentheses, above one type", name)
	case at.place == onField && spec.kind == Param:
		return fmt.Sprintf("%s is on a struct field; write %s, with no NAME", name, Field.spelled())
	case at.place == onFunc && spec.kind == Field, at.place == onMethod && spec.kind == Field:
		return fmt.Sprintf("%s is on %s; for a parameter, write %s NAME", name, at.place, Param.spelled())
	case at.place != adrift:
		return fmt.Sprintf("%s is on %s; it goes %s", name, at.place, spec.where)
	}
	if part := s.layout.partAround(c.Pos()); part != "" {
		return fmt.Sprintf("%s has no effect inside %s; it goes %s", name, part, spec.where)
	}
	before, after := s.layout.neighbours(c.Pos())
	if s.line(before) == s.line(c.Pos()) {
		return fmt.Sprintf("%s follows code on its line; it goes on a line of its own, %s", name, spec.where)
	}
	if next := s.layout.starts[after]; next&spec.places != 0 {
		return fmt.Sprintf("a blank line separates %s from the declaration on line %d; remove it, or make it a // line", name, s.source.Line(after))
	}
	return fmt.Sprintf("%s belongs to no declaration that takes it; it goes %s", name, spec.where)
}

// neighbours returns the nearest starts or ends of code on both sides of pos. Only mistakes need them.
func (l *layout) neighbours(pos token.Pos) (before, after token.Pos) {
	if l.edges == nil {
		l.edges = []token.Pos{token.NoPos, l.file.FileEnd}
		for node := range ast.Preorder(l.file) {
			switch node.(type) {
			case *ast.Comment, *ast.CommentGroup:
			default:
				l.edges = append(l.edges, node.Pos(), node.End()-1)
			}
		}
		slices.Sort(l.edges)
	}
	i, _ := slices.BinarySearch(l.edges, pos)
	return l.edges[i-1], l.edges[i]
}

// partAround returns the part of a function that holds pos, or "".
func (l *layout) partAround(pos token.Pos) (part string) {
	i, _ := slices.BinarySearchFunc(l.file.Decls, pos, func(d ast.Decl, pos token.Pos) int { return int(d.End() - 1 - pos) })
	if i == len(l.file.Decls) {
		return ""
	}
	ast.Inspect(l.file.Decls[i], func(node ast.Node) bool {
		if node == nil || pos < node.Pos() || pos >= node.End() {
			return false
		}
		switch node.(type) {
		case *ast.BlockStmt:
			part = "a function's body"
			return false
		case *ast.FuncType:
			part = "a signature"
		}
		return true
	})
	return part
}
