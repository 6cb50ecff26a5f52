package emit

import (
	"cmp"
	"fmt"
	"go/token"
	"go/types"
	"reflect"
	"strings"
	"time"

	"github.com/dave/jennifer/jen"

	"github.com/toolgen-dev/toolgen/generator/internal/ir"
	"github.com/toolgen-dev/toolgen/generator/internal/schema"
	"github.com/toolgen-dev/toolgen/generator/internal/spell"
	"github.com/toolgen-dev/toolgen/runtime"
)

// tool declares the function that makes a tool. It returns a call of it, from a function whose receiver is from.
func (f *file) tool(tool *ir.Tool, from *ir.Receiver) (call jen.Code) {
	name, recv := tool.Constructor, tool.Receiver
	var head *jen.Statement
	switch {
	case recv == nil:
		head, call = jen.Func().Id(name).Params(), jen.Id(name).Call()
	case recv.List != "":
		if recv.Used == nil {
			name = f.global(spell.LowerFirst(owner(tool)) + spell.UpperFirst(name))
		}
		head, call = jen.Func().Id(name).Params(f.receiverParam(recv)), jen.Id(name).Call(f.receiverVar(from))
	default:
		head, call = jen.Func().Params(f.receiverParam(recv)).Id(name).Params(), f.receiverVar(from).Dot(name).Call()
	}
	function := f.qualifiedName(tool)
	if token.IsExported(tool.GoName) { // go doc links no other, and would show the brackets
		function = "[" + function + "]"
	}
	f.declare(fmt.Sprintf("%s returns %s as the %s %s.", name, function, tool.Noun(), tool.Name),
		head.Op("*").Add(f.runtime("Tool")).Block(
			jen.Return(f.runtime("Bind").Call(f.definition(tool), newBinder(f, tool).binding())),
		))
	return call
}

// qualifiedName spells a tool's function as a doc link does.
func (f *file) qualifiedName(tool *ir.Tool) string {
	switch {
	case tool.Used == nil:
		return tool.FullName()
	case tool.Receiver == nil:
		return strings.TrimPrefix(f.qualifier(tool.Used.Pkg())+"."+tool.GoName, ".")
	}
	owner, _, _ := strings.Cut(types.TypeString(tool.Receiver.Used, f.qualifier), "[")
	return owner + "." + tool.GoName
}

// origin names a tool with no receiver. Several //toolgen:use lines may shape one function, each in its own way.
func (b *binder) origin() string {
	if b.tool.Used != nil {
		return b.pkg.Path + "." + b.tool.Constructor
	}
	return b.pkg.Path + "." + b.tool.GoName
}

func (f *file) definition(tool *ir.Tool) jen.Code {
	fields := []jen.Code{keyed("Name", jen.Lit(tool.Name))}
	if tool.Title != "" {
		fields = append(fields, keyed("Title", prose(tool.Title)))
	}
	fields = append(fields, keyed("Description", prose(tool.Description)), keyed("InputSchema", f.toolSchema(f.schemas.input[tool], tool.GoName+"InputSchema")))
	if tool.Output != nil {
		fields = append(fields, keyed("OutputSchema", f.toolSchema(f.schemas.output[tool], cmp.Or(tool.Output.Core().Name, tool.GoName)+"OutputSchema")))
	}
	if len(tool.Examples) > 0 {
		var examples []jen.Code
		for _, example := range tool.Examples {
			examples = append(examples, f.qual("encoding/json", "RawMessage").Call(verbatim(string(example))))
		}
		fields = append(fields, keyed("Examples", jen.Index().Add(f.qual("encoding/json", "RawMessage"), tall(examples...))))
	}
	fields = append(fields, f.kind(tool)...)
	if tool.TakesContext() {
		fields = append(fields, keyed("TakesContext", jen.True()))
	}
	if policies := f.policies(tool.Config); len(policies) > 0 {
		fields = append(fields, keyed("Config", f.runtime("Config").Values(policies...)))
	}
	return f.runtime("Tool").Add(tall(fields...))
}

// policies spells the fields that are set.
func (f *file) policies(c runtime.Config) (fields []jen.Code) {
	for field, value := range reflect.ValueOf(c).Fields() {
		if value.IsZero() {
			continue
		}
		var code jen.Code
		switch set := reflect.Indirect(value).Interface().(type) {
		case time.Duration:
			code = f.duration(set)
		case runtime.RetryOn:
			code = f.runtime("Retry" + spell.UpperFirst(string(set)))
		case []string:
			code = jen.Index().String().ValuesFunc(func(g *jen.Group) {
				for _, item := range set {
					g.Lit(item)
				}
			})
		case bool, int, string:
			code = jen.Lit(set)
		default: // a type of the runtime's own, on which Lit would panic
			code = f.runtime(reflect.TypeOf(set).Name()).Call(jen.Id(fmt.Sprintf("%#v", set)))
		}
		if value.Kind() == reflect.Pointer {
			code = jen.New(code)
		}
		fields = append(fields, keyed(field.Name, code))
	}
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
