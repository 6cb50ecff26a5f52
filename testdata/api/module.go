package main

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/txtar"
)

// A module's record is a txtar archive with a file of Go declarations for each package.
// Unlike export data, source can be read in a review and by any later Go.
type module struct{ dir string }

const moduleHeader = "The module's public API, as declarations. Written by \"make api\".\n\n"

func (m module) describe() (string, error) {
	public, err := m.public()
	if err != nil {
		return "", err
	}
	var roots []*types.Package
	for _, pkg := range public {
		roots = append(roots, pkg.Types)
	}
	archive := txtar.Archive{Comment: []byte(moduleHeader)}
	for pkg, objects := range exposed(public[0].Module.Path, roots) {
		source, err := declare(pkg, objects)
		if err != nil {
			return "", fmt.Errorf("declare %s: %w", pkg.Path(), err)
		}
		archive.Files = append(archive.Files, txtar.File{Name: pkg.Path(), Data: append(source, '\n')})
	}
	slices.SortFunc(archive.Files, func(a, b txtar.File) int { return strings.Compare(a.Name, b.Name) })
	return strings.TrimSuffix(string(txtar.Format(&archive)), "\n"), nil
}

// public loads the packages that another module can import.
func (m module) public() (public []*packages.Package, err error) {
	all, err := m.load("./...")
	if err != nil {
		return nil, err
	}
	for _, pkg := range all {
		if len(pkg.Errors) > 0 {
			return nil, fmt.Errorf("%s does not build: %w", pkg.PkgPath, pkg.Errors[0])
		}
		if pkg.Name != "main" && !isInternal(pkg.PkgPath) && len(pkg.GoFiles) > 0 {
			public = append(public, pkg)
		}
	}
	if len(public) == 0 {
		return nil, fmt.Errorf("%s has no public package", m.dir)
	}
	return public, nil
}

func isInternal(path string) bool { return slices.Contains(strings.Split(path, "/"), "internal") }

func (m module) load(patterns ...string) ([]*packages.Package, error) {
	const mode = packages.NeedName | packages.NeedFiles | packages.NeedModule | packages.NeedTypes
	return packages.Load(&packages.Config{Dir: m.dir, Mode: mode}, patterns...)
}

// An api is a record that has been type-checked.
type api struct {
	fset     *token.FileSet
	files    map[string]*ast.File
	packages map[string]*types.Package // of files
	foreign  map[string]*types.Package // of other modules, as they are today
	mistakes []string
}

func (m module) read(record string) (*api, error) {
	a := &api{
		fset: token.NewFileSet(), files: map[string]*ast.File{},
		packages: map[string]*types.Package{}, foreign: map[string]*types.Package{},
	}
	for _, file := range txtar.Parse([]byte(record)).Files {
		syntax, err := parser.ParseFile(a.fset, file.Name, file.Data, parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		a.files[file.Name] = syntax
	}
	if imports := a.foreignImports(); len(imports) > 0 {
		loaded, err := m.load(imports...)
		if err != nil {
			return nil, err
		}
		for _, pkg := range loaded {
			if len(pkg.Errors) == 0 {
				a.foreign[pkg.PkgPath] = pkg.Types
			}
		}
	}
	for _, path := range slices.Sorted(maps.Keys(a.files)) {
		_, _ = a.Import(path) // it has the file
	}
	return a, nil
}

func (a *api) foreignImports() (paths []string) {
	for _, file := range a.files {
		for _, spec := range file.Imports {
			if path, _ := strconv.Unquote(spec.Path.Value); a.files[path] == nil && !slices.Contains(paths, path) {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

// Import returns a package, and checks it first if it is one of the record's.
func (a *api) Import(path string) (*types.Package, error) {
	switch {
	case a.foreign[path] != nil:
		return a.foreign[path], nil
	case a.files[path] == nil:
		return nil, errors.New("the module no longer depends on it")
	case a.packages[path] == nil:
		config := types.Config{Importer: a, IgnoreFuncBodies: true, Error: func(err error) {
			// That a generic function has no body is a soft error.
			if mistake, _ := errors.AsType[types.Error](err); !mistake.Soft {
				a.mistakes = append(a.mistakes, path+": "+mistake.Msg)
			}
		}}
		a.packages[path], _ = config.Check(path, a.fset, []*ast.File{a.files[path]}, nil)
	}
	return a.packages[path], nil
}
