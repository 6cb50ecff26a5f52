package load

import (
	"go/ast"
	"go/token"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/toolgen-dev/toolgen/generator/internal/source"
	"github.com/toolgen-dev/toolgen/generator/internal/syntax"
)

// A depth is how much of a declaration is needed.
type depth int

const (
	unreached depth = iota
	shallow         // its identity and methods: a struct keeps only its fields' names
	deep            // also its values, which become JSON: exported fields and constants
)

// encodingMethods are the methods that decide how a type is encoded.
var encodingMethods = []string{
	"MarshalJSON", "UnmarshalJSON", "MarshalText", "UnmarshalText", "AppendText",
	"IsZero", "Error", "String", "ProtoReflect", "Cmp",
	"OpenAPISchemaType", "OpenAPISchemaFormat", "OpenAPIV3OneOfTypes",
}

// A dependencyWalk marks the declarations that directives lead to.
type dependencyWalk struct {
	queue   []*decl
	wanted  map[string]bool        // names of the methods to keep on every reached type
	waiting map[string][]methodRef // methods of reached types, by a name not wanted yet
	rooted  map[*pkgIndex]bool
	results map[*decl]bool // the types that have been looked at as a result's
	named   []*pkgIndex    // packages that directives name, which nothing may import
	owners  map[*pkgIndex]map[string][]*decl
}

func newDependencyWalk() *dependencyWalk {
	r := &dependencyWalk{
		wanted:  map[string]bool{},
		waiting: map[string][]methodRef{},
		rooted:  map[*pkgIndex]bool{},
		results: map[*decl]bool{},
		owners:  map[*pkgIndex]map[string][]*decl{},
	}
	r.want(encodingMethods...)
	return r
}

// roots marks what has a directive in files, and what the directives name.
func (r *dependencyWalk) roots(x *pkgIndex, files []*source.File) {
	if r.rooted[x] {
		return
	}
	r.rooted[x] = true
	for _, f := range files {
		if !f.HasDirectives() {
			continue
		}
		for _, d := range x.program.scopes[f].decls {
			r.root(d)
		}
		for _, directive := range f.Directives {
			r.namedBy(x.program.scopes[f], directive)
		}
	}
}

func (r *dependencyWalk) root(d *decl) {
	r.mark(depthFor(d.directives()), d)
	spec := d.typeSpec()
	if spec == nil {
		return
	}
	for node := range ast.Preorder(spec.Type) {
		if field, ok := node.(*ast.Field); ok && fieldDirectives(field) != nil {
			r.mark(deep, d)
			if _, ok := ast.Unparen(spec.Type).(*ast.InterfaceType); ok {
				r.want(methodSet(d.file, spec.Type)...) // to tell which provider implements it
			}
			return
		}
	}
}

// namedBy marks the hooks, adapters and types that a directive may name. A hook's
// parameters are its tool's, so they need not be followed again.
func (r *dependencyWalk) namedBy(f *fileScope, directive *ast.Comment) {
	depth := shallow
	switch kindOf(directive) {
	case "example", "schema": // JSON
		return
	case "map":
		depth = deep
	case "use":
		r.usedBy(f, directive)
	case "param":
		f.index.program.address(directive)
	}
	for _, word := range namesIn(directive) {
		r.want(word)
		if x, name := f.locate(word); x != nil {
			r.mark(depth, x.lookup(name)...)
			if x != f.index {
				r.named = append(r.named, x)
			}
		}
	}
}

func (r *dependencyWalk) mark(depth depth, decls ...*decl) {
	for _, d := range decls {
		if d.depth < depth {
			d.depth = depth
			r.queue = append(r.queue, d)
		}
	}
}

// finish follows what is marked until nothing new is. A declaration is visited at
// most once for each depth.
func (r *dependencyWalk) finish() {
	for i := 0; i < len(r.queue); i++ {
		switch d := r.queue[i]; {
		case d.fn != nil:
			r.fields(d, d.fn.Recv, shallow)
			r.signature(d, d.fn.Type, d.directives(), d.depth)
		case d.group.Tok == token.TYPE:
			r.typeDecl(d)
		default:
			r.values(d)
		}
	}
}

func (r *dependencyWalk) signature(d *decl, fn *ast.FuncType, directives []*ast.Comment, depth depth) {
	r.typeParams(d, fn.TypeParams)
	options := paramOptions(fn, directives)
	visible := func(name *ast.Ident) bool { return !injects(options[name.Name]) }
	for _, param := range syntax.Fields(fn.Params) {
		if len(param.Names) == 0 || slices.ContainsFunc(param.Names, visible) {
			r.expr(d, param.Type, depth)
		} else {
			r.expr(d, param.Type, shallow)
		}
	}
	r.fields(d, fn.Results, depth)
	if depth == deep {
		for _, result := range syntax.Fields(fn.Results) {
			r.streamed(d, result.Type)
		}
	}
}

