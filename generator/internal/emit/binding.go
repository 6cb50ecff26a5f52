package emit

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/toolgen-dev/toolgen/generator/internal/ir"
	"github.com/toolgen-dev/toolgen/generator/internal/schema"
	"github.com/toolgen-dev/toolgen/generator/internal/spell"
)

// A binder writes the code between the runtime and one tool's function.
type binder struct {
	*file
	tool     *ir.Tool
	base     string // what the names of its helpers are made from
	args     string // the struct that holds its parameters
	answered string // the field that says the user's values are there, if the guard must know
}

func newBinder(f *file, tool *ir.Tool) *binder {
	b := &binder{file: f, tool: tool, base: owner(tool) + spell.UpperFirst(tool.GoName)}
	b.args = f.global(spell.LowerFirst(b.base) + "Args")
	var fields []jen.Code
	for _, p := range tool.Params {
		if p.Role == ir.FromModel || p.Role == ir.FromUser || p.Role == ir.Injected {
			fields = append(fields, jen.Id(p.Name).Add(f.spell(p.Go)))
		}
	}
	if tool.Guard != nil && slices.ContainsFunc(tool.Guard.Params, func(p *ir.Param) bool { return p.Role == ir.FromUser }) {
		for b.answered = "answered"; slices.ContainsFunc(tool.Params, func(p *ir.Param) bool { return p.Name == b.answered }); {
			b.answered += "_"
		}
		fields = append(fields, jen.Id(b.answered).Bool())
	}
	f.helper().Type().Id(b.args).Struct(fields...)
	return b
}

func (b *binder) binding() jen.Code {
	tool := b.tool
	var fields []jen.Code
	add := func(name string, value jen.Code) {
		if value != nil {
			fields = append(fields, keyed(name, value))
		}
	}
	if tool.Receiver == nil {
		add("Origin", jen.Lit(b.origin()+fixedValues(tool)))
	}
	add("Decode", b.codec("Arguments").Call(b.arguments("Args", tool.Input)))
	add("Inject", b.inject())
	if tool.Ask != nil {
		add("AskSchema", b.schema(schema.Input(tool.Ask.Object), 2))
		add("Answer", b.codec("Answers").Call(b.arguments("Answers", tool.Ask)))
	}
	add("Validate", b.validate())
	add("Guard", b.guard())
	add("NeedsApproval", b.needsApproval())
	add("Before", b.before())
	add("Run", b.run())
	add("After", b.after())
	if tool.Supplied != nil {
		add("Supply", b.codec("Supplied").Call(b.reader(tool.Supplied), b.writer(tool.Output)))
	}
	return b.runtime("Binding").Types(jen.Op("*").Id(b.args)).Add(tall(fields...))
}

// arguments returns the function that reads the parameters of one party: the model or the user.
func (b *binder) arguments(party string, from *ir.Arguments) jen.Code {
	b.hint = b.base + party
	var body []jen.Code
	if from.Lone != nil {
		body = []jen.Code{b.param(from.Lone).Op("=").Add(b.read(from.Lone.Type))}
	} else {
		body = b.readFields(from.Object, "args", b.hint)
	}
	if from == b.tool.Ask && b.answered != "" {
		body = append(body, b.local("args").Dot(b.answered).Op("=").True())
	}
	args := b.local("args")
	if len(from.Object.Fields) == 0 && from.Lone == nil {
		args = jen.Id("_")
	}
	return jen.Func().Params(b.decoderParam(), args.Op("*").Id(b.args)).Block(body...)
}

func (b *binder) param(p *ir.Param) *jen.Statement { return b.local("args").Dot(p.Name) }

// head starts a function of the binding. Of its parameters, it names those that a call with params needs.
func (b *binder) head(params []*ir.Param, more ...jen.Code) *jen.Statement {
	return jen.Func().Params(append([]jen.Code{
		b.named("ctx", params, ir.Context, ir.RuntimeContext).Add(b.qual("context", "Context")),
		b.named("args", params, ir.FromModel, ir.FromUser, ir.Injected).Op("*").Id(b.args),
	}, more...)...)
}

