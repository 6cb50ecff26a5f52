package load

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/mod/module"
	"golang.org/x/tools/go/packages"

	"github.com/toolgen-dev/toolgen/generator/internal/buildtag"
	"github.com/toolgen-dev/toolgen/generator/internal/source"
)

// A program is the user's code and its dependencies as one configuration sees it. All the Builds that are
// checked under that configuration share it, so a dependency is checked once.
type program struct {
	*loader
	config    buildtag.Config
	resolvers []*resolver
	listed    map[string]*packages.Package // by ID, which is the import path
	asked     map[string]bool              // import paths that were listed by name
	indexes   map[string]*pkgIndex
	scopes    map[*source.File]*fileScope
	addressed map[string]bool // the names of fields that param directives inject or fix
	info      types.Info
	err       error // the first failure to list or read, which ends the run
}

// program returns the program of c.
func (l *loader) program(c buildtag.Config) *program {
	for _, p := range l.programs {
		if p.config.Equal(c) {
			return p
		}
	}
	p := &program{
		loader:  l,
		config:  c,
		listed:  map[string]*packages.Package{},
		asked:   map[string]bool{},
		indexes: map[string]*pkgIndex{},
		scopes:  map[*source.File]*fileScope{},
		info:    types.Info{Defs: map[*ast.Ident]types.Object{}},
	}
	l.programs = append(l.programs, p)
	return p
}

// checkBuilds finds what the directives reach, and type-checks that.
func (p *program) checkBuilds() error {
	walk := newDependencyWalk()
	for _, r := range p.resolvers {
		r.index = p.index(r.path)
		walk.roots(r.index, r.build.Visible)
	}
	walk.finish()
	if err := p.refuseOversized(walk.queue); err != nil {
		return err
	}
	for _, r := range p.resolvers {
		r.build.Types, _ = r.index.check() // only a package that cannot be imported fails
	}
	for _, x := range walk.named {
		_, _ = x.check() // if it fails, Lookup finds nothing there
	}
	return cmp.Or(p.err, p.goCmd.ctx.Err())
}

// list records where the packages that match patterns are, and all they import.
func (p *program) list(patterns []string) ([]*packages.Package, error) {
	roots, err := p.goCmd.list(p.config, patterns)
	for pkg := range packages.Postorder(roots) {
		if !p.isListed(pkg.ID) {
			p.listed[pkg.ID] = pkg
		}
	}
	return roots, err
}

func (p *program) isListed(path string) bool {
	return p.listed[path] != nil && p.listed[path].Dir != ""
}

// isSettled reports whether listing path again would tell nothing new.
func (p *program) isSettled(path string) bool {
	return p.matched[path] != nil || p.isListed(path) || p.asked[path] || !isListable(path)
}

// isListable reports whether the go command takes path for one package's name.
func isListable(path string) bool {
	reserved := []string{"C", "all", "cmd", "main", "std", "tool", "work"}
	return module.CheckImportPath(path) == nil && !strings.Contains(path, "...") && !slices.Contains(reserved, path)
}

// listImports lists the imports of f that the first load did not: it ran under
// another configuration, or broken output hid them. To run the go command once,
// it takes along those of every Build.
func (p *program) listImports(f *fileScope) {
	paths := p.unasked(nil, f.index, f.File)
	for _, r := range p.resolvers {
		for _, visible := range r.build.Visible {
			paths = p.unasked(paths, p.index(r.path), visible)
		}
	}
	_, err := p.list(paths)
	p.err = cmp.Or(p.err, err)
}

// unasked appends the imports of f that are not settled, and marks them as asked.
func (p *program) unasked(paths []string, x *pkgIndex, f *source.File) []string {
	for _, spec := range f.Syntax.Imports {
		if path := x.resolvePath(spec); !p.isSettled(path) {
			p.asked[path] = true
			paths = append(paths, path)
		}
	}
	return paths
}

// index returns the package at a settled path. Its files are read on first use.
func (p *program) index(path string) *pkgIndex {
	if x := p.indexes[path]; x != nil {
		return x
	}
	x := &pkgIndex{program: p, path: path, name: assumedName(path)}
	p.indexes[path] = x
	switch listed := p.listed[path]; {
	case p.matched[path] != nil:
		x.adopt(p.matched[path])
	case path == "C":
		x.missing = errors.New("a name from C cannot be part of a tool; use a Go type")
	case !p.isListed(path):
		x.missing = notFound(path, listError(listed))
	case len(listed.Errors) > 0:
		x.salvage(listed)
	default:
		x.name, x.unread = listed.Name, listed.GoFiles
	}
	return x
}

func notFound(path, reason string) error {
	if !strings.Contains(reason, "go get") && !strings.Contains(reason, "go mod") {
		reason += "; to add it: go get " + path
	}
	return fmt.Errorf("cannot import %q: %s", path, reason)
}

// compiled returns those of files that p's configuration compiles.
func (p *program) compiled(files []*source.File) []*source.File {
	return slices.DeleteFunc(slices.Clone(files), func(f *source.File) bool { return !p.config.Satisfies(f.Constraint) })
}
