package emit

import (
	"github.com/dave/jennifer/jen"

	"github.com/toolgen-dev/toolgen/generator/internal/ir"
)

// kind spells the fields of a definition that make it a resource or a prompt.
func (f *file) kind(tool *ir.Tool) []jen.Code {
	switch {
	case tool.Prompt:
		return []jen.Code{keyed("Prompt", jen.True())}
	case tool.Resource == nil:
		return nil
	}
	fields := []jen.Code{keyed("URI", jen.Lit(tool.Resource.URI))}
	if tool.Resource.MIMEType != "" {
		fields = append(fields, keyed("MIMEType", jen.Lit(tool.Resource.MIMEType)))
	}
	return []jen.Code{keyed("Resource", jen.Op("&").Add(f.runtime("Resource")).Values(fields...))}
}

// contents writes the body of Run for a resource or a prompt whose results are not a tool's.
func (b *binder) contents(call jen.Code) []jen.Code {
	targets, err := []jen.Code{b.local("result")}, jen.Nil()
	missing := jen.Op("!").Add(b.local("found"))
	if b.tool.HasError {
		err = b.local("err")
		missing.Op("&&").Add(err).Op("==").Nil()
	}
	var body []jen.Code
	if b.tool.SaysFound {
		targets = append(targets, b.local("found"))
		body = append(body, jen.If(missing).Block(jen.Return(b.runtime("Result").Values(), b.runtime("ErrNotFound"))))
	}
	body = append([]jen.Code{b.withError(targets...).Op(":=").Add(call)}, body...)
	if b.tool.Converter == "" {
		return append(body, b.result())
	}
	return append(body, jen.Return(b.codec(b.tool.Converter).Call(err, b.local("result"))))
}
