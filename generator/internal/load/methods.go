package load

import (
	"go/ast"
	"slices"
)

// want keeps the methods with these names on every type, reached now or later.
func (r *reacher) want(names ...string) {
	for _, name := range names {
		r.wanted[name] = true
		for _, m := range r.waiting[name] {
			r.mark(shallow, m.unit.lookup(member(m.receiver, name))...)
		}
		delete(r.waiting, name)
	}
}

// methodsOf marks the wanted methods of a type, and sets the others waiting.
func (r *reacher) methodsOf(typ *decl) {
	u := typ.file.unit
	for _, receiver := range u.spellings(typ.typeSpec().Name.Name) {
		for _, name := range u.methods[receiver] {
			if r.wanted[name] {
				r.mark(shallow, u.lookup(member(receiver, name))...)
			} else {
				r.waiting[name] = append(r.waiting[name], methodRef{u, receiver})
			}
		}
	}
}

// variantsOf marks the types of a union's package that have all its methods' names.
func (r *reacher) variantsOf(union *decl) {
	names := methodSet(union.file, union.typeSpec().Type)
	r.want(names...)
	owners := r.ownersIn(union.file.unit)
	if len(names) == 0 {
		r.mark(deep, union.file.unit.typeDecls...)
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

// ownersIn returns the types of u by the names of their methods.
func (r *reacher) ownersIn(u *unit) map[string][]*decl {
	if r.owners[u] == nil {
		u.parse(u.sources)
		r.owners[u] = map[string][]*decl{}
		for _, d := range u.typeDecls {
			for _, name := range methodSet(d.file, d.typeSpec().Name) {
				r.owners[u][name] = append(r.owners[u][name], d)
			}
		}
	}
	return r.owners[u]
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
	typ = baseType(typ)
	if name, ok := typ.(*ast.Ident); ok && name.Name == "error" {
		c.names = append(c.names, "Error")
	}
	_, isInterface := typ.(*ast.InterfaceType)
	for _, field := range membersOf(typ) {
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
	for _, receiver := range d.file.unit.spellings(spec.Name.Name) {
		c.names = append(c.names, d.file.unit.methods[receiver]...)
	}
	c.collect(d.file, spec.Type)
}
