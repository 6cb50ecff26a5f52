package analyze

import (
	"go/types"

	"github.com/toolgen-dev/toolgen/generator/internal/ir"
)

func (a *analyzer) provider(fn *types.Func) {
	params, results := fn.Signature().Params(), fn.Signature().Results()
	p := &ir.Provider{Source: a.source(fn), Name: fn.Name()}
	p.TakesContext = params.Len() == 1 && qualified(params.At(0).Type()) == "context.Context"
	p.HasError = results.Len() == 2 && isError(results.At(1).Type())
	if params.Len() > 0 && !p.TakesContext || results.Len() != 1 && !p.HasError || isError(results.At(0).Type()) {
		a.diags.Addf(fn.Pos(), "a provider takes nothing but perhaps a context.Context, and returns T or (T, error); wrap %s in such a function", fn.Name())
		return
	}
	p.Type = results.At(0).Type()
	for _, other := range a.out.Providers {
		if other.When() == p.When() && types.Identical(other.Type, p.Type) {
			a.diags.Addf(fn.Pos(), "%s is also provided by %s; keep one", a.spell(p.Type), other.Name)
		}
	}
	a.out.Providers = append(a.out.Providers, p)
}
