package directive

import (
	"go/ast"
	"go/token"

	"github.com/toolgen-dev/toolgen/generator/internal/syntax"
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
	inUse

	callables = onFunc | onMethod | inUse // where a tool's other lines go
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
	inUse:       "a //toolgen:use block",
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
		found := l.add(field.Doc, onField, field, syntax.Names(field)...)
		if field.Comment != nil {
			found.trailing = true
			l.sites[field.Comment] = found
		}
	}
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
