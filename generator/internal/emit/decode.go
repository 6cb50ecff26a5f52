package emit

import (
	"go/types"
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/toolgen-dev/toolgen/generator/internal/ir"
	"github.com/toolgen-dev/toolgen/generator/internal/spell"
)

func (f *file) decoderParam() jen.Code { return f.local("d").Op("*").Add(f.codec("Decoder")) }

// read returns an expression of t's Go type that takes a value from the decoder.
func (f *file) read(t *ir.Type) *jen.Statement {
	if t.Kind == ir.Enum && !t.Open && fitsOnLine(t.Names()) {
		return f.readInline(t)
	}
	if reader := f.namedReader(t); reader != nil {
		return reader.Call(f.local("d"))
	}
	return f.readInline(t)
}

// reader returns a function that takes the decoder and reads t.
func (f *file) reader(t *ir.Type) jen.Code {
	if reader := f.namedReader(t); reader != nil {
		return reader
	}
	return jen.Func().Params(f.decoderParam()).Add(f.goType(t)).Add(inlineBody(jen.Return(f.readInline(t))))
}

// element is reader for the items of a container, where null is a nil pointer.
func (f *file) element(t *ir.Type) jen.Code {
	if t.Kind != ir.Pointer || t.NotNull {
		return f.reader(t)
	}
	return jen.Func().Params(f.decoderParam()).Add(f.goType(t)).Block(
		jen.If(f.local("d").Dot("Null").Call()).Block(jen.Return(jen.Nil())),
		jen.Return(f.read(t)),
	)
}

var (
	plainReaders = map[ir.Kind]string{
		ir.Number: "Number", ir.BigInt: "BigInt", ir.Time: "Time", ir.Duration: "Duration", ir.URL: "URL",
		ir.Raw: "Raw", ir.Bytes: "Bytes", ir.Any: "Any",
	}
	genericReaders = map[ir.Kind]string{ir.Bool: "Bool", ir.String: "String", ir.Int: "Int", ir.Text: "Text", ir.Declared: "Unmarshal"}
)

// namedReader returns a function of codec's or of this file's that reads t, or nil if t is read in place.
func (f *file) namedReader(t *ir.Type) *jen.Statement {
	switch {
	case (t.Kind == ir.Bytes || t.Kind == ir.Any) && isNamed(t):
		return nil
	case plainReaders[t.Kind] != "":
		return f.codec(plainReaders[t.Kind])
	case genericReaders[t.Kind] != "":
		return f.codec(genericReaders[t.Kind]).Types(f.goType(t))
	case t.Kind == ir.Float:
		return f.codec(floatName(t)).Types(f.goType(t))
	case t.Kind == ir.Enum && t.Open:
		return f.codec("String").Types(f.goType(t))
	case t.Kind == ir.Constants:
		return f.constantsVar(t).Dot("Read")
	case t.Name != "" || t.Kind == ir.Object:
		return jen.Id(f.decoder(t))
	}
	return nil
}

func isNamed(t *ir.Type) bool {
	_, named := types.Unalias(t.Go).(*types.Named)
	return named
}

func floatName(t *ir.Type) string {
	if t.Basic() == types.Float32 {
		return "Float32"
	}
	return "Float64"
}

// nameOf returns what the helpers for t are named after.
func (f *file) nameOf(t *ir.Type) string {
	if t.Name != "" {
		return spell.UpperFirst(t.Name)
	}
	return spell.UpperFirst(f.hint)
}

func fieldHint(field *ir.Field) string {
	if field.Selector == "" {
		return ""
	}
	return spell.UpperFirst(field.Selector[strings.LastIndex(field.Selector, ".")+1:])
}

// decoder returns the name of t's own function, and declares it the first time.
func (f *file) decoder(t *ir.Type) string {
	if f.decoders[t] != "" {
		return f.decoders[t]
	}
	subject := f.nameOf(t)
	f.decoders[t] = f.global("decode" + subject)
	decl := f.helper().Func().Id(f.decoders[t]).Params(f.decoderParam())
	switch t.Kind {
	case ir.Object:
		// A bare return, as vet objects to returning a variable that holds a lock.
		decl.Params(f.local("v").Add(f.goType(t))).Block(append(f.readFields(t, "v", subject), jen.Return())...)
	case ir.Union:
		decl.Add(f.goType(t)).Block(f.readVariant(t), jen.Return(jen.Nil()))
	default:
		decl.Add(f.goType(t)).Block(jen.Return(f.readInline(t)))
	}
	return f.decoders[t]
}

