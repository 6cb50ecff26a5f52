package load

import (
	"bytes"
	"cmp"
	"go/ast"
	"go/token"
	"maps"
	"os"
	"slices"
	"strings"
)

// declareNames fills pkg.Declared and pkg.Imported.
func (l *loader) declareNames(pkg *Package) error {
	pkg.Declared, pkg.Imported = map[string]token.Pos{}, map[string]token.Pos{}
	for _, f := range pkg.Files {
		l.declareFile(pkg, f)
	}
	sources, _, err := readSources(pkg.tests)
	if err != nil {
		return err
	}
	if pkg.Builds == nil { // nothing is generated, so no name can clash
		sources = slices.DeleteFunc(sources, func(src source) bool { return !bytes.Contains(src.data, []byte(directivePrefix)) })
	}
	pkg.parsedTests = slices.DeleteFunc(l.parseAll(sources), func(f *File) bool { return isIgnored(f.Constraint) })
	if pkg.Builds == nil {
		return nil
	}
	for _, f := range pkg.parsedTests {
		if f.Syntax.Name.Name == pkg.Name {
			l.declareFile(pkg, f)
		}
	}
	return l.declareDotImports(pkg)
}

// declareDotImports adds to pkg.Imported the names that its files import with a dot.
// Generated files count, since the likeliest clash is with another package's Tools.
func (l *loader) declareDotImports(pkg *Package) error {
	seen := map[string]bool{}
	for _, f := range pkg.Files {
		for _, spec := range (&fileScope{File: f}).dotImports() {
			listed := l.worlds[0].listed[importPath(spec)]
			if listed == nil || seen[listed.ID] {
				continue
			}
			seen[listed.ID] = true
			names, err := l.exportedBy(listed.GoFiles)
			if err != nil {
				return err
			}
			for _, name := range names {
				pkg.Imported[name] = cmp.Or(pkg.Imported[name], spec.Pos())
			}
		}
	}
	return nil
}

func (l *loader) exportedBy(paths []string) ([]string, error) {
	var sources []source
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		sources = append(sources, source{path, data})
	}
	other := &Package{Declared: map[string]token.Pos{}, Imported: map[string]token.Pos{}}
	for _, f := range l.parseAll(sources) {
		l.declareFile(other, f)
	}
	return slices.DeleteFunc(slices.Collect(maps.Keys(other.Declared)), func(name string) bool {
		return !token.IsExported(name) || strings.Contains(name, ".")
	}), nil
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
