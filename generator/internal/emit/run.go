package emit

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/toolgen-dev/toolgen/generator/internal/ir"
	"github.com/toolgen-dev/toolgen/generator/internal/spell"
)

// run calls the tool's function and writes what it returns.
func (b *binder) run() jen.Code {
	tool := b.tool
	call := b.unwrapped(b.call(&ir.Hook{Name: tool.GoName, Method: tool.Receiver != nil, Used: tool.Used, Params: tool.Params, Variadic: tool.Variadic}))
	b.hint = b.base + "Result"
	var body []jen.Code
	params := tool.Params
	switch {
	case tool.SaysFound || tool.Converter != "":
		body = b.contents(call)
	case tool.Returned != nil:
		body, params = b.adapt(call), append([]*ir.Param{{Role: ir.Context}}, params...)
	case tool.Returns == ir.Ready:
		body = []jen.Code{returnWithError(call, tool.HasError)}
	case tool.Returns == ir.Nothing && tool.HasError:
		body = []jen.Code{jen.Return(b.runtime("Result").Values(), call)}
	case tool.Returns == ir.Nothing:
		body = []jen.Code{call, jen.Return(b.runtime("Result").Values(), jen.Nil())}
	case tool.Returns == ir.Single:
		body = []jen.Code{b.withError(b.local("result")).Op(":=").Add(call), b.result()}
	default:
		body = append(b.collect(call), b.result())
	}
	return b.head(params).Params(b.runtime("Result"), jen.Error()).Block(body...)
}

// withError lists the targets of the call's results.
func (b *binder) withError(targets ...jen.Code) *jen.Statement {
	if b.tool.HasError {
		targets = append(targets, b.local("err"))
	}
	return jen.List(targets...)
}

// collect gathers several results in a struct.
func (b *binder) collect(call jen.Code) []jen.Code {
	var targets []jen.Code
	for _, field := range b.resultFields() {
		targets = append(targets, b.local("result").Dot(field.Selector))
	}
	for _, i := range b.tool.Dropped {
		targets = slices.Insert(targets, i, jen.Code(jen.Id("_")))
	}
	body := []jen.Code{jen.Var().Add(b.local("result")).Id(b.resultStruct())}
	if b.tool.HasError {
		body = append(body, jen.Var().Add(b.local("err")).Error())
	}
	return append(body, b.withError(targets...).Op("=").Add(call))
}

// resultFields returns the output's fields in the order of the function's results.
func (b *binder) resultFields() []*ir.Field {
	fields := b.tool.Output.Fields
	if b.tool.Returns == ir.Found {
		return []*ir.Field{fields[1], fields[0]}
	}
	return fields
}

// resultStruct declares the struct that holds the output's fields, and returns its name.
func (b *binder) resultStruct() string {
	name := b.global(spell.LowerFirst(b.hint))
	b.structs[b.tool.Output], b.structs[b.tool.Supplied] = name, name
	var fields []jen.Code
	for _, field := range b.tool.Output.Fields {
		fields = append(fields, jen.Id(field.Selector).Add(b.goType(field.Type)))
	}
	b.helper().Type().Id(name).Struct(fields...)
	return name
}

func (b *binder) result() jen.Code {
	err := jen.Nil()
	if b.tool.HasError {
		err = b.local("err")
	}
	return jen.Return(b.codec("Result").Call(err, b.resultWriter(b.local("result"))))
}

// resultWriter returns a function that writes the output, which is in a variable.
func (b *binder) resultWriter(variable jen.Code) jen.Code {
	write := b.write(b.tool.Output, b.local("e"), place{expr: variable})
	return jen.Func().Params(b.encoderParam()).Add(inlineBody(write))
}
