package load

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"sync"

	"github.com/toolgen-dev/toolgen/generator/internal/diag"
)

// parseAll parses sources, each at most once in a run. The positions of those
// parsed together rise in the order given.
func (l *loader) parseAll(sources []source) []*File {
	var jobs []func() *File
	l.mu.Lock()
	for _, src := range sources {
		if l.files[src.path] == nil {
			tok := l.fset.AddFile(src.path, -1, len(src.data))
			l.files[src.path] = sync.OnceValue(func() *File { return parse(tok, src.data) })
		}
		jobs = append(jobs, l.files[src.path])
	}
	l.mu.Unlock()
	return mapInParallel(jobs, func(job func() *File) *File { return job() })
}

// parse parses data, with the positions reserved by tok.
//
// The parser cannot be told to ignore //line comments. So it records them in a
// scratch file set, padded to give the same positions, and only the true line
// starts are kept.
func parse(tok *token.File, data []byte) *File {
	f := &File{Path: tok.Name()}
	scratch := token.NewFileSet()
	if gap := tok.Base() - scratch.Base(); gap > 0 {
		scratch.AddFile("", -1, gap-1)
	}
	syntax, err := parser.ParseFile(scratch, f.Path, data, parser.ParseComments|parser.SkipObjectResolution)
	tok.SetLines(scratch.File(tok.Pos(0)).Lines())

	report := func(offset int, message string) {
		f.syntaxErrors = append(f.syntaxErrors, diag.Diagnostic{Pos: tok.Position(tok.Pos(offset)), Message: message})
	}
	mistakes, _ := errors.AsType[scanner.ErrorList](err)
	for _, mistake := range mistakes {
		report(mistake.Pos.Offset, mistake.Msg)
	}
	f.Syntax = syntax
	f.Constraint = fileConstraint(f, data, report)
	f.directives = directivesIn(syntax.Comments...)
	return f
}

// fileAt returns the parsed file that holds pos, or nil.
func (l *loader) fileAt(pos token.Pos) *File {
	if tok := l.fset.File(pos); tok != nil && l.files[tok.Name()] != nil {
		return l.files[tok.Name()]()
	}
	return nil
}

// baseName returns the name of the type in a receiver or an embedded field: the
// T of *pkg.T[int]. It returns nil for other expressions.
func baseName(expr ast.Expr) *ast.Ident {
	switch e := baseType(expr).(type) {
	case *ast.Ident:
		return e
	case *ast.SelectorExpr:
		return e.Sel
	}
	return nil
}

// baseType strips expr of stars, parentheses and type arguments.
func baseType(expr ast.Expr) ast.Expr {
	switch e := expr.(type) {
	case *ast.StarExpr:
		return baseType(e.X)
	case *ast.ParenExpr:
		return baseType(e.X)
	case *ast.IndexExpr:
		return baseType(e.X)
	case *ast.IndexListExpr:
		return baseType(e.X)
	}
	return expr
}

// receiverName returns the name of fn's receiver type, or "" for a function.
func receiverName(fn *ast.FuncDecl) string {
	for _, field := range fieldsOf(fn.Recv) {
		if name := baseName(field.Type); name != nil {
			return name.Name
		}
	}
	return ""
}

func fieldsOf(list *ast.FieldList) []*ast.Field {
	if list == nil {
		return nil
	}
	return list.List
}

// membersOf returns the fields of a struct or the elements of an interface.
func membersOf(expr ast.Expr) []*ast.Field {
	switch e := ast.Unparen(expr).(type) {
	case *ast.StructType:
		return fieldsOf(e.Fields)
	case *ast.InterfaceType:
		return fieldsOf(e.Methods)
	}
	return nil
}

// namesOf returns the names that field declares; an embedded one has its type's.
func namesOf(field *ast.Field) []*ast.Ident {
	if len(field.Names) > 0 {
		return field.Names
	}
	if name := baseName(field.Type); name != nil {
		return []*ast.Ident{name}
	}
	return nil
}

// member spells the name of a method or field as "Type.Name", and that of a
// function, whose owner is "", as it is.
func member(owner, name string) string {
	if owner == "" {
		return name
	}
	return owner + "." + name
}
