package emit

import (
	"go/token"
	"go/types"
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/toolgen-dev/toolgen/generator/internal/ir"
)

// A namer hands out the names of one package's generated code. No two are alike and none
// is the user's, so nothing shadows anything, wherever it is used.
type namer struct {
	pkg      *ir.Package
	taken    map[string]bool
	locals   map[string]string // by the name that was wanted
	packages map[string]string // by import path
	last     map[string]int    // the number that a wanted name got last
}

func newNamer(pkg *ir.Package) *namer {
	n := &namer{pkg: pkg, taken: map[string]bool{}, locals: map[string]string{}, packages: map[string]string{}, last: map[string]int{}}
	n.taken[pkg.ToolsFunc] = true
	for _, tool := range pkg.Tools {
		n.taken[tool.Constructor], n.taken[pkg.ListFunc(tool)] = true, true
		if tool.Receiver != nil {
			n.taken[tool.Receiver.Type.Obj().Name()+"Tools"], n.taken[tool.Receiver.List] = true, true
		}
	}
	for _, t := range pkg.Types {
		n.taken[t.Name+"Schema"], n.taken[t.Name+"FromJSON"] = true, true
	}
	return n
}

// fresh returns want, with a number after it if need be.
func (n *namer) fresh(want string, avoid map[string]token.Pos) string {
	name := want
	for n.taken[name] || n.pkg.Scope[name].IsValid() || avoid[name].IsValid() || token.IsKeyword(name) || types.Universe.Lookup(name) != nil {
		n.last[want] = max(n.last[want], 1) + 1
		name = want + strconv.Itoa(n.last[want])
	}
	n.taken[name] = true
	return name
}

// global names a declaration of the package, which may not be what any of its files calls an import.
func (n *namer) global(want string) string { return n.fresh(want, n.pkg.Imports) }

// local names a variable. The same wish always gets the same name.
func (n *namer) local(want string) *jen.Statement {
	if n.locals[want] == "" {
		n.locals[want] = n.fresh(want, nil)
	}
	return jen.Id(n.locals[want])
}

func (n *namer) packageName(path, want string) string {
	if n.packages[path] == "" {
		n.packages[path] = n.fresh(want, nil)
	}
	return n.packages[path]
}
