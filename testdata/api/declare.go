package main

import (
	"fmt"
	"go/constant"
	"go/format"
	"go/types"
	"maps"
	"path"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// A printer writes one package's declarations.
type printer struct {
	strings.Builder
	pkg     *types.Package
	imports map[string]string // paths, by name
	sealing map[string]bool   // the unexported methods of interfaces
}

// declare returns a Go file that declares the objects, without bodies and without what a user cannot observe.
func declare(pkg *types.Package, objects []types.Object) ([]byte, error) {
	p := &printer{pkg: pkg, imports: map[string]string{}, sealing: map[string]bool{}}
	for _, obj := range objects {
		if t, ok := obj.Type().Underlying().(*types.Interface); ok {
			for method := range t.Methods() {
				p.sealing[method.Name()] = !method.Exported()
			}
		}
	}
	for _, obj := range slices.SortedFunc(slices.Values(objects), byName) {
		p.object(obj)
	}
	head := "package " + pkg.Name() + "\n"
	for _, name := range slices.Sorted(maps.Keys(p.imports)) {
		imported := p.imports[name]
		if name == path.Base(imported) {
			name = ""
		}
		head += fmt.Sprintf("import %s %q\n", name, imported)
	}
	return format.Source([]byte(head + p.String()))
}

func byName[T types.Object](a, b T) int { return strings.Compare(a.Name(), b.Name()) }

func (p *printer) line(format string, args ...any) { fmt.Fprintf(p, format+"\n", args...) }

func (p *printer) spell(t types.Type) string { return types.TypeString(t, p.qualify) }

func (p *printer) qualify(pkg *types.Package) string {
	if pkg == p.pkg {
		return ""
	}
	name := pkg.Name()
	for p.imports[name] != "" && p.imports[name] != pkg.Path() || p.pkg.Scope().Lookup(name) != nil {
		name += "_"
	}
	p.imports[name] = pkg.Path()
	return name
}

func (p *printer) object(obj types.Object) {
	switch obj := obj.(type) {
	case *types.Const:
		p.line("const %s %s", obj.Name(), p.value(obj))
	case *types.Var:
		p.line("var %s %s", obj.Name(), p.spell(obj.Type()))
	case *types.Func:
		p.line("func %s", p.signature(obj))
	case *types.TypeName:
		p.typeName(obj.Type().(typeName))
	}
}

// value returns what follows a constant's name.
func (p *printer) value(c *types.Const) string {
	literal := c.Val().ExactString()
	basic, _ := c.Type().(*types.Basic)
	switch {
	case c.Val().Kind() == constant.Float:
		literal = fmt.Sprintf("%s.0 / %s", constant.Num(c.Val()).ExactString(), constant.Denom(c.Val()).ExactString())
	case basic == types.Typ[types.UntypedRune]:
		r, _ := constant.Int64Val(c.Val())
		literal = strconv.QuoteRune(rune(r))
	}
	if basic != nil && basic.Info()&types.IsUntyped != 0 {
		return "= " + literal
	}
	return p.spell(c.Type()) + " = " + literal
}

// signature returns what follows "func". Of an unexported method, only the name matters.
func (p *printer) signature(fn *types.Func) string {
	if !fn.Exported() {
		return fn.Name() + "()"
	}
	return fn.Name() + strings.TrimPrefix(p.spell(fn.Type()), "func")
}

func (p *printer) typeName(t typeName) {
	var params []string
	for param := range t.TypeParams().TypeParams() {
		params = append(params, param.Obj().Name()+" "+p.spell(param.Constraint()))
	}
	head := "type " + t.Obj().Name()
	if params != nil {
		head += "[" + strings.Join(params, ", ") + ",]" // without the comma, [P *T] would be an array's length
	}
	if alias, ok := t.(*types.Alias); ok {
		p.line("%s = %s", head, p.spell(alias.Rhs()))
		return
	}
	switch underlying := t.Underlying().(type) {
	case *types.Struct:
		p.line("%s struct {\n%s}", head, p.fields(underlying))
	case *types.Interface:
		p.line("%s interface {\n%s}", head, p.elements(underlying))
	default:
		p.line("%s %s", head, p.spell(underlying))
	}
	for _, method := range slices.SortedFunc(t.(*types.Named).Methods(), byName) {
		if method.Exported() || p.sealing[method.Name()] {
			p.line("func (%s) %s", p.spell(method.Signature().Recv().Type()), p.signature(method))
		}
	}
}

func (p *printer) fields(t *types.Struct) (lines string) {
	var shown []*types.Var
	for i := range t.NumFields() {
		field := t.Field(i)
		if !isVisible(field) {
			continue
		}
		shown = append(shown, field)
		if !field.Embedded() {
			lines += field.Name() + " "
		}
		lines += p.spell(field.Type()) + keyTags(t.Tag(i)) + "\n"
	}
	if !types.Comparable(t) && types.Comparable(types.NewStruct(shown, nil)) {
		lines += "_ func() // not comparable\n"
	}
	return lines
}

// keyTags returns the part of a field's tag that names its key in JSON or YAML.
func keyTags(tag string) string {
	var kept []string
	for _, format := range []string{"json", "yaml"} {
		if key, _, _ := strings.Cut(reflect.StructTag(tag).Get(format), ","); key != "" {
			kept = append(kept, fmt.Sprintf("%s:%q", format, key))
		}
	}
	if kept == nil {
		return ""
	}
	return " `" + strings.Join(kept, " ") + "`"
}

func (p *printer) elements(t *types.Interface) (lines string) {
	for embedded := range t.EmbeddedTypes() {
		lines += p.spell(embedded) + "\n"
	}
	for _, method := range slices.SortedFunc(t.ExplicitMethods(), byName) {
		lines += p.signature(method) + "\n"
	}
	return lines
}
