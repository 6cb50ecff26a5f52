package directive

import (
	"fmt"
	"go/ast"
	"go/token"
	"slices"
)

// A place is a set of the spots where a comment can stand.
type place uint

const (
	onPackage place = 1 << iota
	onFunc
	onMethod
	onType
	onField
	onTypeGroup
	onValue
	onImport
	onEmbedded
	adrift

	callables = onFunc | onMethod
	anywhere  = ^place(0)
)

var placeNames = map[place]string{
	onPackage:   "the package clause",
	onFunc:      "a function",
	onMethod:    "a method",
	onType:      "a type",
	onField:     "a struct field",
	onTypeGroup: "a group of types",
	onValue:     "a variable or constant",
	onImport:    "an import",
	onEmbedded:  "an embedded interface",
}

func (p place) String() string {
	return placeNames[p]
}

// A site is what a comment belongs to.
type site struct {
	place    place
	node     ast.Node // nil for the package and for a comment adrift
	names    []token.Pos
	trailing bool
}

// A layout knows the site of each comment of a file.
type layout struct {
	file   *ast.File
	sites  map[*ast.CommentGroup]site
	starts map[token.Pos]place // of the declarations
	edges  []token.Pos         // see neighbours
}

func layOut(file *ast.File) *layout {
	l := &layout{file: file, sites: map[*ast.CommentGroup]site{}, starts: map[token.Pos]place{}}
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.BlockStmt:
			return false
		case *ast.FuncDecl:
			l.addFunc(node)
		case *ast.GenDecl:
			l.addDecl(node)
		case *ast.StructType:
			l.addFields(node)
		}
		return true
	})
	return l
}

func (l *layout) add(doc *ast.CommentGroup, at place, node ast.Node, names ...*ast.Ident) site {
	found := site{place: at, node: node}
	for _, name := range names {
		found.names = append(found.names, name.Pos())
	}
	l.starts[node.Pos()] = at
	if doc != nil {
		l.sites[doc] = found
	}
	return found
}

func (l *layout) addFunc(decl *ast.FuncDecl) {
	if decl.Recv != nil {
		l.add(decl.Doc, onMethod, decl, decl.Name)
	} else {
		l.add(decl.Doc, onFunc, decl, decl.Name)
	}
}

func (l *layout) addDecl(decl *ast.GenDecl) {
	switch decl.Tok {
	case token.IMPORT:
		l.add(decl.Doc, onImport, decl)
	case token.TYPE:
		l.add(decl.Doc, onTypeGroup, decl)
	default:
		l.add(decl.Doc, onValue, decl)
	}
	for _, spec := range decl.Specs {
		switch spec := spec.(type) {
		case *ast.ValueSpec:
			l.add(spec.Doc, onValue, spec)
		case *ast.TypeSpec:
			l.addType(decl, spec)
		}
	}
}

func (l *layout) addType(decl *ast.GenDecl, spec *ast.TypeSpec) {
	if decl.Lparen.IsValid() {
		l.add(spec.Doc, onType, spec, spec.Name)
	} else {
		l.add(decl.Doc, onType, decl, spec.Name)
	}
	iface, ok := ast.Unparen(spec.Type).(*ast.InterfaceType)
	if !ok {
		return
	}
	for _, method := range iface.Methods.List {
		if len(method.Names) == 0 {
			l.add(method.Doc, onEmbedded, method)
		} else {
			l.add(method.Doc, onMethod, method, method.Names...)
		}
	}
}

func (l *layout) addFields(node *ast.StructType) {
	for _, field := range node.Fields.List {
		names := field.Names
		if len(names) == 0 {
			names = embeddedName(field.Type)
		}
		found := l.add(field.Doc, onField, field, names...)
		if field.Comment != nil {
			found.trailing = true
			l.sites[field.Comment] = found
		}
	}
}

// embeddedName returns the T of *pkg.T[int], which is where go/types puts the field.
func embeddedName(expr ast.Expr) []*ast.Ident {
	switch expr := expr.(type) {
	case *ast.Ident:
		return []*ast.Ident{expr}
	case *ast.SelectorExpr:
		return []*ast.Ident{expr.Sel}
	case *ast.StarExpr:
		return embeddedName(expr.X)
	case *ast.IndexExpr:
		return embeddedName(expr.X)
	case *ast.IndexListExpr:
		return embeddedName(expr.X)
	}
	return nil
}

func (l *layout) siteOf(group *ast.CommentGroup) site {
	if group.Pos() < l.file.Package {
		return site{place: onPackage}
	}
	if found, ok := l.sites[group]; ok {
		return found
	}
	return site{place: adrift}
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
