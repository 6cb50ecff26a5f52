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
)

// A world is the program as one configuration sees it. All the Builds that are
// checked under that configuration share it, so a dependency is checked once.
type world struct {
	*loader
	config configuration
	builds []*Build
	listed map[string]*packages.Package // by ID, which is the import path
	asked  map[string]bool              // import paths that were listed by name
	units  map[string]*unit
	scopes map[*File]*fileScope
	info   types.Info
	err    error // the first failure to list or read, which ends the run
}

// world returns the world of c.
func (l *loader) world(c configuration) *world {
	for _, w := range l.worlds {
		if w.config.equal(c) {
			return w
		}
	}
	w := &world{
		loader: l,
		config: c,
		listed: map[string]*packages.Package{},
		asked:  map[string]bool{},
		units:  map[string]*unit{},
		scopes: map[*File]*fileScope{},
		info:   types.Info{Defs: map[*ast.Ident]types.Object{}},
	}
	l.worlds = append(l.worlds, w)
	return w
}

// checkBuilds finds what the directives reach, and type-checks that.
func (w *world) checkBuilds() error {
	r := newReacher()
	for _, b := range w.builds {
		b.unit = w.unit(b.path)
		r.roots(b.unit, b.Visible)
	}
	r.finish()
	refuseOversized(r.queue)
	for _, b := range w.builds {
		b.Types, _ = b.unit.check() // only a package that cannot be imported fails
	}
	for _, u := range r.named {
		_, _ = u.check() // if it fails, Lookup finds nothing there
	}
	return cmp.Or(w.err, w.goCmd.ctx.Err())
}

// list records where the packages that match patterns are, and all they import.
func (w *world) list(patterns []string) ([]*packages.Package, error) {
	roots, err := w.goCmd.list(w.config, patterns)
	for pkg := range packages.Postorder(roots) {
		if !w.isListed(pkg.ID) {
			w.listed[pkg.ID] = pkg
		}
	}
	return roots, err
}

func (w *world) isListed(path string) bool {
	return w.listed[path] != nil && w.listed[path].Dir != ""
}

// isSettled reports whether listing path again would tell nothing new.
func (w *world) isSettled(path string) bool {
	return w.matched[path] != nil || w.isListed(path) || w.asked[path] || !isListable(path)
}

// isListable reports whether the go command takes path for one package's name.
func isListable(path string) bool {
	reserved := []string{"C", "all", "cmd", "main", "std", "tool", "work"}
	return module.CheckImportPath(path) == nil && !strings.Contains(path, "...") && !slices.Contains(reserved, path)
}

// listImports lists the imports of f that the first load did not: it ran under
// another configuration, or broken output hid them. To run the go command once,
// it takes along those of every Build.
func (w *world) listImports(f *fileScope) {
	paths := w.unasked(nil, f.unit, f.File)
	for _, b := range w.builds {
		for _, visible := range b.Visible {
			paths = w.unasked(paths, w.unit(b.path), visible)
		}
	}
	_, err := w.list(paths)
	w.err = cmp.Or(w.err, err)
}

// unasked appends the imports of f that are not settled, and marks them as asked.
func (w *world) unasked(paths []string, u *unit, f *File) []string {
	for _, spec := range f.Syntax.Imports {
		if path := u.resolvePath(spec); !w.isSettled(path) {
			w.asked[path] = true
			paths = append(paths, path)
		}
	}
	return paths
}

// unit returns the package at a settled path. Its files are read on first use.
func (w *world) unit(path string) *unit {
	if u := w.units[path]; u != nil {
		return u
	}
	u := &unit{world: w, path: path, name: assumedName(path)}
	w.units[path] = u
	switch listed := w.listed[path]; {
	case w.matched[path] != nil:
		u.adopt(w.matched[path])
	case path == "C":
		u.missing = errors.New("a name from C cannot be part of a tool; use a Go type")
	case !w.isListed(path):
		u.missing = notFound(path, listError(listed))
	case len(listed.Errors) > 0:
		u.salvage(listed)
	default:
		u.name, u.unread = listed.Name, listed.GoFiles
	}
	return u
}

func notFound(path, reason string) error {
	if !strings.Contains(reason, "go get") && !strings.Contains(reason, "go mod") {
		reason += "; to add it: go get " + path
	}
	return fmt.Errorf("cannot import %q: %s", path, reason)
}
