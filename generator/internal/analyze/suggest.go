package analyze

import (
	"go/ast"

	"github.com/toolgen-dev/toolgen/generator/internal/directive"
	"github.com/toolgen-dev/toolgen/generator/internal/ir"
	"github.com/toolgen-dev/toolgen/generator/internal/spell"
	"github.com/toolgen-dev/toolgen/runtime/nearest"
)

// A suggestion is asked for among the package's functions, and perhaps among its methods too.
type suggestion struct {
	name    string
	methods bool
}

// reportNoFunc reports an option that names no function, after words that say where one was sought.
func (a *analyzer) reportNoFunc(words string, option directive.Option, recv *ir.Receiver) {
	meant := a.nearestFunc(option.Value, recv)
	a.diags.Addf(option.ValuePos(), "%s %s%s", words, option.Value, spell.Suggest(option.Value, []string{meant}))
	a.diags.Offer(option.Value, meant)
}

// nearestFunc compares name with every function, so it does that only for the first hundred names.
func (a *analyzer) nearestFunc(name string, recv *ir.Receiver) string {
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
	a.suggestions[wanted] = nearest.Word(name, names)
	return a.suggestions[wanted]
}
