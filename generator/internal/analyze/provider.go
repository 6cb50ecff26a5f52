package analyze

import (
	"go/types"
	"slices"
	"strings"

	"github.com/toolgen-dev/toolgen/generator/internal/ir"
)

func (a *analyzer) provider(fn *types.Func) {
	params, results := fn.Signature().Params(), fn.Signature().Results()
	p := &ir.Provider{Source: a.source(fn), Name: fn.Name()}
	p.TakesContext = params.Len() > 0 && qualified(params.At(0).Type()) == "context.Context"
	p.TakesCaller = params.Len() > 0 && qualified(params.At(params.Len()-1).Type()) == ir.RuntimePath+".Caller"
	fits := params.Len() == 0 || params.Len() == 1 && (p.TakesContext || p.TakesCaller) || params.Len() == 2 && p.TakesContext && p.TakesCaller
	p.HasError = results.Len() == 2 && isError(results.At(1).Type())
	if !fits || results.Len() != 1 && !p.HasError || isError(results.At(0).Type()) {
		a.diags.Addf(fn.Pos(), "a provider takes nothing but perhaps a context.Context and a runtime.Caller, and returns T or (T, error); wrap %s in such a function", fn.Name())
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

// checkReceiverProviders reports a receiver that would have to be made anew for each caller. Tools are bound to theirs at the start.
func (p *packageState) checkReceiverProviders() {
	for _, provider := range p.out.Providers {
		provided, _ := strings.CutPrefix(types.Unalias(provider.Type).String(), "*")
		isBound := func(tool *ir.Tool) bool { return tool.Receiver != nil && tool.Receiver.Type.String() == provided }
		if i := slices.IndexFunc(p.out.Tools, isBound); provider.TakesCaller && i >= 0 {
			p.diags.Addf(provider.Pos, "%s takes the caller, but gives the receiver of %s, which all callers share; give what depends on the caller to an inject parameter",
				provider.Name, p.out.Tools[i].FullName())
		}
	}
}