func (f *file) readInline(t *ir.Type) *jen.Statement {
	d := f.local("d")
	switch t.Kind {
	case ir.Enum:
		// A conversion compiles faster than an instance of Enum for each type.
		return f.converted(t, f.codec("Enum").Call(append([]jen.Code{d}, quotedAll(t.Names())...)...))
	case ir.Slice:
		return f.converted(t, f.codec("Slice").Call(d, f.element(t.Elem)))
	case ir.Array:
		return f.goType(t).Call(f.codec("Array").Call(d, jen.Lit(t.Len), f.element(t.Elem)))
	case ir.Map:
		return f.converted(t, f.codec("Map").Call(d, f.reader(t.Key), f.element(t.Elem)))
	case ir.Pointer:
		return f.converted(t, jen.New(f.read(t.Elem)))
	case ir.Nullable:
		if t.IsThreeState() {
			return f.codec("ThreeState").Types(f.goType(t)).Call(d, f.reader(t.Elem))
		}
		return f.goType(t).Values(keyed(t.Member, f.read(t.Elem)), keyed("Valid", jen.True()))
	case ir.Mapped:
		return f.readMapped(t)
	case ir.Quoted:
		if t.Elem.Core().Kind == ir.Int {
			return f.codec("QuotedInt").Call(d, f.reader(t.Elem))
		}
		return f.codec("Quoted").Call(d, f.reader(t.Elem))
	case ir.Checked:
		if t.Elem.Decimal {
			return f.codec("Decimal").Call(d, f.reader(t.Elem), f.bounds(t.Rules))
		}
		return f.checked(f.read(t.Elem), t)
	}
	return f.converted(t, f.codec(plainReaders[t.Kind]).Call(d))
}

// converted gives a value of t's underlying type the name that t has.
func (f *file) converted(t *ir.Type, value *jen.Statement) *jen.Statement {
	if isNamed(t) {
		return f.goType(t).Call(value)
	}
	return value
}

// readFields returns the statements that read an object into the fields of the variable target.
func (f *file) readFields(t *ir.Type, target, subject string) []jen.Code {
	open, next := f.local("o").Op(":=").Add(f.local("d")).Dot("Object"), f.local("o").Dot("Next").Call()
	if len(t.Fields) == 0 {
		return []jen.Code{open.Call(jen.Nil()), next}
	}
	table := f.fieldTable(t, subject)
	var cases []jen.Code
	for _, field := range t.Fields {
		f.hint = subject + fieldHint(field)
		cases = append(cases, jen.Case(jen.Lit(field.Name)).Block(f.readField(field, target)...))
	}
	return []jen.Code{jen.For(open.Call(table), next, jen.Empty()).Block(jen.Switch(f.local("o").Dot("Key")).Block(cases...))}
}

func (f *file) readField(field *ir.Field, target string) (body []jen.Code) {
	if field.Selector == "" {
		return []jen.Code{f.read(field.Type)}
	}
	if field.Access != (ir.Access{}) {
		return f.readMember(field, target)
	}
	for _, embedded := range field.Through {
		pointer := func() *jen.Statement { return f.local(target).Dot(embedded.Selector) }
		body = append(body, jen.If(pointer().Op("==").Nil()).Block(pointer().Op("=").New(f.spell(embedded.Struct))))
	}
	body = append(body, f.local(target).Dot(field.Selector).Op("=").Add(f.read(field.Type)))
	if field.TakesZero != "" {
		body = []jen.Code{jen.If(jen.Op("!").Add(f.local("d")).Dot("Zero").Call(verbatim(field.TakesZero))).Block(body...)}
	}
	if readsNull(field) {
		return []jen.Code{jen.If(jen.Op("!").Add(f.local("d")).Dot("Null").Call()).Block(body...)}
	}
	return body
}

// readsNull reports whether null does something else for field than leaving it out.
func readsNull(field *ir.Field) bool {
	return field.Nullable && !field.Type.IsThreeState() && (field.Required || field.Default != nil)
}

// fieldTable declares what the decoder must know of an object's keys.
func (f *file) fieldTable(t *ir.Type, subject string) jen.Code {
	var rows []string
	for _, field := range t.Fields {
		row := "Name: " + strconv.Quote(field.Name)
		if field.Default != nil {
			row += ", Default: " + backquoted(string(field.Default))
		}
		if field.Required || readsNull(field) {
			row += ", Required: true"
		}
		if field.Type.IsThreeState() {
			row += ", Nullable: true"
		}
		if field.Secret {
			row += ", Secret: true"
		}
		rows = append(rows, "{"+row+"}")
	}
	name := f.global(spell.LowerFirst(subject) + "Fields")
	f.helper().Var().Id(name).Op("=").Index().Add(f.codec("Field"), braces(rows))
	return jen.Id(name)
}

func (f *file) readVariant(t *ir.Type) jen.Code {
	tags := []jen.Code{jen.Lit(t.Tag)}
	var cases []jen.Code
	for _, variant := range t.Variants {
		value := f.read(variant.Type)
		if variant.Pointer {
			value = jen.New(value)
		}
		tags = append(tags, jen.Lit(variant.Name))
		cases = append(cases, jen.Case(jen.Lit(variant.Name)).Block(jen.Return(value)))
	}
	return jen.Switch(f.local("d").Dot("Variant").Call(tags...)).Block(cases...)
}
