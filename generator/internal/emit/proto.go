package emit

import (
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/toolgen-dev/toolgen/generator/internal/ir"
)

// Only the code for tools that have messages imports these.
const (
	protobufPath      = "google.golang.org/protobuf"
	protojsonPath     = protobufPath + "/encoding/protojson"
	protovalidatePath = "buf.build/go/protovalidate"
)

// readMapped reads a Mapped type.
func (f *file) readMapped(t *ir.Type) *jen.Statement {
	switch t.Via {
	case ir.ByField:
		return f.goType(t).Values(keyed(t.Member, f.read(t.Elem)))
	case ir.ByProtoJSON:
		return f.codec("WellKnown").Types(f.goType(t)).Call(f.local("d"), f.reader(t.Elem), f.qual(protojsonPath, "Unmarshal"))
	}
	return f.codec("Convert").Call(f.local("d"), f.reader(t.Elem), f.converter(t))
}

// writeMapped returns the body of a Mapped type's encoder.
func (f *file) writeMapped(t *ir.Type) []jen.Code {
	e, v := f.local("e"), f.pointee()
	switch {
	case t.Via == ir.ByField:
		return []jen.Code{f.write(t.Elem, e, v.field(t.Member))}
	case t.Via == ir.ByString:
		return []jen.Code{f.local("wire").Op(":=").Add(v.expr).Dot("String").Call(), f.write(t.Elem, e, place{expr: f.local("wire")})}
	case t.Via == ir.ByProtoJSON && t.Member == ir.AnyMessage:
		return f.writeAny()
	case t.Via == ir.ByProtoJSON:
		return []jen.Code{e.Dot("JSON").Call(f.qual(protojsonPath, "Marshal").Call(v.address()))}
	}
	return []jen.Code{f.local("wire").Op(":=").Id(t.Member).Call(v.value()), f.write(t.Elem, e, place{expr: f.local("wire")})}
}

// readMember returns the statements that read a field of the message target which is not a plain one.
func (f *file) readMember(field *ir.Field, target string) (body []jen.Code) {
	if oneof := field.Oneof; oneof != nil && len(oneof.Names) > 1 {
		taken := f.local(target).Dot(oneof.Selector).Op("!=").Nil()
		if field.Methods {
			taken = f.local(target).Dot("Has" + oneof.Selector).Call()
		}
		body = append(body, f.local("d").Dot("Exclusive").Call(append([]jen.Code{taken}, quotedAll(oneof.Names)...)...))
	}
	return append(body, f.set(place{expr: f.local(target)}, field.Selector, field.Access, f.read(field.Type)))
}

// set returns the statement that gives a field of the struct at v a value.
func (f *file) set(v place, selector string, access ir.Access, value jen.Code) jen.Code {
	switch {
	case access.Methods:
		return v.field("Set" + selector).value().Call(value)
	case access.Oneof != nil:
		return v.field(access.Oneof.Selector).value().Op("=").Op("&").Add(f.spell(access.Wrapper)).Values(keyed(selector, value))
	}
	return v.field(selector).value().Op("=").Add(value)
}

// get returns the place of a field of the struct at v. One that is not a plain field cannot be assigned to.
func get(v place, field *ir.Field) place {
	if field.Access == (ir.Access{}) {
		return v.field(field.Selector)
	}
	return place{expr: v.field("Get" + field.Selector).value().Call()}
}

// writeMember returns the statement that writes a message's field which is not a plain one, if it is set.
func (f *file) writeMember(field *ir.Field) jen.Code {
	v, key, value := f.pointee(), f.local("e").Dot("Key").Call(jen.Lit(field.Name)), place{expr: f.local("member")}
	if !field.Methods {
		held := v.field(field.Oneof.Selector).value().Assert(jen.Op("*").Add(f.spell(field.Wrapper)))
		return jen.If(jen.List(value.value(), f.local("ok")).Op(":=").Add(held), f.local("ok")).Block(f.write(field.Type, key, value.field(field.Selector)))
	}
	isSet := notEmpty(field.Type.Go, value)
	if field.Presence {
		isSet = v.field("Has" + field.Selector).value().Call()
	}
	return jen.If(value.value().Op(":=").Add(get(v, field).value()), isSet).Block(f.write(field.Type, key, value))
}

// validate returns the binding's function that gives protovalidate each outermost message with rules, or nil if there is none.
func (b *binder) validate() jen.Code {
	var body []jen.Code
	var only jen.Code
	for _, p := range b.tool.Params {
		v := place{expr: b.param(p)}
		if b.tool.Validated[p.Type] && p == b.tool.Input.Lone && p.Type.Kind == ir.Pointer { // which is never nil
			only = b.validation(p.Type.Elem, place{b.param(p), true})
		}
		body = append(body, b.validateWithin(p.Type, v, 1)...)
	}
	switch {
	case len(body) == 0:
		return nil
	case len(body) == 1 && only != nil:
		body = []jen.Code{jen.Return(only)}
	default:
		body = append(body, jen.Return(jen.Nil()))
	}
	return jen.Func().Params(b.local("args").Op("*").Id(b.args)).Error().Block(body...)
}

// validation returns the one call that validates the value at v, or nil if it is not a message, alone or in an envelope.
func (b *binder) validation(t *ir.Type, v place) jen.Code {
	switch {
	case t.Message:
		return b.qual(protovalidatePath, "Validate").Call(v.address())
	case t.Kind == ir.Mapped && t.Via == ir.ByField:
		return b.qual(protovalidatePath, "Validate").Call(v.field(t.Member).value())
	}
	return nil
}

// validateWithin returns the statements that validate the messages in the value at v. A loop there would be at the given depth.
func (b *binder) validateWithin(t *ir.Type, v place, depth int) (body []jen.Code) {
	if !b.tool.Validated[t] {
		return nil
	}
	if call, err := b.validation(t, v), b.local("err"); call != nil {
		return []jen.Code{jen.If(jen.Add(err).Op(":=").Add(call), jen.Add(err).Op("!=").Nil()).Block(jen.Return(err))}
	}
	switch t.Kind {
	case ir.Pointer:
		return []jen.Code{jen.If(v.value().Op("!=").Nil()).Block(b.validateWithin(t.Elem, place{v.operand(), true}, depth)...)}
	case ir.Slice, ir.Array, ir.Map:
		item := b.local("item" + strconv.Itoa(depth))
		return []jen.Code{jen.For(jen.List(jen.Id("_"), item).Op(":=").Range().Add(v.value())).Block(b.validateWithin(t.Elem, place{expr: item}, depth+1)...)}
	case ir.Checked:
		return b.validateWithin(t.Elem, v, depth)
	}
	fields := t.Fields
	for _, preset := range t.Presets {
		if preset.Asked != nil {
			fields = append(fields[:len(fields):len(fields)], &ir.Field{Type: preset.Asked.Type, Selector: preset.Selector, Through: preset.Through})
		}
	}
	for _, field := range fields {
		checks := b.validateWithin(field.Type, v.field(field.Selector), depth)
		for i := len(field.Through) - 1; i >= 0 && checks != nil; i-- {
			checks = []jen.Code{jen.If(v.field(field.Through[i].Selector).value().Op("!=").Nil()).Block(checks...)}
		}
		body = append(body, checks...)
	}
	return body
}