// typeParams also keeps the methods that the constraints ask of type arguments.
func (r *dependencyWalk) typeParams(d *decl, params *ast.FieldList) {
	for _, param := range syntax.Fields(params) {
		r.expr(d, param.Type, shallow)
		r.want(methodSet(d.file, param.Type)...)
	}
}

func (r *dependencyWalk) typeDecl(d *decl) {
	spec := d.typeSpec()
	r.typeParams(d, spec.TypeParams)
	r.expr(d, d.prunedType(), d.depth)
	r.methodsOf(d)
	if d.depth < deep {
		return
	}
	if whole, ok := spec.Type.(*ast.StructType); ok && d.file.HasDirectives() {
		for _, field := range whole.Fields.List {
			for _, directive := range fieldDirectives(field) {
				if strings.Contains(directive.Text, "inject=") {
					r.namedBy(d.file, directive)
				}
			}
		}
	}
	if syntax.BaseName(spec.Type) != nil { // only then can the underlying type be a basic one
		r.constantsOf(d)
	}
	if whole, ok := spec.Type.(*ast.StructType); ok && hasKind(d.directives(), "schema") {
		r.fields(d, whole.Fields, deep) // its methods may write any of them, secrets included
	}
	r.messageParts(d)
	if hasKind(d.directives(), "union") {
		r.variantsOf(d)
	}
}

func (r *dependencyWalk) values(d *decl) {
	spec := d.specs[0].(*ast.ValueSpec)
	if spec.Type != nil {
		r.expr(d, spec.Type, shallow)
	}
	for _, value := range spec.Values {
		r.expr(d, value, shallow)
	}
}

// constantsOf marks the constants that name the type, or name another that does.
func (r *dependencyWalk) constantsOf(typ *decl) {
	if typ.constants != nil {
		return
	}
	x, seen := typ.file.index, map[*decl]bool{}
	names := x.spellings(typ.typeSpec().Name.Name)
	for i := 0; i < len(names); i++ {
		x.findMentions(names[i])
		for _, d := range x.mentions[names[i]] {
			if seen[d] {
				continue
			}
			seen[d] = true
			typ.constants = append(typ.constants, d)
			for _, name := range d.names() {
				names = append(names, name.Name)
			}
		}
	}
	r.mark(shallow, typ.constants...)
}

func (r *dependencyWalk) fields(d *decl, list *ast.FieldList, depth depth) {
	for _, field := range syntax.Fields(list) {
		r.expr(d, field.Type, depth)
	}
}

// expr marks the declarations that an expression within d names.
func (r *dependencyWalk) expr(d *decl, expr ast.Expr, depth depth) {
	ast.Inspect(expr, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.Ident:
			r.use(d, n, depth)
		case *ast.SelectorExpr:
			r.use(d, n, depth)
			_, qualified := n.X.(*ast.Ident)
			if !qualified {
				r.expr(d, n.X, shallow)
			}
		case *ast.StructType:
			for _, field := range syntax.Fields(n.Fields) {
				r.expr(d, field.Type, min(depth, d.fieldDepth(field)))
			}
		case *ast.InterfaceType:
			r.elements(d, n)
		case *ast.FuncType:
			r.signature(d, n, nil, shallow)
		case *ast.ChanType:
			r.expr(d, n.Value, shallow)
		case *ast.BlockStmt:
		default:
			return true
		}
		return false
	})
}

func (r *dependencyWalk) use(d *decl, name ast.Expr, depth depth) {
	decls := d.file.resolve(name)
	d.uses = append(d.uses, decls...)
	r.mark(depth, decls...)
}

// elements follows an interface. None of its methods is pruned, since that would
// change what implements it.
func (r *dependencyWalk) elements(d *decl, iface *ast.InterfaceType) {
	for _, element := range syntax.Fields(iface.Methods) {
		if fn, ok := element.Type.(*ast.FuncType); ok {
			directives := fieldDirectives(element)
			r.signature(d, fn, directives, max(shallow, depthFor(directives)))
		} else {
			r.expr(d, element.Type, shallow)
		}
	}
}

func (d *decl) fieldDepth(field *ast.Field) depth {
	if isEncoded(field) || d.isAddressed(field) {
		return deep
	}
	return shallow
}

// isEncoded reports whether encoding/json would look at field.
func isEncoded(field *ast.Field) bool {
	if field.Tag != nil {
		tag, _ := strconv.Unquote(field.Tag.Value) // the parser has reported a bad one
		if reflect.StructTag(tag).Get("json") == "-" {
			return false
		}
	}
	return len(field.Names) == 0 || slices.ContainsFunc(field.Names, (*ast.Ident).IsExported)
}
