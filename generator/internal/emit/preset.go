package emit

import (
	"encoding/json"
	"go/types"
	"slices"
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/toolgen-dev/toolgen/generator/internal/ir"
	"github.com/toolgen-dev/toolgen/generator/internal/spell"
)

// A filler writes the statements that put injected and fixed values into a call's decoded arguments.
type filler struct {
	*binder
	obtain  []jen.Code // calls that may fail
	vars    []jen.Code
	values  map[*ir.Preset]jen.Code
	named   map[string]string // the variable for each provided type, by the type
	counts  map[string]int    // of the variables that wanted one name
	uses    map[*ir.Type]int
	funcs   map[*ir.Type]string // for the types that are reached more than once, or hold themselves
	defined []jen.Code
}

// fill returns the body of an Inject function that makes the given calls and fills the tool's presets.
// Every value is obtained first, so that a call is keyed by it even if an empty list leaves it unused.
func (b *binder) fill(calls []jen.Code) []jen.Code {
	f := &filler{
		binder: b, obtain: calls, values: map[*ir.Preset]jen.Code{}, named: map[string]string{}, counts: map[string]int{},
		uses: map[*ir.Type]int{}, funcs: map[*ir.Type]string{},
	}
	for _, preset := range b.tool.Presets {
		f.values[preset] = f.valueOf(preset)
	}
	for holder := range b.tool.Holders {
		for _, child := range holder.Children() {
			f.uses[child]++
		}
	}
	for _, p := range b.tool.Params {
		f.uses[p.Type]++
	}
	var sets []jen.Code
	for _, p := range b.tool.Params {
		switch {
		case p.Preset != nil && p.Preset.Filled():
			sets = append(sets, b.param(p).Op("=").Add(f.values[p.Preset]))
		case p == b.tool.Input.Lone && p.Type.Kind == ir.Pointer: // which is never nil
			sets = append(sets, f.within(p.Type.Elem, place{b.param(p), true}, 0)...)
		case p.Role == ir.FromModel:
			sets = append(sets, f.within(p.Type, place{expr: b.param(p)}, 0)...)
		}
	}
	body := f.vars
	if len(f.obtain) > 0 {
		err := b.local("err")
		body = append(body, jen.If(jen.Add(err).Op(":=").Add(b.joined(f.obtain)), jen.Add(err).Op("!=").Nil()).Block(jen.Return(err)))
	}
	return slices.Concat(body, f.defined, sets, []jen.Code{jen.Return(jen.Nil())})
}

// joined is one error for all the calls.
func (b *binder) joined(calls []jen.Code) jen.Code {
	if len(calls) == 1 {
		return calls[0]
	}
	return b.qual("errors", "Join").Call(calls...)
}

// variable declares a variable of type t, and returns the name to ask local for.
func (f *filler) variable(want string, t jen.Code) string {
	if f.counts[want]++; f.counts[want] > 1 {
		want += "_" + strconv.Itoa(f.counts[want])
	}
	f.vars = append(f.vars, jen.Var().Add(f.local(want), t))
	return want
}

// valueOf returns the expression that a preset is set to.
func (f *filler) valueOf(preset *ir.Preset) jen.Code {
	in := preset.Injection
	if in == nil {
		return f.fixed(preset)
	}
	key := in.From.String()
	if f.named[key] == "" {
		f.named[key] = f.variable("provided"+baseName(in.From), f.spell(in.From))
		f.obtain = append(f.obtain, f.codec("Inject").Call(f.local("ctx"), jen.Op("&").Add(f.local(f.named[key]))))
	}
	value := f.local(f.named[key])
	if !types.Identical(in.From, in.To) {
		to := f.spell(in.To)
		switch in.To.(type) {
		case *types.Pointer, *types.Signature, *types.Chan:
			to = jen.Parens(to)
		}
		value = jen.Add(to).Call(value)
	}
	if in.Member != "" {
		column, _ := ir.Deref(preset.Go)
		value = jen.Add(f.spell(column)).Values(keyed(in.Member, value), keyed("Valid", jen.True()))
	}
	if in.Pointer {
		value = jen.New(value)
	}
	return value
}

func baseName(t types.Type) string {
	t, _ = ir.Deref(t)
	return spell.UpperFirst(types.Unalias(t).(*types.Named).Obj().Name())
}

