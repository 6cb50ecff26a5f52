package load

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/toolgen-dev/toolgen/generator/internal/spell"
	"github.com/toolgen-dev/toolgen/generator/internal/syntax"
)

// usedBy marks the target of a //toolgen:use line. Its mistakes are reported by Target.
func (r *dependencyWalk) usedBy(f *fileScope, directive *ast.Comment) {
	words := strings.Fields(argumentsOf(directive))
	if len(words) == 0 {
		return
	}
	x, target, err := f.target(strings.Trim(words[0], "\"`"))
	if err != nil {
		return
	}
	r.named = append(r.named, x)
	for _, d := range x.lookup(target.Name) {
		if d.fn != nil {
			r.mark(deep, d)
			continue
		}
		r.mark(shallow, d)
		one := methodMarker{r, func(name string) bool { return name == target.Method }, map[*decl]bool{}}
		if !one.named(d) { // the line names the whole type, or else a method that may be misspelled
			methodMarker{r, token.IsExported, map[*decl]bool{}}.named(d)
		}
	}
}

// A methodMarker marks the methods of a type that become tools, promoted ones included.
// Its methods report whether they found any.
type methodMarker struct {
	*dependencyWalk
	chosen func(name string) bool
	seen   map[*decl]bool
}

func (m methodMarker) named(d *decl) (found bool) {
	spec := d.typeSpec()
	if spec == nil || m.seen[d] {
		return false
	}
	m.seen[d] = true
	for _, method := range d.methods() {
		if m.chosen(method.name) {
			m.mark(deep, method.decls()...)
			found = true
		}
	}
	return m.within(d, spec.Type) || found
}

// within looks at a type that d declares or embeds.
func (m methodMarker) within(d *decl, typ ast.Expr) (found bool) {
	base := syntax.BaseType(typ)
	_, isInterface := base.(*ast.InterfaceType)
	for _, member := range syntax.Members(base) {
		switch fn, _ := member.Type.(*ast.FuncType); {
		case len(member.Names) == 0:
			found = m.within(d, member.Type) || found
		case isInterface && m.chosen(member.Names[0].Name):
			m.signature(d, fn, nil, deep)
			found = true
		}
	}
	for _, argument := range syntax.TypeArguments(typ) {
		m.expr(d, argument, deep)
	}
	for _, inner := range d.file.resolve(base) {
		found = m.named(inner) || found
	}
	return found
}

// target splits the target of a //toolgen:use line in f, and finds its package.
func (f *fileScope) target(text string) (*pkgIndex, syntax.Target, error) {
	target, err := syntax.ParseTarget(text, func(name string) bool { return f.index.lookup(name) != nil })
	if err != nil {
		return nil, target, err
	}
	if target.Qualifier == "" {
		x, _ := f.locate(target.Name)
		return x, target, nil
	}
	x, err := f.packageCalled(target.Qualifier)
	return x, target, err
}

// packageCalled takes a qualifier for an import of f, or else of the package's other files, or else for an import path.
func (f *fileScope) packageCalled(qualifier string) (*pkgIndex, error) {
	if token.IsIdentifier(qualifier) {
		for _, files := range [][]*fileScope{{f}, f.index.files} {
			switch found := importsCalled(qualifier, files); {
			case len(found) == 1:
				return found[0], nil
			case len(found) > 1:
				return nil, fmt.Errorf("%s may be %s or %s; write the import path", qualifier, found[0].path, found[1].path)
			}
		}
		if qualifier == f.index.name {
			return f.index, nil
		}
	}
	p := f.index.program
	if !p.isSettled(qualifier) {
		p.asked[qualifier] = true
		_, err := p.list([]string{qualifier})
		p.err = cmp.Or(p.err, err)
	}
	x := p.index(qualifier)
	if x.missing != nil && token.IsIdentifier(qualifier) {
		return nil, fmt.Errorf("the package neither declares nor imports %s; import it, as _ if nothing else needs it, or write its import path", qualifier)
	}
	return x, nil
}

// importsCalled returns the packages that files import as name or, if there is none, those of that name that they import as _.
func importsCalled(name string, files []*fileScope) []*pkgIndex {
	var named, blank []*pkgIndex
	for _, f := range files {
		if spec := f.importNamed(name); spec != nil && !slices.Contains(named, f.open(spec)) {
			named = append(named, f.open(spec))
		}
		for _, spec := range f.Syntax.Imports {
			if spec.Name != nil && spec.Name.Name == "_" && f.open(spec).name == name && !slices.Contains(blank, f.open(spec)) {
				blank = append(blank, f.open(spec))
			}
		}
	}
	if named == nil {
		return blank
	}
	return named
}

// Target resolves the target of the //toolgen:use line at a position.
func (r *resolver) Target(at token.Pos, text string) (types.Object, string, error) {
	x, target, err := r.scopeAt(at).target(text)
	if err != nil {
		return nil, "", err
	}
	pkg, err := x.check()
	if err != nil {
		return nil, "", err
	}
	if obj := pkg.Scope().Lookup(target.Name); obj != nil {
		return obj, target.Method, nil
	}
	x.open()
	names := slices.Concat(slices.Collect(maps.Keys(x.decls)), slices.Collect(maps.Keys(x.declaring)))
	names = slices.DeleteFunc(names, func(name string) bool {
		return name == target.Name || !token.IsIdentifier(name) || x != r.index && !token.IsExported(name)
	})
	slices.Sort(names)
	return nil, "", fmt.Errorf("package %s has no function or type %s%s", x.name, target.Name, spell.Suggest(target.Name, names))
}
