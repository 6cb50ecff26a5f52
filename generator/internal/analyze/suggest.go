package analyze

import (
	"go/ast"

	"github.com/toolgen-dev/toolgen/generator/internal/ir"
	"github.com/toolgen-dev/toolgen/generator/internal/spell"
)

// A suggestion is asked for among the package's functions, and perhaps among its methods too.
type suggestion struct {
	name    string
	methods bool
}

// suggestFunc compares name with every function, so it does that only for the first hundred names.
func (a *analyzer) suggestFunc(name string, recv *ir.Receiver) string {
	const most = 100
	wanted := suggestion{name, recv != nil}
	if known, ok := a.suggestions[wanted]; ok || len(a.suggestions) == most {
		return known
	}
	var names []string
	for _, file := range a.build.Visible {
		for _, decl := range file.Syntax.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && (fn.Recv == nil || recv != nil) && fn.Name.Name != name {
				names = append(names, fn.Name.Name)
			}
		}
	}
	a.suggestions[wanted] = spell.Suggest(name, names)
	return a.suggestions[wanted]
}
