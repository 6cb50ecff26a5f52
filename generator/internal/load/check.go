package load

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/toolgen-dev/toolgen/generator/internal/ir"
)

// A problem is a type error.
type problem struct {
	pos     token.Pos
	message string
}

// check type-checks what was reached of u, once. Its error says why u cannot be
// imported; type errors go to u.problems.
func (u *unit) check() (*types.Package, error) {
	if u.checking {
		return nil, fmt.Errorf("cannot import %q: import cycle", u.path)
	}
	if u.types != nil {
		return u.types, nil
	}
	switch err := cmp.Or(u.missing, u.syntaxError()); {
	case u.path == "unsafe":
		u.types = types.Unsafe
	case u.path == ir.RuntimePath && u.missing != nil:
		u.types = runtimeStandIn()
	case err != nil:
		return nil, err
	default:
		u.checking = true
		u.types = u.checkFiles()
		u.checking = false
	}
	return u.types, nil
}

// syntaxError condemns the whole package, as the parser may have dropped a field,
// a constant or a method that belongs to a sound file's type.
func (u *unit) syntaxError() error {
	for _, f := range u.files {
		if len(f.syntaxErrors) > 0 {
			return fmt.Errorf("cannot import %q: %v", u.path, f.syntaxErrors[0])
		}
	}
	return nil
}

// runtimeStandIn declares the types that signatures take from the runtime
// package, for a module that does not require it yet.
func runtimeStandIn() *types.Package {
	pkg := types.NewPackage(ir.RuntimePath, "runtime")
	for _, name := range []string{"Context", "Result"} {
		obj := types.NewTypeName(token.NoPos, pkg, name, nil)
		types.NewNamed(obj, types.NewStruct(nil, nil), nil)
		pkg.Scope().Insert(obj)
	}
	pkg.MarkComplete()
	return pkg
}

func (u *unit) checkFiles() *types.Package {
	explained := u.checkReferences()
	imports := importer{}
	var files []*ast.File
	for _, f := range slices.SortedFunc(slices.Values(u.files), func(a, b *fileScope) int { return cmp.Compare(a.Path, b.Path) }) {
		files = append(files, f.pruned())
		for spec, from := range f.used {
			imports[importPath(spec)] = from
		}
	}
	conf := types.Config{
		IgnoreFuncBodies: true,
		Importer:         imports,
		Sizes:            types.SizesFor("gc", u.world.config.goarch),
		Error: func(err error) {
			// A message that starts with a tab only continues the one before it.
			if e, ok := errors.AsType[types.Error](err); ok && !explained[e.Pos] && !strings.HasPrefix(e.Msg, "\t") {
				u.report(e.Pos, e.Msg+u.leftOut(e.Msg))
			}
		},
	}
	pkg := types.NewPackage(u.path, u.name)
	_ = types.NewChecker(&conf, u.world.fset, pkg, &u.world.info).Files(files) // conf.Error has seen every error
	slices.SortStableFunc(u.problems, func(a, b problem) int { return cmp.Compare(a.pos, b.pos) })
	return pkg
}

// checkReferences reports a failed import at each use, where go/types reports it
// only at the import. It returns the positions that need no further error.
func (u *unit) checkReferences() map[token.Pos]bool {
	explained := map[token.Pos]bool{}
	for _, ref := range u.references {
		pkg, err := ref.from.check()
		if err == nil && pkg.Scope().Lookup(ref.name.Name) == nil {
			err = ref.from.missing
		}
		if err != nil && !explained[ref.pos] {
			explained[ref.pos], explained[ref.name.Pos()] = true, true
			u.report(ref.pos, err.Error())
		}
	}
	return explained
}

func (u *unit) report(pos token.Pos, message string) {
	message = strings.NewReplacer("\n\t", "; ", "\n", "; ", "\t", "").Replace(message)
	u.problems = append(u.problems, problem{pos, message + u.world.goCmd.versionAdvice()})
}

// An importer holds a unit's imports by the paths that its files write.
type importer map[string]*unit

func (imports importer) Import(path string) (*types.Package, error) {
	return imports[path].check()
}
