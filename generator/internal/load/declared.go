package load

import (
	"go/ast"
	"go/token"
)

// declareNames fills pkg.Declared and pkg.Imported.
func (l *loader) declareNames(pkg *Package) error {
	pkg.Declared, pkg.Imported = map[string]token.Pos{}, map[string]token.Pos{}
	for _, f := range pkg.Files {
		l.declareFile(pkg, f)
	}
	if pkg.Builds == nil {
		return nil // nothing is generated, so the tests need not be parsed
	}
	sources, _, err := readSources(pkg.tests)
	if err != nil {
		return err
	}
	for _, f := range l.parseAll(sources) {
		if f.Syntax.Name.Name == pkg.Name && !isIgnored(f.Constraint) {
			l.declareFile(pkg, f)
		}
	}
	return nil
}

func (l *loader) declareFile(pkg *Package, f *File) {
	for _, spec := range f.Syntax.Imports {
		if name := l.importName(spec); name.Name != "_" && name.Name != "." && !pkg.Imported[name.Name].IsValid() {
			pkg.Imported[name.Name] = name.Pos()
		}
	}
	for _, decl := range f.Syntax.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			pkg.declare(receiverName(decl), decl.Name)
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				pkg.declareSpec(spec)
			}
		}
	}
}

func (pkg *Package) declareSpec(spec ast.Spec) {
	switch spec := spec.(type) {
	case *ast.ValueSpec:
		pkg.declare("", spec.Names...)
	case *ast.TypeSpec:
		pkg.declare("", spec.Name)
		for _, field := range membersOf(spec.Type) {
			pkg.declare(spec.Name.Name, namesOf(field)...)
		}
	}
}

func (pkg *Package) declare(owner string, names ...*ast.Ident) {
	for _, name := range names {
		key := member(owner, name.Name)
		if name.Name != "_" && !pkg.Declared[key].IsValid() {
			pkg.Declared[key] = name.Pos()
		}
	}
}

// importName returns the name that spec declares, going by its path if the
// package has not been listed.
func (l *loader) importName(spec *ast.ImportSpec) *ast.Ident {
	if spec.Name != nil {
		return spec.Name
	}
	path := importPath(spec)
	name := assumedName(path)
	if pkg := l.matched[path]; pkg != nil {
		name = pkg.Name
	} else if listed := l.worlds[0].listed[path]; listed != nil && listed.Name != "" {
		name = listed.Name
	}
	return &ast.Ident{NamePos: spec.Pos(), Name: name}
}
