package analyze

import (
	"go/token"
	"go/types"
	"slices"

	"github.com/toolgen-dev/toolgen/generator/internal/ir"
)

// movesBytes reports whether t has the method Read or Write of package io.
func movesBytes(t types.Type, name string) bool {
	sig := methodOfValue(t, name)
	if sig == nil {
		return false
	}
	params, results := typesOf(sig.Params()), typesOf(sig.Results())
	return len(params) == 1 && isBytes(params[0]) &&
		len(results) == 2 && types.Identical(results[0], types.Typ[types.Int]) && isError(results[1])
}

// asksOnlyFor reports whether t is an interface whose methods are all package io's, and among names.
func asksOnlyFor(t types.Type, names ...string) bool {
	iface, ok := t.Underlying().(*types.Interface)
	return ok && !slices.ContainsFunc(slices.Collect(iface.Methods()), func(m *types.Func) bool {
		return m.Pkg() == nil || m.Pkg().Path() != "io" || !slices.Contains(names, m.Name())
	})
}

func (a *analyzer) isWriter(t types.Type) bool {
	return asksOnlyFor(t, "Write") && movesBytes(t, "Write") && !a.saysHowItTravels(t)
}

// upload returns how a parameter travels if it is a reader, or else nil.
func (a *analyzer) upload(t types.Type) *ir.Type {
	if !asksOnlyFor(t, "Read", "ReadAt", "Seek", "WriteTo", "Close") || !movesBytes(t, "Read") || a.saysHowItTravels(t) {
		return nil
	}
	if a.uploaded == nil {
		text := &ir.Type{Kind: ir.String, Go: types.Typ[types.String]}
		name := types.NewTypeName(token.NoPos, types.NewPackage(ir.RuntimePath+"/codec", "codec"), "Upload", nil)
		a.uploaded = &ir.Type{
			Kind: ir.Object, Go: types.NewNamed(name, types.NewStruct(nil, nil), nil), Name: name.Name(),
			Fields: []*ir.Field{
				{
					Name: "text", Selector: "Text", Description: "The content as text. Give this or base64.",
					Type: &ir.Type{Kind: ir.Pointer, Go: types.NewPointer(text.Go), Elem: text},
				},
				{
					Name: "base64", Selector: "Base64", Description: "The content, if it is not text.",
					Type: &ir.Type{Kind: ir.Bytes, Go: types.NewSlice(types.Typ[types.Byte])},
				},
			},
		}
	}
	return &ir.Type{Kind: ir.Mapped, Go: t, Member: ir.UploadReader, Elem: a.uploaded}
}
