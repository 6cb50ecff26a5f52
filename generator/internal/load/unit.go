package load

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/packages"

	"github.com/toolgen-dev/toolgen/generator/internal/diag"
)

// A unit is a package in one world: an index of its declarations, which grows as
// files are parsed on demand.
type unit struct {
	world      *world
	path, name string
	missing    error // why the package has no files

	unread     []string // files that are yet to be skimmed
	declaring  backlog
	mentioning backlog
	sources    []source     // all skimmed files
	files      []*fileScope // those parsed

	decls     map[string][]*decl  // by name; methods by "Type.Name"
	methods   map[string][]string // method names by receiver, unparsed ones included
	aliases   map[string][]string // alias names by the local type that they stand for
	mentions  map[string][]*decl  // constants by the names in their types and values
	typeDecls []*decl
	imported  map[string]*unit // by the name that any file gives them; filled on first use

	references []reference
	checking   bool
	types      *types.Package
	problems   []problem // sorted by position
}

// A decl is what is kept or pruned as a whole: a function, a method, a type, a
// line of variables, or a line of constants with the lines that repeat it.
type decl struct {
	file  *fileScope
	fn    *ast.FuncDecl
	group *ast.GenDecl // nil for a function or method
	specs []ast.Spec

	depth     depth
	oversized bool // it has been reported, and go/types sees only its name
	uses      []*decl
	causes    []diag.Diagnostic // nil until asked for
	constants []*decl           // of a type: the constants that may have it
}

func (d *decl) typeSpec() *ast.TypeSpec {
	if d.group == nil || d.group.Tok != token.TYPE {
		return nil
	}
	return d.specs[0].(*ast.TypeSpec)
}

func (d *decl) names() []*ast.Ident {
	if d.fn != nil {
		return []*ast.Ident{d.fn.Name}
	}
	if spec := d.typeSpec(); spec != nil {
		return []*ast.Ident{spec.Name}
	}
	var names []*ast.Ident
	for _, spec := range d.specs {
		names = append(names, spec.(*ast.ValueSpec).Names...)
	}
	return names
}

// directives returns those written on a function, a method or a type.
func (d *decl) directives() []*ast.Comment {
	if d.fn != nil {
		return directivesIn(d.fn.Doc)
	}
	if spec := d.typeSpec(); spec != nil {
		return directivesIn(d.group.Doc, spec.Doc, spec.Comment)
	}
	return nil
}

// adopt makes u the package that has already been parsed as pkg.
func (u *unit) adopt(pkg *Package) {
	u.name = pkg.Name
	u.open()
	for _, f := range u.world.config.compiled(pkg.Files) {
		u.add(f)
	}
}

// salvage reads a package that the go command finds fault with, since the fault
// may lie only in our old output.
func (u *unit) salvage(listed *packages.Package) {
	pkg := &Package{Name: u.name, Dir: listed.Dir}
	err := u.world.readPackage(pkg)
	if u.adopt(pkg); err != nil || len(u.files) == 0 {
		u.missing = fmt.Errorf("cannot import %q: %s", u.path, listError(listed))
	}
}

// open readies the index, from the outlines of the files that are still unread.
func (u *unit) open() {
	if u.decls != nil {
		return
	}
	u.decls, u.mentions = map[string][]*decl{}, map[string][]*decl{}
	u.methods, u.aliases = map[string][]string{}, map[string][]string{}
	u.declaring, u.mentioning = backlog{}, backlog{}

	var err error
	u.sources, _, err = readSources(u.unread)
	u.world.err = cmp.Or(u.world.err, err)
	for i, o := range mapInParallel(u.sources, func(src source) outline { return skim(src.data) }) {
		u.addOutline(u.sources[i], o)
	}
}

func (u *unit) addOutline(src source, o outline) {
	u.declaring.add(src, o.names...)
	u.mentioning.add(src, o.mentions...)
	for _, m := range o.methods {
		u.declaring.add(src, member(m.receiver, m.name))
		u.methods[m.receiver] = append(u.methods[m.receiver], m.name)
	}
	if !o.balanced {
		u.parse([]source{src})
	}
}

