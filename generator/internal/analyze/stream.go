package analyze

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/toolgen-dev/toolgen/generator/internal/ir"
)

// stream returns how t gives items one by one, or nil if it does not.
func (a *analyzer) stream(t types.Type) *ir.Stream {
	switch shape := t.Underlying().(type) {
	case *types.Signature:
		return a.iterator(shape)
	case *types.Chan:
		if item := receivedFrom(shape); item != nil {
			return &ir.Stream{Kind: ir.Channel, Item: item, Shared: true}
		}
	}
	if hasData(t) {
		return nil
	}
	s := streamByMethods(t)
	if s == nil {
		return nil
	}
	for _, name := range []string{"Stop", "Close"} {
		if results, ok := resultsOf(t, name); ok && (len(results) == 0 || len(results) == 1 && isError(results[0])) {
			s.Stop, s.StopHasError = name, len(results) == 1
			break
		}
	}
	s.Shared = s.Kind == ir.Channel && s.Stop == ""
	return s
}

func (a *analyzer) iterator(sig *types.Signature) *ir.Stream {
	if sig.Params().Len() != 1 || sig.Results().Len() != 0 {
		return nil
	}
	yield, ok := types.Unalias(sig.Params().At(0).Type()).(*types.Signature)
	if !ok || yield.Variadic() || yield.Results().Len() != 1 || !isPlainBool(yield.Results().At(0).Type()) {
		return nil
	}
	switch given := typesOf(yield.Params()); {
	case len(given) == 1:
		return &ir.Stream{Kind: ir.Seq, Item: given[0]}
	case len(given) == 2 && isError(given[1]):
		return &ir.Stream{Kind: ir.Fallible, Item: given[0]}
	case len(given) == 2: // the item is identical to a codec.Pair
		return &ir.Stream{Kind: ir.Pairs, Item: types.NewStruct([]*types.Var{
			types.NewField(token.NoPos, a.build.Types, "Key", given[0], false),
			types.NewField(token.NoPos, a.build.Types, "Value", given[1], false),
		}, []string{`json:"key"`, `json:"value"`})}
	}
	return nil
}

// streamByMethods looks only for methods that the loader keeps: see its streamMethods.
func streamByMethods(t types.Type) *ir.Stream {
	if results, _ := resultsOf(t, "Recv"); len(results) == 2 && isError(results[1]) {
		return &ir.Stream{Kind: ir.Received, Item: results[0], Methods: []string{"Recv"}}
	}
	if item := receivedFrom(resultOf(t, "ResultChan")); item != nil {
		return &ir.Stream{Kind: ir.Channel, Item: item, Methods: []string{"ResultChan"}}
	}
	for _, pair := range [][2]string{{"Receive", "Msg"}, {"Next", "Current"}, {"Next", "Value"}} {
		if items, _ := resultsOf(t, pair[1]); len(items) == 1 && isPlainBool(resultOf(t, pair[0])) && isError(resultOf(t, "Err")) {
			return &ir.Stream{Kind: ir.Scanned, Item: items[0], Methods: []string{pair[0], pair[1], "Err"}}
		}
	}
	return nil
}

// takesMessages reports whether t is a stream that the caller must send on.
func takesMessages(t types.Type) bool {
	return !hasData(t) && methodOfValue(t, "Send") != nil &&
		slices.ContainsFunc([]string{"Recv", "Receive", "CloseAndRecv", "CloseAndReceive"}, func(name string) bool { return methodOfValue(t, name) != nil })
}

// receivedFrom returns the type of the items of a channel that can be read, or nil.
func receivedFrom(t types.Type) types.Type {
	if channel, ok := t.Underlying().(*types.Chan); ok && channel.Dir() != types.SendOnly {
		return channel.Elem()
	}
	return nil
}

// makesChannel reports whether the function's own body makes a channel, which shows that the one it returns is not shared.
func makesChannel(d *declaration) bool {
	for _, decl := range d.file.Syntax.Decls {
		fn, ok := decl.(*ast.FuncDecl)
		if !ok || fn.Type != d.syntax || fn.Body == nil {
			continue
		}
		made := map[string]bool{}
		for node := range ast.Preorder(fn.Body) {
			switch n := node.(type) {
			case *ast.AssignStmt:
				for i, value := range n.Rhs {
					if name, ok := n.Lhs[i].(*ast.Ident); ok && n.Tok == token.DEFINE && isMakeChan(value) {
						made[name.Name] = true
					}
				}
			case *ast.ReturnStmt:
				if slices.ContainsFunc(n.Results, func(e ast.Expr) bool { return made[types.ExprString(e)] }) {
					return true
				}
			}
		}
	}
	return false
}

func isMakeChan(e ast.Expr) bool {
	call, ok := e.(*ast.CallExpr)
	if !ok || len(call.Args) == 0 || types.ExprString(call.Fun) != "make" {
		return false
	}
	_, ok = call.Args[0].(*ast.ChanType)
	return ok
}

// hasData reports whether t is a struct with fields that travel, or points to one. Its methods then do not matter.
func hasData(t types.Type) bool {
	elem, _ := ir.Deref(t)
	if !isStructType(elem) {
		return false
	}
	travelling, _ := members(elem)
	return slices.ContainsFunc(travelling, func(m member) bool { return !m.field().Embedded() || !types.IsInterface(m.field().Type()) })
}

// resultsOf returns what a method with no parameters returns, and whether t has one of that name.
func resultsOf(t types.Type, name string) ([]types.Type, bool) {
	sig := methodOfValue(t, name)
	if sig == nil || sig.Params().Len() > 0 {
		return nil, false
	}
	return typesOf(sig.Results()), true
}

// resultOf is resultsOf for a method with one result. For any other it returns the invalid type.
func resultOf(t types.Type, name string) types.Type {
	if results, _ := resultsOf(t, name); len(results) == 1 {
		return results[0]
	}
	return types.Typ[types.Invalid]
}

func typesOf(tuple *types.Tuple) (all []types.Type) {
	for v := range tuple.Variables() {
		all = append(all, v.Type())
	}
	return all
}
