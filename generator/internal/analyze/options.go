package analyze

import (
	"go/types"

	"github.com/toolgen-dev/toolgen/generator/internal/directive"
	"github.com/toolgen-dev/toolgen/generator/internal/ir"
)

// hostsParameter gives a role to a parameter that the model could not fill, and reports whether p is one.
func (a *analyzer) hostsParameter(p *parameter) bool {
	switch {
	case p.variadic && a.areOptions(p.Go):
		p.Role, p.Optional = ir.Injected, true
		if a.unnameable(p.Go) != nil {
			p.Role = ir.Omitted
		}
	case !p.options.On("inject") && a.isWriter(p.Go):
		p.Role = ir.Writer
	default:
		return false
	}
	for _, option := range p.options {
		if option.Key == "inject" && p.options.On("inject") && p.Role == ir.Injected {
			p.Optional = false
		} else {
			a.diags.Addf(option.Pos, "%s does not apply to %s, which is no argument, as it cannot be JSON; remove it", option.Key, p.Name)
		}
	}
	return true
}

// areOptions reports whether the items of a variadic parameter cannot be JSON.
func (a *analyzer) areOptions(slice types.Type) bool {
	item := slice.Underlying().(*types.Slice).Elem()
	if a.saysHowItTravels(slice) || a.saysHowItTravels(item) {
		return false
	}
	elem, _ := ir.Deref(item)
	switch t := elem.Underlying().(type) {
	case *types.Signature, *types.Chan:
		return true
	case *types.Interface:
		return !t.Empty()
	case *types.Struct:
		return t.NumFields() > 0 && !hasData(elem)
	}
	return false
}

// saysHowItTravels reports whether a directive or a method of its own gives t a form, which comes before what its shape suggests.
func (a *analyzer) saysHowItTravels(t types.Type) bool {
	elem, _ := ir.Deref(t)
	if a.results.mappings.At(t) != nil || a.results.mappings.At(elem) != nil {
		return true
	}
	named, ok := types.Unalias(elem).(*types.Named)
	if !ok {
		return false
	}
	own := a.directivesOf(named.Obj())
	return own.Has(directive.Schema) || own.Has(directive.Union) || method(named, "ProtoReflect") != nil ||
		hasCodec(named, "Text", true) || hasCodec(named, "Text", false) || hasCodec(named, "JSON", true) || hasCodec(named, "JSON", false)
}
