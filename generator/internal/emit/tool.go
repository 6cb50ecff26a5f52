package emit

import (
	"fmt"
	"go/token"
	"time"

	"github.com/dave/jennifer/jen"

	"github.com/toolgen-dev/toolgen/generator/internal/ir"
	"github.com/toolgen-dev/toolgen/generator/internal/schema"
	"github.com/toolgen-dev/toolgen/runtime"
)

// tool declares the function that makes a tool. It returns a call of it, from a function whose receiver is from.
func (f *file) tool(tool *ir.Tool, from *ir.Receiver) (call jen.Code) {
	name, recv := tool.Constructor, tool.Receiver
	var head *jen.Statement
	switch {
	case recv == nil:
		head, call = jen.Func().Id(name).Params(), jen.Id(name).Call()
	case recv.Interface:
		name = f.global(lowerFirst(owner(tool)) + upperFirst(name))
		head, call = jen.Func().Id(name).Params(f.receiverParam(recv)), jen.Id(name).Call(f.receiverVar(from))
	default:
		head, call = jen.Func().Params(f.receiverParam(recv)).Id(name).Params(), f.receiverVar(from).Dot(name).Call()
	}
	function := tool.FullName()
	if token.IsExported(tool.GoName) { // go doc links no other, and would show the brackets
		function = "[" + function + "]"
	}
	f.declare(fmt.Sprintf("%s returns %s as the tool %s.", name, function, tool.Name),
		head.Op("*").Add(f.runtime("Tool")).Block(
			jen.Return(f.runtime("Bind").Call(f.definition(tool), newBinder(f, tool).binding())),
		))
	return call
}

func (f *file) definition(tool *ir.Tool) jen.Code {
	fields := []jen.Code{keyed("Name", jen.Lit(tool.Name))}
	if tool.Title != "" {
		fields = append(fields, keyed("Title", prose(tool.Title)))
	}
	fields = append(fields, keyed("Description", prose(tool.Description)), keyed("InputSchema", f.schema(schema.Input(tool.Input.Object), 2)))
	if tool.Output != nil {
		fields = append(fields, keyed("OutputSchema", f.schema(schema.Output(tool), 2)))
	}
	if len(tool.Examples) > 0 {
		var examples []jen.Code
		for _, example := range tool.Examples {
			examples = append(examples, f.qual("encoding/json", "RawMessage").Call(verbatim(string(example))))
		}
		fields = append(fields, keyed("Examples", jen.Index().Add(f.qual("encoding/json", "RawMessage"), tall(examples...))))
	}
	if tool.TakesContext() {
		fields = append(fields, keyed("TakesContext", jen.True()))
	}
	if policies := f.policies(tool.Config); len(policies) > 0 {
		fields = append(fields, keyed("Config", f.runtime("Config").Add(tall(policies...))))
	}
	return f.runtime("Tool").Add(tall(fields...))
}

// policies spells the fields that are set, of those that a directive can set.
func (f *file) policies(c runtime.Config) (fields []jen.Code) {
	duration := func(name string, d *time.Duration) {
		if d != nil {
			fields = append(fields, keyed(name, jen.New(f.duration(*d))))
		}
	}
	flag := func(name string, on *bool) {
		if on != nil {
			fields = append(fields, keyed(name, jen.New(jen.Lit(*on))))
		}
	}
	value := func(name string, set bool, code jen.Code) {
		if set {
			fields = append(fields, keyed(name, code))
		}
	}
	duration("Timeout", c.Timeout)
	if c.Retries != nil {
		value("Retries", true, jen.New(jen.Lit(*c.Retries)))
	}
	duration("RetryInterval", c.RetryInterval)
	value("RetryOn", c.RetryOn == runtime.RetryAny, f.runtime("RetryAny"))
	value("RetryOn", c.RetryOn == runtime.RetryTransient, f.runtime("RetryTransient"))
	flag("Cache", c.Cache)
	duration("CacheTTL", c.CacheTTL)
	value("CacheDir", c.CacheDir != "", jen.Lit(c.CacheDir))
	flag("CacheShared", c.CacheShared)
	flag("Approval", c.Approval)
	flag("External", c.External)
	flag("Sequential", c.Sequential)
	flag("ShowResult", c.ShowResult)
	flag("Stop", c.Stop)
	flag("Strict", c.Strict)
	value("ReadOnly", c.ReadOnly, jen.True())
	value("Idempotent", c.Idempotent, jen.True())
	value("Destructive", c.Destructive, jen.True())
	return fields
}

// namedType declares the functions of a type marked //toolgen:type.
func (f *file) namedType(t *ir.NamedType) {
	f.hint = t.Name
	f.declare(fmt.Sprintf("%sSchema returns the JSON Schema of [%[1]s].", t.Name),
		jen.Func().Id(t.Name+"Schema").Params().Add(f.qual("encoding/json", "RawMessage")).Block(
			jen.Return(f.schema(schema.Input(t.Type), 1)),
		))
	f.declare(fmt.Sprintf("%sFromJSON decodes and validates a value as a tool's argument would be.", t.Name),
		jen.Func().Id(t.Name+"FromJSON").Params(f.local("data").Index().Byte()).Params(jen.Id(t.Name), jen.Error()).Block(
			jen.Return(f.codec("Decode").Call(f.local("data"), jen.False(), f.reader(t.Type))),
		))
}
