package analyze

import (
	"fmt"
	"go/types"
	"slices"

	"github.com/toolgen-dev/toolgen/generator/internal/ir"
	"github.com/toolgen-dev/toolgen/generator/internal/spell"
)

// adapt decides what becomes of each of a function's results but its error. It returns the values that the model gets,
// with a string in place of a reader and the item in place of a stream, and reports whether there was no mistake.
func (a *analyzer) adapt(d *declaration, results []*types.Var) (values []*types.Var, ok bool) {
	all := make([]*ir.Returned, len(results))
	for i, v := range results {
		if takesMessages(v.Type()) && !a.saysHowItTravels(v.Type()) {
			a.errorf(site{v.Pos(), d.tool.FullName() + ": result"},
				"%s is a stream that the caller must send on, which one call cannot do; make a tool of a function that does the sending", a.spell(v.Type()))
			return nil, false
		}
		all[i] = a.returned(d, results, i, all[:i])
		switch r := all[i]; r.Use {
		case ir.Plain:
			values = append(values, v)
		case ir.Items:
			values = append(values, types.NewVar(v.Pos(), v.Pkg(), v.Name(), r.Stream.Item))
		case ir.Content, ir.Body:
			values = append(values, contentVar(v, v.Name()))
		}
	}
	for i, p := range d.tool.Params {
		if p.Role == ir.Writer {
			all, values = append(all, &ir.Returned{Use: ir.Written}), append(values, contentVar(d.fn.Signature().Params().At(i), ""))
		}
	}
	switch {
	case count(all, ir.Items) > 0 && len(values) > 1:
		a.diags.Addf(d.tool.Pos, "%s returns a stream beside other values; make a tool of a function that returns only the stream", d.tool.GoName)
		return nil, false
	case count(all, ir.Content, ir.Body, ir.Written) > 1:
		a.diags.Addf(d.tool.Pos, "%s has several readers or writers for its result; make a tool of a function that has one", d.tool.GoName)
		return nil, false
	case count(all, ir.Plain) < len(all):
		d.tool.Returned = all
	}
	return values, true
}

// returned decides on the i-th result, given what becomes of those before it.
func (a *analyzer) returned(d *declaration, results []*types.Var, i int, before []*ir.Returned) *ir.Returned {
	t := results[i].Type()
	out := &ir.Returned{Go: t}
	if i > 0 && before[0].Use == ir.Items {
		first := before[0].Stream
		if sig, ok := t.Underlying().(*types.Signature); ok && sig.Params().Len()+sig.Results().Len() == 0 && count(before, ir.Stopper) == 0 {
			out.Use, first.Shared = ir.Stopper, false
			return out
		}
		if item := receivedFrom(t); item != nil && isError(item) && first.Kind == ir.Channel && count(before, ir.Failures) == 0 {
			out.Use = ir.Failures
			return out
		}
	}
	if a.saysHowItTravels(t) {
		return out
	}
	if elem, isPointer := ir.Deref(t); isPointer && qualified(elem) == httpResponse && len(results) == 1 {
		out.Use = ir.Body
	} else if out.Response = a.metadata(d, results, i); out.Response != nil {
		out.Use = ir.Metadata
	} else if out.Stream = a.stream(t); out.Stream != nil {
		out.Use, out.Stream.Shared = ir.Items, out.Stream.Shared && !makesChannel(d)
	} else if movesBytes(t, "Read") && !hasData(t) {
		out.Use = ir.Content
	}
	return out
}

func count(all []*ir.Returned, uses ...ir.Use) (n int) {
	for _, r := range all {
		if slices.Contains(uses, r.Use) {
			n++
		}
	}
	return n
}

// contentVar stands for the text of a reader or writer.
func contentVar(v *types.Var, name string) *types.Var {
	if name == "" || name == "_" {
		name = "content"
	}
	return types.NewVar(v.Pos(), v.Pkg(), name, types.Typ[types.String])
}

func isUnnamed(v *types.Var) bool { return v.Name() == "" || v.Name() == "_" }

// isLookup reports whether values are a value and whether it was found. An author's own names for the two are kept.
func isLookup(d *declaration, values []*types.Var) bool {
	if len(values) != 2 || !isPlainBool(values[1].Type()) || isPlainBool(values[0].Type()) && !isUnnamed(values[0]) {
		return false
	}
	saysFound := slices.Contains([]string{"ok", "found", "exists"}, values[1].Name())
	return isUnnamed(values[1]) && !isList(values[0].Type()) || saysFound && (d.used != nil || isUnnamed(values[0]))
}

// isList reports whether t is a slice of anything but bytes. A bool beside one often means that there are more.
func isList(t types.Type) bool {
	slice, ok := t.Underlying().(*types.Slice)
	return ok && !types.Identical(slice.Elem(), types.Typ[types.Byte])
}

// named gives the values that have no name one after their types. Where that would give two the same, each gets a number.
func named(values []*types.Var) []*types.Var {
	names, uses := make([]string, len(values)), map[string]int{}
	for i, v := range values {
		if names[i] = v.Name(); isUnnamed(v) {
			names[i] = nameAfter(v.Type())
		}
		uses[spell.Snake(names[i])]++
	}
	out := slices.Clone(values)
	for i, v := range values {
		if !isUnnamed(v) {
			continue
		}
		name := names[i]
		if uses[spell.Snake(name)] > 1 {
			for n := 1; uses[spell.Snake(name)] > 0; n++ {
				name = fmt.Sprint(names[i], n)
			}
			uses[spell.Snake(name)]++
		}
		out[i] = types.NewVar(v.Pos(), v.Pkg(), name, v.Type())
	}
	return out
}

// lookup returns the object that says whether a value was found. A value that comes with false is kept unless it is zero.
func (r *converter) lookup(v, flag *types.Var, at site) *ir.Type {
	value := &ir.Field{Name: "value", Selector: "value", Pos: v.Pos(), Type: r.of(v.Type(), at), OmitZero: true, KeptBy: "found"}
	if r.reading {
		r.constrain(value, nil, at, false)
	}
	found := flagField("found", "False if there is none.", v)
	if flag.Name() == "found" || flag.Name() == "exists" {
		return &ir.Type{Kind: ir.Object, Fields: []*ir.Field{found, value}}
	}
	other := flagField("flag", "In place of found, if the function returned false beside a value.", v)
	found.Required, other.Required = false, false
	return &ir.Type{Kind: ir.Object, Lookup: true, Fields: []*ir.Field{found, value, other}}
}

// list returns the object that holds the start of a stream of item.
func (r *converter) list(item *types.Var, at site) *ir.Type {
	items := &ir.Type{Kind: ir.Slice, Go: types.NewSlice(item.Type()), Elem: r.of(item.Type(), at.step("[]"))}
	return &ir.Type{Kind: ir.Object, Fields: []*ir.Field{
		{Name: "items", Selector: "items", Pos: item.Pos(), Type: items, Required: true},
		flagField("more", "True if the list stops before the end.", item),
	}}
}

func flagField(name, description string, of *types.Var) *ir.Field {
	flag := &ir.Type{Kind: ir.Bool, Go: types.Typ[types.Bool]}
	return &ir.Field{Name: name, Selector: name, Description: description, Pos: of.Pos(), Type: flag, Required: true}
}
