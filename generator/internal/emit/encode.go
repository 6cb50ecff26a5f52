package emit

import (
	"github.com/dave/jennifer/jen"

	"github.com/toolgen-dev/toolgen/generator/internal/ir"
)

// A place is where a value is: a variable or field, or else what a variable points to.
type place struct {
	expr    jen.Code
	pointer bool
}

func (p place) value() *jen.Statement {
	if p.pointer {
		return jen.Op("*").Add(p.expr)
	}
	return jen.Add(p.expr)
}

// operand is value in a form that can be indexed or have a field selected.
func (p place) operand() *jen.Statement {
	if p.pointer {
		return jen.Parens(p.value())
	}
	return p.value()
}

func (p place) address() *jen.Statement {
	if p.pointer {
		return jen.Add(p.expr)
	}
	return jen.Op("&").Add(p.expr)
}

func (p place) field(selector string) place { return place{expr: jen.Add(p.expr).Dot(selector)} }

func (f *file) encoderParam() jen.Code { return f.local("e").Op("*").Add(f.codec("Encoder")) }

// write returns a statement that writes the value at v. It evaluates the encoder e once.
func (f *file) write(t *ir.Type, e jen.Code, v place) jen.Code {
	if writer := f.namedWriter(t); writer != nil {
		return writer.Call(e, v.address())
	}
	return f.writeInline(t, e, v)
}

// writer returns a function that takes the encoder and a pointer to a value of t.
func (f *file) writer(t *ir.Type) jen.Code {
	if writer := f.namedWriter(t); writer != nil {
		return writer
	}
	return jen.Func().Add(f.writerParams(t)).Add(inlineBody(f.writeInline(t, f.local("e"), f.pointee())))
}

func (f *file) writerParams(t *ir.Type) jen.Code {
	return jen.Params(f.encoderParam(), f.local("v").Op("*").Add(f.goType(t)))
}

// pointee is the place of a writer's value.
func (f *file) pointee() place { return place{f.local("v"), true} }

var writers = map[ir.Kind]string{
	ir.Bool: "WriteBool", ir.String: "WriteString", ir.Enum: "WriteString", ir.Int: "WriteInt", ir.Number: "WriteNumber",
	ir.BigInt: "WriteBigInt", ir.Bytes: "WriteBytes", ir.Time: "WriteTime", ir.Duration: "WriteDuration", ir.URL: "WriteURL",
	ir.Text: "WriteText", ir.Any: "WriteAny", ir.Raw: "WriteRaw", ir.Declared: "WriteMarshaled",
}

// namedWriter returns a function of codec's or of this file's that writes t, or nil if t is written in place.
func (f *file) namedWriter(t *ir.Type) *jen.Statement {
	switch {
	case writers[t.Kind] != "":
		return f.codec(writers[t.Kind])
	case t.Kind == ir.Float && t.Open:
		return f.codec("WriteProto" + floatName(t))
	case t.Kind == ir.Float:
		return f.codec("Write" + floatName(t))
	case t.Kind == ir.Constants:
		return f.constantsVar(t).Dot("Write")
	case t.Name != "" || t.Kind == ir.Object || t.Kind == ir.Mapped:
		return jen.Id(f.encoder(t))
	}
	return nil
}

// encoder returns the name of t's own function, and declares it the first time.
func (f *file) encoder(t *ir.Type) string {
	if f.encoders[t] != "" {
		return f.encoders[t]
	}
	subject := f.nameOf(t)
	f.encoders[t] = f.global("encode" + subject)
	decl := f.helper().Func().Id(f.encoders[t]).Add(f.writerParams(t))
	switch t.Kind {
	case ir.Object:
		decl.Block(f.writeFields(t, subject)...)
	case ir.Union:
		decl.Block(f.writeVariant(t))
	case ir.Mapped:
		decl.Block(f.writeMapped(t)...)
	default:
		decl.Block(f.writeInline(t, f.local("e"), f.pointee()))
	}
	return f.encoders[t]
}