// fixed spells a value as a constant if it can. Any other is decoded for each call, so that no call sees another's changes to it.
func (f *filler) fixed(preset *ir.Preset) jen.Code {
	t := preset.Fixed
	if t.Kind == ir.Checked {
		t = t.Elem
	}
	var text string
	switch t.Kind {
	case ir.Bool, ir.Int:
		return jen.Id(string(preset.Value))
	case ir.String, ir.Enum:
		_ = json.Unmarshal(preset.Value, &text) // analyze has checked it
		return jen.Lit(text)
	}
	f.hint = f.base + "Fixed"
	name := f.variable("fixed", f.goType(t))
	f.obtain = append(f.obtain, f.codec("Fixed").Call(jen.Op("&").Add(f.local(name)), verbatim(string(preset.Value)), f.reader(t)))
	return f.local(name)
}

// within returns the statements that fill the value at v, which is inside depth loops.
func (f *filler) within(t *ir.Type, v place, depth int) []jen.Code {
	if !f.tool.Holders[t] {
		return nil
	}
	if f.uses[t] < 2 || t.Name == "" {
		return f.inline(t, v, depth)
	}
	if f.funcs[t] == "" {
		signature := jen.Func().Params(f.local("v").Op("*").Add(f.goType(t)))
		f.funcs[t] = f.variable("fill"+spell.UpperFirst(t.Name), signature)
		body := f.inline(t, f.pointee(), 0)
		f.defined = append(f.defined, f.local(f.funcs[t]).Op("=").Add(signature).Block(body...))
	}
	return []jen.Code{f.local(f.funcs[t]).Call(v.address())}
}

func (f *filler) inline(t *ir.Type, v place, depth int) []jen.Code {
	loopVar := func(name string) *jen.Statement {
		if depth > 0 {
			name += "_" + strconv.Itoa(depth+1)
		}
		return f.local(name)
	}
	switch t.Kind {
	case ir.Pointer:
		return append([]jen.Code{f.allocate(v.value(), t.Elem.Go)}, f.within(t.Elem, place{v.operand(), true}, depth)...)
	case ir.Slice, ir.Array:
		item := place{expr: v.operand().Index(loopVar("i"))}
		return []jen.Code{jen.For(loopVar("i").Op(":=").Range().Add(v.value())).Block(f.within(t.Elem, item, depth+1)...)}
	case ir.Map:
		body := append(f.within(t.Elem, place{expr: loopVar("item")}, depth+1), v.operand().Index(loopVar("key")).Op("=").Add(loopVar("item")))
		return []jen.Code{jen.For(jen.List(loopVar("key"), loopVar("item")).Op(":=").Range().Add(v.value())).Block(body...)}
	case ir.Checked:
		return f.within(t.Elem, v, depth)
	case ir.Mapped: // an envelope
		return f.within(t.Elem, v.field(t.Member), depth)
	}
	return f.fields(t, v, depth)
}

func (f *filler) allocate(pointer jen.Code, elem types.Type) jen.Code {
	return jen.If(jen.Add(pointer).Op("==").Nil()).Block(jen.Add(pointer).Op("=").New(f.spell(elem)))
}

func (f *filler) fields(t *ir.Type, v place, depth int) (body []jen.Code) {
	allocated := map[string]bool{}
	reach := func(through []ir.Embedded) {
		for _, embedded := range through {
			if !allocated[embedded.Selector] {
				allocated[embedded.Selector], body = true, append(body, f.allocate(v.field(embedded.Selector).value(), embedded.Struct))
			}
		}
	}
	for _, preset := range t.Presets {
		if preset.Filled() {
			reach(preset.Through)
			body = append(body, f.set(v, preset.Selector, preset.Access, f.values[preset]))
		}
	}
	for _, field := range t.Fields {
		if !f.tool.Holders[field.Type] {
			continue
		}
		reach(field.Through)
		inner, isPointer := get(v, field), field.Type.Kind == ir.Pointer
		switch {
		case isPointer && (field.Oneof != nil || slices.Contains(ir.Reach(field.Type), t)): // allocating it would choose for the model, or never end
			body = append(body, jen.If(inner.value().Op("!=").Nil()).Block(f.within(field.Type.Elem, place{inner.expr, true}, depth)...))
		case isPointer && field.Methods:
			body = append(body, jen.If(inner.value().Op("==").Nil()).Block(f.set(v, field.Selector, field.Access, jen.New(f.goType(field.Type.Elem)))))
			body = append(body, f.within(field.Type.Elem, place{inner.expr, true}, depth)...)
		default:
			body = append(body, f.within(field.Type, inner, depth)...)
		}
	}
	return body
}

// fixedValues is the part of a tool's origin that keeps a result from being reused once a fixed value has changed.
func fixedValues(tool *ir.Tool) (text string) {
	for _, preset := range tool.Presets {
		if preset.Fixed != nil {
			text += " " + preset.Name + "=" + string(preset.Value)
		}
	}
	return text
}