func (b *binder) named(name string, params []*ir.Param, roles ...ir.Role) *jen.Statement {
	if slices.ContainsFunc(params, func(p *ir.Param) bool { return slices.Contains(roles, p.Role) }) {
		return b.local(name)
	}
	return jen.Id("_")
}

// call calls the tool's function or one of its hooks.
func (b *binder) call(fn *ir.Hook) *jen.Statement {
	var values []jen.Code
	for i, p := range fn.Params {
		if p.Role == ir.Omitted {
			continue
		}
		value := b.value(p)
		if fn.Variadic && i == len(fn.Params)-1 {
			value.Op("...")
		}
		values = append(values, value)
	}
	if fn.Method {
		return b.receiverVar(b.tool.Receiver).Dot(fn.Name).Call(values...)
	}
	if fn.Used != nil {
		return b.object(fn.Used).Call(values...)
	}
	return jen.Id(fn.Name).Call(values...)
}

func (b *binder) value(p *ir.Param) *jen.Statement {
	switch p.Role {
	case ir.Context:
		return b.local("ctx")
	case ir.RuntimeContext:
		return b.runtime("ContextOf").Call(b.local("ctx"))
	case ir.CallResult:
		return b.local("result")
	case ir.CallError:
		return b.local("err")
	case ir.Writer:
		return b.local("output")
	}
	if p.Type != nil && p.Type.Member == ir.UploadReader {
		return b.codec("Reread").Call(b.param(p))
	}
	return b.param(p)
}

func (b *binder) inject() jen.Code {
	var calls []jen.Code
	for _, p := range b.tool.Params {
		if p.Role == ir.Injected && p.Preset == nil {
			inject := "Inject"
			if p.Optional {
				inject = "InjectOptions"
			}
			calls = append(calls, b.codec(inject).Call(b.local("ctx"), jen.Op("&").Add(b.param(p))))
		}
	}
	needs := []*ir.Param{{Role: ir.Injected}}
	if _, provided := b.tool.Provided(); len(calls)+len(provided) > 0 {
		needs = append(needs, &ir.Param{Role: ir.Context})
	}
	switch {
	case len(b.tool.Presets) > 0:
		return b.head(needs).Error().Block(b.fill(calls)...)
	case len(calls) > 0:
		return b.head(needs).Error().Block(jen.Return(b.joined(calls)))
	}
	return nil
}

// guard runs before and after the user is asked. One that looks at the user's values waits for the second time.
func (b *binder) guard() jen.Code {
	hook := b.tool.Guard
	if hook == nil {
		return nil
	}
	var wait jen.Code
	if b.answered != "" {
		wait = jen.If(jen.Op("!").Add(b.local("args")).Dot(b.answered)).Block(jen.Return(jen.Nil()))
	}
	return b.head(hook.Params).Error().Block(wait, jen.Return(b.call(hook)))
}

func (b *binder) needsApproval() jen.Code {
	hook := b.tool.Approval
	if hook == nil {
		return nil
	}
	return b.head(hook.Params).Params(jen.Bool(), jen.Error()).Block(returnWithError(b.call(hook), hook.HasError))
}

func (b *binder) before() jen.Code {
	hook := b.tool.Before
	if hook == nil {
		return nil
	}
	return b.head(hook.Params).Error().Block(jen.Return(b.call(hook)))
}

func (b *binder) after() jen.Code {
	hook := b.tool.After
	if hook == nil {
		return nil
	}
	return b.head(hook.Params,
		b.named("result", hook.Params, ir.CallResult).Add(b.runtime("Result")),
		b.named("err", hook.Params, ir.CallError).Error(),
	).Block(b.call(hook))
}

func returnWithError(call jen.Code, hasError bool) jen.Code {
	if hasError {
		return jen.Return(call)
	}
	return jen.Return(call, jen.Nil())
}
