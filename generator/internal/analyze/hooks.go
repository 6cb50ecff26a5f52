package analyze

import (
	"go/types"
	"slices"

	"github.com/toolgen-dev/toolgen/generator/internal/directive"
	"github.com/toolgen-dev/toolgen/generator/internal/ir"
	"github.com/toolgen-dev/toolgen/generator/internal/spell"
)

func (a *analyzer) hooks(d *declaration) {
	d.tool.Guard, d.tool.Before, d.tool.After = a.hook(d, "guard"), a.hook(d, "before"), a.hook(d, "after")
	if d.tool.Config.Approval == nil {
		d.tool.Approval = a.hook(d, "approval")
	}
}

// hook checks the function that an option names against the tool's parameters.
func (a *analyzer) hook(d *declaration, key string) *ir.Hook {
	if !d.options.On(key) {
		return nil
	}
	option, _ := d.options.Get(key)
	fn := a.findHook(d, option)
	if fn == nil || a.broken(fn) {
		return nil
	}
	sig := fn.Signature()
	hook := &ir.Hook{Name: fn.Name(), Method: sig.Recv() != nil, Variadic: sig.Variadic()}
	fail := func(format string, args ...any) {
		a.errorf(site{option.ValuePos(), d.tool.FullName() + ": " + key + "=" + fn.Name()}, format, args...)
	}
	if isGeneric(fn) {
		fail("a hook cannot have type parameters; name a function that calls an instance of it")
		return nil
	}
	for v := range sig.Params().Variables() {
		hook.Params = append(hook.Params, a.hookParam(d.tool, key, v, fail))
	}
	results := slices.Collect(sig.Results().Variables())
	if hook.HasError = len(results) > 0 && isError(results[len(results)-1].Type()); hook.HasError {
		results = results[:len(results)-1]
	}
	switch key {
	case "approval":
		if len(results) != 1 || !isPlainBool(results[0].Type()) {
			fail("it must return bool or (bool, error)")
		}
	case "after":
		if sig.Results().Len() > 0 {
			fail("it only observes, so it must return nothing")
		}
	default:
		if len(results) > 0 || !hook.HasError {
			fail("it must return error")
		}
	}
	return hook
}

// findHook prefers a method of the tool's receiver to a function of the package.
// With //toolgen:use it is the other way, so that a library's new method cannot take the place of a guard.
func (a *analyzer) findHook(d *declaration, option directive.Option) *types.Func {
	var found types.Object
	where := "the package has no function"
	if recv := d.tool.Receiver; recv != nil {
		found, _, _ = types.LookupFieldOrMethod(recv.Type, true, a.build.Types, option.Value)
		where = "neither " + recv.Type.Obj().Name() + " nor the package has a function"
	}
	own := a.build.Types.Scope().Lookup(option.Value)
	if _, isMethod := found.(*types.Func); !isMethod || d.used != nil && own != nil {
		found = own
	}
	fn, ok := found.(*types.Func)
	if !ok {
		a.reportNoFunc(where, option, d.tool.Receiver)
	}
	return fn
}

func (a *analyzer) hookParam(tool *ir.Tool, key string, v *types.Var, fail func(string, ...any)) *ir.Param {
	if role, isContext := contextRole(v.Type()); isContext {
		return &ir.Param{Role: role}
	}
	if key == "after" && isResult(v.Type()) {
		return &ir.Param{Role: ir.CallResult}
	}
	if key == "after" && isError(v.Type()) {
		return &ir.Param{Role: ir.CallError}
	}
	var names []string
	for _, p := range tool.Params {
		switch names = append(names, p.Name); {
		case p.Name != v.Name():
			continue
		case !types.Identical(p.Go, v.Type()):
			fail("its parameter %s is %s, but the tool's is %s; make them the same", v.Name(), a.spell(v.Type()), a.spell(p.Go))
		case p.Role == ir.Writer || p.Role == ir.Omitted:
			fail("it cannot take %s, which only the tool's function gets; remove it", v.Name())
		case key == "approval" && p.Role == ir.FromUser:
			fail("it cannot take %s, as approval and the user's input are asked for together; use a guard", v.Name())
		}
		return p
	}
	fail("its parameter %q is none of the tool's, which are matched by name%s", v.Name(), spell.Suggest(v.Name(), names))
	return nil
}
