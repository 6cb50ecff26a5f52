// Package load finds the user's packages and type-checks the declarations that
// their tools reach.
//
// The go command is asked only where packages are. Names are then resolved from
// syntax alone, starting at the directives, and go/types sees nothing but the
// declarations found that way. So nothing is compiled, the comments of imported
// types are at hand, and a mistake elsewhere in the program is never noticed.
package load

import (
	"cmp"
	"context"
	"go/token"
	"path/filepath"
	"sync"

	"github.com/toolgen-dev/toolgen/generator/internal/buildtag"
	"github.com/toolgen-dev/toolgen/generator/internal/diag"
	"github.com/toolgen-dev/toolgen/generator/internal/source"
)

// Config says what to load.
type Config struct {
	Dir      string   // where the go command runs; the working directory if empty
	Patterns []string // as the go command takes them; "." if empty
	Tags     []string // build tags
	Env      []string // added to the process's environment
}

// A match is a package that a pattern matched, with the files of its folder that are not part of it.
type match struct {
	source.Package

	tests       []string       // paths of the test files in Dir
	parsedTests []*source.File // those of them that may declare a name or hold a directive
	stray       []*source.File // files in Dir with another package clause
}

// A loader holds what the configurations of one call of Packages share.
type loader struct {
	cfg      Config
	fset     *token.FileSet
	goCmd    *goCommand
	matched  map[string]*match // by import path
	programs []*program        // the first has the default configuration

	mu    sync.Mutex
	files map[string]func() *source.File // by path; each parses on its first call
}

// Packages loads the packages that cfg's patterns match, sorted by path.
//
// Syntax errors in their files go to diags, as do directives in a file that can
// never be compiled with its package. Type errors are kept for each Build's Errors.
// The error is for a failure of the go command, a file that cannot be read, a
// pattern that matches nothing, or a type too large to check, which is a [diag.Mistakes].
func Packages(ctx context.Context, cfg Config, fset *token.FileSet, diags *diag.List) ([]*source.Package, error) {
	l, err := newLoader(ctx, cfg, fset)
	if err != nil {
		return nil, err
	}
	pkgs, err := l.find()
	if err != nil {
		return nil, err
	}
	for _, pkg := range pkgs {
		l.plan(pkg, diags)
	}
	for _, p := range l.programs {
		if err := p.checkBuilds(); err != nil {
			return nil, err
		}
	}
	if err := cmp.Or(mapInParallel(pkgs, l.declareNames)...); err != nil {
		return nil, err
	}
	var loaded []*source.Package
	for _, pkg := range pkgs {
		reportTests(pkg, diags)
		loaded = append(loaded, &pkg.Package)
	}
	return loaded, nil
}

func newLoader(ctx context.Context, cfg Config, fset *token.FileSet) (*loader, error) {
	dir, err := filepath.Abs(cfg.Dir)
	if err != nil {
		return nil, err
	}
	cfg.Dir = dir
	if len(cfg.Patterns) == 0 {
		cfg.Patterns = []string{"."}
	}
	l := &loader{
		cfg:     cfg,
		fset:    fset,
		goCmd:   newGoCommand(ctx, cfg),
		matched: map[string]*match{},
		files:   map[string]func() *source.File{},
	}
	l.program(buildtag.Default(cfg.Tags))
	return l, nil
}
