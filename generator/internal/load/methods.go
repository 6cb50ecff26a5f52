package load

import (
	"go/ast"
	"slices"

	"github.com/toolgen-dev/toolgen/generator/internal/syntax"
)

// A methodRef names a method whose file may not have been parsed yet.
type methodRef struct {
	index          *pkgIndex
	receiver, name string
}

func (m methodRef) decls() []*decl { return m.index.lookup(syntax.MemberName(m.receiver, m.name)) }

// methods returns those declared on the type d, under its name or an alias.
func (d *decl) methods() (all []methodRef) {
	x := d.file.index
	for _, receiver := range x.spellings(d.typeSpec().Name.Name) {
		for _, name := range x.methods[receiver] {
			all = append(all, methodRef{x, receiver, name})
		}
	}
	return all
}

// want keeps the methods with these names on every type, reached now or later.
func (r *dependencyWalk) want(names ...string) {
	for _, name := range names {
		r.wanted[name] = true
		for _, m := range r.waiting[name] {
			r.mark(shallow, m.decls()...)
		}
		delete(r.waiting, name)
	}
}

// methodsOf marks the wanted methods of a type, and sets the others waiting.
func (r *dependencyWalk) methodsOf(typ *decl) {
	for _, m := range typ.methods() {
		if r.wanted[m.name] {
			r.mark(shallow, m.decls()...)
		} else {
			r.waiting[m.name] = append(r.waiting[m.name], m)
		}
	}
}

// variantsOf marks the types of a union's package that have all its methods' names.
func (r *dependencyWalk) variantsOf(union *decl) {
	names := methodSet(union.file, union.typeSpec().Type)
	r.want(names...)
	owners := r.ownersIn(union.file.index)
	if len(names) == 0 {
		r.mark(deep, union.file.index.typeDecls...)
		return
	}
	rarest := slices.MinFunc(names, func(a, b string) int { return len(owners[a]) - len(owners[b]) })
	for _, d := range owners[rarest] {
		has := methodSet(d.file, d.typeSpec().Name)
		if !slices.ContainsFunc(names, func(name string) bool { return !slices.Contains(has, name) }) {
			r.mark(deep, d)
		}
	}
}

// ownersIn returns the types of x by the names of their methods.
func (r *dependencyWalk) ownersIn(x *pkgIndex) map[string][]*decl {
	if r.owners[x] == nil {
		x.parse(x.sources)
		r.owners[x] = map[string][]*decl{}
		for _, d := range x.typeDecls {
			for _, name := range methodSet(d.file, d.typeSpec().Name) {
				r.owners[x][name] = append(r.owners[x][name], d)
			}
		}
	}
	return r.owners[x]
}

// methodSet returns the names of the methods that a type in f may have, promoted
// ones included.
func methodSet(f *fileScope, typ ast.Expr) []string {
	c := methodCollector{seen: map[*decl]bool{}}
	c.collect(f, typ)
	return c.names
}

type methodCollector struct {
	names []string
	seen  map[*decl]bool
}

func (c *methodCollector) collect(f *fileScope, typ ast.Expr) {
	typ = syntax.BaseType(typ)
	if name, ok := typ.(*ast.Ident); ok && name.Name == "error" {
		c.names = append(c.names, "Error")
	}
	_, isInterface := typ.(*ast.InterfaceType)
	for _, field := range syntax.Members(typ) {
		if len(field.Names) == 0 {
			c.collect(f, field.Type)
		} else if isInterface {
			c.names = append(c.names, field.Names[0].Name)
		}
	}
	for _, d := range f.resolve(typ) {
		c.collectNamed(d)
	}
}

func (c *methodCollector) collectNamed(d *decl) {
	spec := d.typeSpec()
	if spec == nil || c.seen[d] {
		return
	}
	c.seen[d] = true
	for _, m := range d.methods() {
		c.names = append(c.names, m.name)
	}
	c.collect(d.file, spec.Type)
}
