package analyze

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"

	"github.com/toolgen-dev/toolgen/generator/internal/ir"
)

// ownJSON works out a type that has JSON methods and no declared schema. Those methods read and write it.
func (r *converter) ownJSON(out *ir.Type, t *types.Named, at site) {
	if r.threeState(out, t, at) {
		return
	}
	stated := r.openAPISchema(t)
	switch {
	case !r.reading || r.fromHost:
		stated = nil // nothing holds the methods to it: a zero time is null
	case stated == nil && r.isEditable(t.Obj()):
		r.errorf(at, "%s has its own JSON methods, so its schema is unknown; declare it with //toolgen:schema {JSON} on the type, or adapt it with %s", r.spell(t), r.mapAdvice(t))
		return
	}
	if out.Kind, out.Schema = ir.Declared, stated; stated == nil {
		out.Schema = []byte("{}")
	}
	r.checkOpaque(t, at)
}

// openAPISchema returns the schema that a type states in the methods which OpenAPI generators call, or nil.
func (a *analyzer) openAPISchema(t *types.Named) []byte {
	kinds := a.returnedStrings(t, "OpenAPIV3OneOfTypes")
	if kinds == nil {
		kinds = a.returnedStrings(t, "OpenAPISchemaType")
	}
	type plain struct {
		Type   string `json:"type"`
		Format string `json:"format,omitempty"`
	}
	var choices []plain
	for _, kind := range kinds {
		if !slices.Contains([]string{"string", "integer", "number", "boolean", "object"}, kind) {
			return nil
		}
		choices = append(choices, plain{Type: kind})
	}
	switch len(choices) {
	case 0:
		return nil
	case 1:
		if format := a.returnedStrings(t, "OpenAPISchemaFormat"); len(format) == 1 {
			choices[0].Format = format[0]
		}
		return ir.JSON(choices[0])
	}
	return ir.JSON(map[string][]plain{"anyOf": choices})
}

// returnedStrings returns the literals of a method of t's own that only returns a string or a list of them, or nil.
func (a *analyzer) returnedStrings(t *types.Named, name string) []string {
	method, index, _ := types.LookupFieldOrMethod(t, true, nil, name)
	if len(index) != 1 || method == nil || a.build.Source(method.Pos()) == nil {
		return nil
	}
	for _, decl := range a.build.Source(method.Pos()).Syntax.Decls {
		fn, ok := decl.(*ast.FuncDecl)
		if !ok || fn.Name.Pos() != method.Pos() || fn.Body == nil || len(fn.Body.List) != 1 {
			continue
		}
		if returned, ok := fn.Body.List[0].(*ast.ReturnStmt); ok && len(returned.Results) == 1 {
			return stringLiterals(returned.Results[0])
		}
	}
	return nil
}

func stringLiterals(expr ast.Expr) (texts []string) {
	items := []ast.Expr{expr}
	if list, ok := expr.(*ast.CompositeLit); ok {
		items = list.Elts
	}
	for _, item := range items {
		literal, ok := item.(*ast.BasicLit)
		if !ok || literal.Kind != token.STRING {
			return nil
		}
		text, _ := strconv.Unquote(literal.Value) // the parser has checked it
		texts = append(texts, text)
	}
	return texts
}

// isEditable reports whether the user can put a directive on obj, and have it stay.
func (a *analyzer) isEditable(obj types.Object) bool {
	return a.inModule(obj) && a.build.Source(obj.Pos()) != nil && !a.isGenerated(obj)
}

func (a *analyzer) isGenerated(obj types.Object) bool {
	file := a.build.Source(obj.Pos())
	return file != nil && ast.IsGenerated(file.Syntax)
}
