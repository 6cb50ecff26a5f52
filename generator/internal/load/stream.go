package load

import (
	"go/ast"
	"slices"

	"github.com/toolgen-dev/toolgen/generator/internal/syntax"
)

// streamMethods are those by which a result is known as a stream, a reader or a holder of values. What itemMethods return becomes JSON.
var (
	itemMethods   = []string{"Recv", "ResultChan", "Msg", "Current", "Value", "Result"}
	streamMethods = slices.Concat(itemMethods, []string{
		"Receive", "Next", "Err", "Stop", "Close", "Read", "Send", "CloseAndRecv", "CloseAndReceive",
		"Val", "Get", "Scan", "Decode", "Unmarshal", "Bytes", "Text", "Wait", "Done",
	})
)

// streamed marks what shows whether typ, a result's type within d, is a stream, and the items that it would give.
// It goes no further than results, so the types within them cost nothing more.
func (r *dependencyWalk) streamed(d *decl, typ ast.Expr) {
	switch t := syntax.BaseType(typ).(type) {
	case *ast.ChanType:
		r.expr(d, t.Value, deep)
	case *ast.FuncType:
		for _, param := range syntax.Fields(t.Params) {
			if yield, ok := param.Type.(*ast.FuncType); ok {
				r.fields(d, yield.Params, deep)
			}
		}
	case *ast.InterfaceType, *ast.StructType:
		for _, member := range syntax.Members(t) {
			if fn, _ := member.Type.(*ast.FuncType); len(member.Names) == 0 {
				r.streamed(d, member.Type)
			} else if fn != nil && slices.Contains(itemMethods, member.Names[0].Name) {
				r.items(d, fn)
			}
		}
	default:
		for _, argument := range syntax.TypeArguments(typ) {
			r.expr(d, argument, deep)
		}
		for _, named := range d.file.resolve(t) {
			r.streamType(named)
		}
	}
}

func (r *dependencyWalk) streamType(d *decl) {
	spec := d.typeSpec()
	if spec == nil || r.results[d] {
		return
	}
	r.results[d] = true
	for _, m := range d.methods() {
		if !slices.Contains(streamMethods, m.name) {
			continue
		}
		for _, method := range m.decls() {
			if r.mark(shallow, method); method.fn != nil && slices.Contains(itemMethods, m.name) {
				r.items(method, method.fn.Type)
			}
		}
	}
	r.streamed(d, spec.Type)
}

// items marks what one of itemMethods returns, itself or through a channel.
func (r *dependencyWalk) items(d *decl, method *ast.FuncType) {
	for _, result := range syntax.Fields(method.Results) {
		if channel, ok := result.Type.(*ast.ChanType); ok {
			r.expr(d, channel.Value, deep)
		} else {
			r.expr(d, result.Type, deep)
			r.streamed(d, result.Type)
		}
	}
}
