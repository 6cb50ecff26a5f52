package emit

import (
	"go/types"
	"slices"
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/toolgen-dev/toolgen/generator/internal/ir"
)

// An adapter writes the body of Run for a function whose results are not all plain values.
type adapter struct {
	*binder
	vars map[*ir.Returned]jen.Code // those that are needed
	body []jen.Code
}

var resultNames = map[ir.Use]string{
	ir.Plain: "value", ir.Items: "stream", ir.Content: "reader", ir.Body: "response", ir.Written: "output",
	ir.Metadata: "response", ir.Stopper: "stop", ir.Failures: "failures",
}

func (b *binder) adapt(call jen.Code) []jen.Code {
	a := &adapter{binder: b, vars: map[*ir.Returned]jen.Code{}}
	if a.find(ir.Items, ir.Content, ir.Body) != nil {
		a.add(jen.List(b.local("ctx"), b.local("cancel")).Op(":=").Add(b.qual("context", "WithCancel")).Call(b.local("ctx")))
		a.add(jen.Defer().Add(b.local("cancel")).Call())
	}
	if a.find(ir.Written) != nil {
		a.add(b.local("output").Op(":=").Add(b.codec("NewOutput")).Call(b.local("ctx")))
	}
	kept := a.assign(call)
	a.release()
	if b.tool.HasError {
		a.add(jen.If(b.local("err").Op("!=").Nil()).Block(a.failure()))
	}
	a.checkStatus()
	switch b.tool.Returns {
	case ir.Nothing:
		a.add(jen.Return(b.runtime("Result").Values(), jen.Nil()))
	case ir.Ready:
		a.add(jen.Return(a.vars[kept[0]], jen.Nil()))
	case ir.List:
		a.list(kept[0])
	default:
		a.values(kept)
	}
	return a.body
}

func (a *adapter) add(statement jen.Code) { a.body = append(a.body, statement) }

func (a *adapter) failure() jen.Code { return jen.Return(a.runtime("Result").Values(), a.local("err")) }

// find returns the first result with one of the uses, or nil.
func (a *adapter) find(uses ...ir.Use) *ir.Returned {
	if i := slices.IndexFunc(a.tool.Returned, func(r *ir.Returned) bool { return slices.Contains(uses, r.Use) }); i >= 0 {
		return a.tool.Returned[i]
	}
	return nil
}

// assign calls the function, and returns the results that are part of the output.
func (a *adapter) assign(call jen.Code) (kept []*ir.Returned) {
	var targets []jen.Code
	seen, position, declares := map[string]int{}, 0, a.tool.HasError
	for _, r := range a.tool.Returned {
		needed := r.Use != ir.Metadata || r.Response.HasHTTP || len(a.markers(r)) > 0
		if r.Use.IsValue() {
			if slices.Contains(a.tool.Dropped, position) {
				needed = r.Use != ir.Plain
			} else {
				kept = append(kept, r)
			}
			position++
		}
		name := resultNames[r.Use]
		if seen[name]++; seen[name] > 1 {
			name += strconv.Itoa(seen[name])
		}
		switch {
		case !needed:
			targets = append(targets, jen.Id("_"))
		case r.Use == ir.Written:
			a.vars[r] = a.local(name)
		default:
			a.vars[r], targets, declares = a.local(name), append(targets, a.local(name)), true
		}
	}
	switch {
	case declares:
		a.add(a.withError(targets...).Op(":=").Add(call))
	case len(targets) > 0:
		a.add(jen.List(targets...).Op("=").Add(call))
	default:
		a.add(call)
	}
	if reader := a.find(ir.Content); reader != nil && !slices.Contains(kept, reader) {
		a.add(jen.Defer().Add(a.codec("Close")).Call(a.vars[reader]))
	}
	return kept
}

// values writes an output that is made of plain values and at most one reader or writer.
func (a *adapter) values(kept []*ir.Returned) {
	ctx, cancel, content := a.local("ctx"), a.local("cancel"), a.local("content")
	var values []jen.Code
	var read jen.Code
	for _, r := range kept {
		value := jen.Code(jen.Add(content).Dot("Text"))
		switch v := a.vars[r]; r.Use {
		case ir.Content:
			read = a.codec("Read").Call(ctx, cancel, v)
		case ir.Body:
			read = a.codec("ReadBody").Call(ctx, cancel, jen.Add(v).Dot("StatusCode"), jen.Add(v).Dot("Body"))
		case ir.Written:
			read = jen.Add(v).Dot("Content").Call()
		default:
			value = v
			a.body = append(a.body, errorChecks(v, r.Go, r.ErrorFields, a.runtime("Result").Values())...)
		}
		values = append(values, value)
	}
	if read != nil {
		a.add(jen.Add(content).Op(":=").Add(read))
	}
	result := jen.Code(a.local("result"))
	if a.tool.Returns == ir.Single {
		result = values[0]
	} else {
		for i, field := range a.resultFields() {
			values[i] = keyed(field.Selector, values[i])
		}
		a.add(jen.Add(result).Op(":=").Id(a.resultStruct()).Values(values...))
	}
	if read != nil {
		a.add(jen.Return(jen.Add(content).Dot("Result").Call(a.resultWriter(result))))
	} else {
		a.add(jen.Return(a.codec("Result").Call(jen.Nil(), a.resultWriter(result))))
	}
}

var streamFuncs = map[ir.StreamKind]string{
	ir.Seq: "Seq", ir.Fallible: "Fallible", ir.Pairs: "Pairs", ir.Channel: "Channel", ir.Received: "Received", ir.Scanned: "Scanned",
}

func (a *adapter) list(r *ir.Returned) {
	if a.tool.Supplied != nil {
		a.resultStruct()
	}
	s, name, from := r.Stream, streamFuncs[r.Stream.Kind], []jen.Code{a.vars[r]}
	if s.Methods != nil {
		from = nil
		for _, method := range s.Methods {
			from = append(from, jen.Add(a.vars[r]).Dot(method))
		}
	}
	if s.Kind == ir.Channel {
		if s.Methods != nil {
			from[0] = jen.Add(from[0]).Call()
		}
		if from = append(from, jen.Nil()); a.find(ir.Failures) != nil {
			from[1] = a.vars[a.find(ir.Failures)]
		}
		if s.Shared {
			name = "SharedChannel"
		}
	}
	stream := a.codec(name).Call(from...)
	if r.ErrorFields != nil {
		stream.Dot("FailingOn").Call(a.itemFailure(r))
	}
	switch stop := jen.Add(a.vars[r]).Dot(s.Stop); {
	case a.find(ir.Stopper) != nil:
		stream.Dot("StoppedBy").Call(a.vars[a.find(ir.Stopper)])
	case s.StopHasError:
		stream.Dot("StoppedBy").Call(jen.Func().Params().Add(inlineBody(jen.Id("_").Op("=").Add(stop).Call())))
	case s.Stop != "":
		stream.Dot("StoppedBy").Call(stop)
	}
	a.hint = a.base + "Item"
	a.add(jen.Return(a.codec("List").Call(a.local("ctx"), a.local("cancel"), stream, a.writer(a.tool.Output.Fields[0].Type.Elem))))
}

// converter returns the function that makes a Mapped type of what was read.
func (f *file) converter(t *ir.Type) jen.Code {
	if t.Member == ir.UploadReader {
		return f.codec("Reader").Types(f.goType(t))
	}
	return jen.Id(t.Member)
}

func isPointer(t types.Type) bool {
	_, ok := ir.Deref(t)
	return ok
}