// A backlog holds skimmed files by the names for which they are worth parsing.
type backlog map[string][]source

func (b backlog) add(src source, names ...string) {
	for _, name := range names {
		if known := b[name]; len(known) == 0 || known[len(known)-1].path != src.path {
			b[name] = append(known, src)
		}
	}
}

func (b backlog) take(name string) []source {
	defer delete(b, name)
	return b[name]
}

// lookup returns the declarations of key, of which only broken code has several.
func (u *unit) lookup(key string) []*decl {
	u.open()
	u.parse(u.declaring.take(key))
	return u.decls[key]
}

// findMentions makes u.aliases and u.mentions complete for name.
func (u *unit) findMentions(name string) {
	u.lookup(name) // a mention that starts a line passes for a declaration
	u.parse(u.mentioning.take(name))
}

func (u *unit) parse(sources []source) {
	if len(sources) == 0 {
		return
	}
	for _, f := range u.world.parseAll(sources) {
		if u.world.scopes[f] == nil {
			u.add(f)
		}
	}
}

func (u *unit) add(f *File) {
	scope := &fileScope{File: f, unit: u}
	u.world.scopes[f] = scope
	u.files = append(u.files, scope)
	for _, node := range f.Syntax.Decls {
		switch node := node.(type) {
		case *ast.FuncDecl:
			scope.decls = append(scope.decls, &decl{file: scope, fn: node})
		case *ast.GenDecl:
			scope.addGroup(node)
		}
	}
	for _, d := range scope.decls {
		u.index(d)
	}
}

func (f *fileScope) addGroup(group *ast.GenDecl) {
	if group.Tok == token.IMPORT {
		return
	}
	for i, spec := range group.Specs {
		if group.Tok == token.CONST && i > 0 && len(spec.(*ast.ValueSpec).Values) == 0 {
			last := f.decls[len(f.decls)-1]
			last.specs = append(last.specs, spec)
		} else {
			f.decls = append(f.decls, &decl{file: f, group: group, specs: []ast.Spec{spec}})
		}
	}
}

func (u *unit) index(d *decl) {
	owner := ""
	switch {
	case d.fn != nil:
		if owner = receiverName(d.fn); owner != "" && u.sources == nil {
			u.methods[owner] = append(u.methods[owner], d.fn.Name.Name)
		}
	case d.group.Tok == token.TYPE:
		u.indexType(d)
	case d.group.Tok == token.CONST:
		u.indexMentions(d)
	}
	for _, name := range d.names() {
		key := member(owner, name.Name)
		u.decls[key] = append(u.decls[key], d)
	}
}

func (u *unit) indexType(d *decl) {
	u.typeDecls = append(u.typeDecls, d)
	spec := d.typeSpec()
	if target, ok := baseType(spec.Type).(*ast.Ident); ok && spec.Assign.IsValid() {
		u.aliases[target.Name] = append(u.aliases[target.Name], spec.Name.Name)
	}
}

func (u *unit) indexMentions(d *decl) {
	spec := d.specs[0].(*ast.ValueSpec)
	exprs := spec.Values
	if spec.Type != nil {
		exprs = []ast.Expr{spec.Type} // which alone decides the constants' type
	}
	for _, expr := range exprs {
		for node := range ast.Preorder(expr) {
			if name, ok := node.(*ast.Ident); ok {
				u.mentions[name.Name] = append(u.mentions[name.Name], d)
			}
		}
	}
}

// spellings returns the name of a type, followed by those of its local aliases.
func (u *unit) spellings(name string) []string {
	names := []string{name}
	for i := 0; i < len(names); i++ {
		u.findMentions(names[i])
		for _, alias := range u.aliases[names[i]] {
			if !slices.Contains(names, alias) {
				names = append(names, alias)
			}
		}
	}
	return names
}
