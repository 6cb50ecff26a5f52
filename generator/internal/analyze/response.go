package analyze

import (
	"go/types"
	"slices"
	"strings"

	"github.com/toolgen-dev/toolgen/generator/internal/ir"
	"github.com/toolgen-dev/toolgen/generator/internal/spell"
)

const httpResponse, httpHeader = "net/http.Response", "net/http.Header"

// metadata returns what is known of the i-th of a function's values if that is a transport's metadata, or else nil.
func (a *analyzer) metadata(d *declaration, values []*types.Var, i int) *ir.Response {
	t, _ := ir.Deref(values[i].Type())
	named, ok := types.Unalias(t).(*types.Named)
	if !ok || a.unnameable(values[i].Type()) != nil {
		return nil
	}
	// A first result may be the answer itself, with the response kept beside its data.
	name := named.Obj().Name()
	if i == 0 && !strings.EqualFold(strings.TrimPrefix(name, "API"), "Response") {
		return nil
	}
	inField := i > 0 && strings.HasSuffix(name, "Response")
	steps, hasHTTP := wayTo(t, httpResponse, inField, 0)
	if !hasHTTP {
		// Headers can be JSON, so an author who names them among the results means them for the model.
		if _, hasHeader := wayTo(t, httpHeader, inField, 0); !hasHeader || i == 0 || d.used == nil && !isUnnamed(values[i]) {
			return nil
		}
	}
	return &ir.Response{HTTP: steps, HasHTTP: hasHTTP, Promoted: promotes(t, "Body") && promotes(t, "StatusCode"), Markers: markers(t, d.tool.Input.Object)}
}

// promotes reports whether selecting a field of t gives that of an http.Response.
func promotes(t types.Type, name string) bool {
	field, _, _ := types.LookupFieldOrMethod(t, true, nil, name)
	return field != nil && field.Pkg().Path() == "net/http"
}

// wayTo returns the fields that lead from t to the type called target. They are embedded, but for the last if inField.
func wayTo(t types.Type, target string, inField bool, depth int) (steps []ir.Step, found bool) {
	const deepest = 4
	if qualified(t) == target {
		return nil, true
	}
	fields, ok := t.Underlying().(*types.Struct)
	if !ok || depth == deepest {
		return nil, false
	}
	for field := range fields.Fields() {
		elem, isPointer := ir.Deref(field.Type())
		if !field.Exported() || !field.Embedded() && (!inField || qualified(elem) != target) {
			continue
		}
		if rest, found := wayTo(elem, target, inField, depth+1); found {
			return append([]ir.Step{{Field: field.Name(), Pointer: isPointer}}, rest...), true
		}
	}
	return nil, false
}

// nextPageFields lists the fields that lead to the next page, each with the arguments that may take its value, best first.
var nextPageFields = []struct {
	name      string
	arguments []string
}{
	{"next_page", []string{"page", "page_number", "since"}},
	{"next_page_token", []string{"page_token", "next_page_token", "page"}},
	{"next_token", []string{"next_token", "page_token"}},
	{"continuation_token", []string{"continuation_token"}},
	{"next_cursor", []string{"cursor", "after"}},
	{"cursor", []string{"cursor"}},
	{"after", []string{"after"}},
	{"next_offset", []string{"offset"}},
	{"next_link", nil},
	{"next_url", nil},
	{"next_page_url", nil},
}

func markers(t types.Type, input *ir.Type) (found []ir.Marker) {
	fields, ok := t.Underlying().(*types.Struct)
	if !ok {
		return nil
	}
	for _, known := range nextPageFields {
		for field := range fields.Fields() {
			elem, _ := ir.Deref(field.Type())
			isText := types.Identical(elem, types.Typ[types.String])
			if field.Exported() && spell.Snake(field.Name()) == known.name && (isText || isBasic(field.Type(), types.IsInteger)) {
				found = append(found, ir.Marker{Field: field.Name(), Argument: argumentFor(input, known.arguments, isText)})
			}
		}
	}
	return found
}

// argumentFor returns the path of the first of names that is an argument, or a field of one, and can take the value.
func argumentFor(input *ir.Type, names []string, isText bool) string {
	for _, name := range names {
		takes := func(f *ir.Field) bool {
			kind := f.Type.Core().Kind
			return spell.Snake(f.Name) == name && (kind == ir.String || kind == ir.Int && !isText)
		}
		if i := slices.IndexFunc(input.Fields, takes); i >= 0 {
			return input.Fields[i].Name
		}
		for _, outer := range input.Fields {
			inner := outer.Type.Core().Fields
			if i := slices.IndexFunc(inner, takes); i >= 0 {
				return outer.Name + "." + inner[i].Name
			}
		}
	}
	return ""
}