func (f *file) writeInline(t *ir.Type, e jen.Code, v place) jen.Code {
	switch t.Kind {
	case ir.Slice:
		return f.codec("WriteSlice").Call(e, v.value(), f.writer(t.Elem))
	case ir.Array:
		return f.codec("WriteSlice").Call(e, jen.Add(v.expr).Index(jen.Empty(), jen.Empty()), f.writer(t.Elem))
	case ir.Map:
		return f.codec("WriteMap").Call(e, v.value(), f.writer(t.Key), f.writer(t.Elem))
	case ir.Pointer:
		if t.NotNull {
			return f.codec("WriteSet").Call(e, v.value(), f.writer(t.Elem))
		}
		return f.codec("WritePointer").Call(e, v.value(), f.writer(t.Elem))
	case ir.Nullable:
		if t.IsThreeState() {
			return f.codec("WriteThreeState").Types(f.goType(t), f.goType(t.Elem)).Call(e, v.address(), f.writer(t.Elem))
		}
		return jen.If(v.field("Valid").value()).Block(f.write(t.Elem, e, v.field(t.Member))).Else().Block(jen.Add(e).Dot("Null").Call())
	}
	return f.codec("WriteQuoted").Call(e, v.address(), f.writer(t.Elem))
}

func (f *file) writeFields(t *ir.Type, subject string) []jen.Code {
	if t.Lookup {
		found, value := t.Fields[0], t.Fields[1]
		f.hint = subject + fieldHint(value)
		return []jen.Code{f.codec("WriteLookup").Call(
			f.local("e"), f.pointee().field(found.Selector).value(), f.pointee().field(value.Selector).address(), f.writer(value.Type))}
	}
	body := []jen.Code{f.local("e").Dot("BeginObject").Call()}
	for _, field := range t.Fields {
		f.hint = subject + fieldHint(field)
		body = append(body, f.writeField(field))
	}
	return append(body, f.local("e").Dot("EndObject").Call())
}

func (f *file) writeField(field *ir.Field) jen.Code {
	if field.Variant != "" {
		return f.local("e").Dot("Tag").Call(jen.Lit(field.Name), jen.Lit(field.Variant))
	}
	if field.Access != (ir.Access{}) {
		return f.writeMember(field)
	}
	v := f.pointee().field(field.Selector)
	conditions, byOutput := f.conditions(field, v)
	var write jen.Code
	if field.Type.MayBeUnwritten() {
		write = f.codec("WriteIfJSON").Call(f.local("e"), jen.Lit(field.Name), v.address())
	} else if byOutput {
		write = f.codec("WriteUnlessZero").Call(f.local("e"), jen.Lit(field.Name), v.address(), f.writer(field.Type))
	} else {
		write = f.write(field.Type, f.local("e").Dot("Key").Call(jen.Lit(field.Name)), v)
	}
	if byOutput && field.KeptBy != "" {
		always := f.write(field.Type, f.local("e").Dot("Key").Call(jen.Lit(field.Name)), v)
		return jen.If(f.pointee().field(field.KeptBy).value()).Block(always).Else().Block(write)
	}
	if len(conditions) == 0 {
		return write
	}
	all := jen.Add(conditions[0])
	for _, condition := range conditions[1:] {
		all.Op("&&").Add(condition)
	}
	if field.KeptBy != "" {
		all = f.pointee().field(field.KeptBy).value().Op("||").Add(all)
	}
	return jen.If(all).Block(write)
}

func (f *file) writeVariant(t *ir.Type) jen.Code {
	var cases []jen.Code
	for _, variant := range t.Variants {
		if !variant.Pointer {
			cases = append(cases, jen.Case(f.goType(variant.Type)).Block(f.write(variant.Type, f.local("e"), place{expr: f.local("v")})))
		}
		cases = append(cases, jen.Case(jen.Op("*").Add(f.goType(variant.Type))).Block(
			f.codec("WritePointer").Call(f.local("e"), f.local("v"), f.writer(variant.Type)),
		))
	}
	return jen.Switch(f.local("v").Op(":=").Parens(f.pointee().value()).Assert(jen.Type())).Block(append(cases,
		jen.Case(jen.Nil()).Block(f.local("e").Dot("Null").Call()),
		jen.Default().Block(f.local("e").Dot("UnknownVariant").Call(f.local("v"))),
	)...)
}
