// Package analyze turns a type-checked package into its intermediate form, and reports every mistake in its tools.
package analyze

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/toolgen-dev/toolgen/generator/internal/descriptor"
	"github.com/toolgen-dev/toolgen/generator/internal/diag"
	"github.com/toolgen-dev/toolgen/generator/internal/directive"
	"github.com/toolgen-dev/toolgen/generator/internal/ir"
	"github.com/toolgen-dev/toolgen/generator/internal/source"
)

// Package analyzes one package. The result is fit to generate from only if diags has not grown.
func Package(fset *token.FileSet, pkg *source.Package, diags *diag.List) *ir.Package {
	out := &ir.Package{
		Path: pkg.Path, Name: pkg.Name, Dir: pkg.Dir, Dependency: pkg.Dependency, ToolsFunc: "Tools", Fset: fset,
		Scope: pkg.Declared, Imports: pkg.Imported, Outputs: pkg.Outputs, Constraint: pkg.Constraint(),
	}
	shared := &packageState{fset: fset, diags: diags, pkg: pkg, out: out, scanned: map[*source.File]*directive.File{}}
	shared.injections.injectedBy = map[nameAndType]string{}
	shared.applied = applied{at: map[token.Pos]bool{}, onType: map[typeDirective]bool{}, mapped: map[string]bool{}}
	shared.descriptors = map[*source.File]*descriptor.File{}
	shared.readDefaults()
	for _, build := range pkg.Builds {
		newAnalyzer(shared, build).run()
	}
	slices.SortStableFunc(out.Tools, func(a, b *ir.Tool) int { return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Pos, b.Pos)) })
	shared.noteSecrets()
	shared.checkNames()
	shared.checkURIs()
	shared.checkInjections()
	shared.checkReceiverProviders()
	if diags.Len() == 0 { // or else a mistake may be what kept a directive from its use
		shared.checkApplied()
		shared.warnOfUninjected()
		shared.warnOfWeight()
	}
	return out
}

// packageState is what the analyzers of a package's builds share.
type packageState struct {
	fset     *token.FileSet
	diags    *diag.List
	pkg      *source.Package
	out      *ir.Package
	scanned  map[*source.File]*directive.File
	defaults directive.Options

	descriptors map[*source.File]*descriptor.File
	redacted    []string // the secret fields of messages, named as in ir.Package.Secrets

	injections injections
	applied    applied

	withDirectives []foreignFile // those that have been read
}

func (p *packageState) scan(file *source.File) *directive.File {
	if p.scanned[file] == nil {
		diags := p.diags
		if len(file.SyntaxErrors) > 0 && diags.Len() > 0 {
			// The parser skips declarations after a syntax error, which has been reported. Sound directives would seem misplaced.
			diags = diag.NewList(p.fset)
		}
		p.scanned[file] = directive.Scan(p.fset, file.Syntax, diags)
	}
	return p.scanned[file]
}

// readDefaults scans every file, also in a package with no directive: its only one may be a near miss.
func (p *packageState) readDefaults() {
	for _, file := range p.pkg.Files {
		p.out.Silences = append(p.out.Silences, silences(p.scan(file).Package)...)
		for _, option := range p.scan(file).Package.Of(directive.Defaults).Options() {
			if first, repeated := p.defaults.Get(option.Key); repeated {
				p.diags.Addf(option.Pos, "the package's default for %s is also set at %s; keep one", option.Key, p.where(first.Pos))
			}
			p.defaults = append(p.defaults, option)
		}
	}
	if name, ok := p.defaults.Get("func"); ok {
		p.out.ToolsFunc = name.Value
	}
}

// An analyzer reads the declarations under one build constraint.
type analyzer struct {
	*packageState
	build     *source.Build
	arguments *converter
	results   *converter
	supplied  *converter // for the results that a host gives for external tools

	// These wait until every type is complete. All defaults are read before any is checked, as one may rest on another.
	reads, checks []func()

	mistakes int // how many there were when the last tool was begun

	// What has been worked out before.
	uploaded      *ir.Type
	structs       map[*types.Package]structsByMethod
	suggestions   map[suggestion]string
	defaultCounts map[*ir.Field]int
}

func newAnalyzer(shared *packageState, build *source.Build) *analyzer {
	a := &analyzer{
		packageState: shared, build: build,
		structs: map[*types.Package]structsByMethod{}, suggestions: map[suggestion]string{}, defaultCounts: map[*ir.Field]int{},
	}
	mappings := a.mappings()
	a.arguments = &converter{analyzer: a, reading: true, mappings: mappings, endless: map[*types.Named]bool{}}
	a.results = &converter{analyzer: a, mappings: mappings, endless: map[*types.Named]bool{}}
	a.supplied = &converter{analyzer: a, reading: true, fromHost: true, mappings: mappings, endless: map[*types.Named]bool{}}
	return a
}

func (a *analyzer) run() {
	for _, file := range a.build.Files {
		for _, decl := range file.Syntax.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok {
				a.function(file, fn.Name, fn.Type, fn.Doc, nil)
			}
			for _, spec := range typeSpecs(decl) {
				a.typeDecl(file, spec)
			}
		}
		for _, block := range a.scan(file).Uses {
			a.useBlock(file, block)
		}
	}
	for _, step := range slices.Concat(a.reads, a.checks) {
		step()
	}
}

// function analyzes a function or a method, of the interface owner if that is set.
func (a *analyzer) function(file *source.File, name *ast.Ident, syntax *ast.FuncType, comment *ast.CommentGroup, owner types.Object) {
	directives := a.scan(file).Decls[name.Pos()]
	if len(directives) == 0 {
		return
	}
	fn, ok := a.build.Object(name).(*types.Func)
	if !ok || name.Name == "_" || name.Name == "init" {
		a.diags.Addf(name.Pos(), "generated code cannot call %s; give it a name of its own", name.Name)
		return
	}
	if a.broken(fn) {
		return
	}
	if fn.Signature().TypeParams().Len() > 0 || fn.Signature().RecvTypeParams().Len() > 0 || isGeneric(owner) {
		a.diags.Addf(name.Pos(), "%s has type parameters, so it has no one schema; annotate a function that calls an instance of it", name.Name)
		return
	}
	if directives.Has(directive.Provide) {
		a.provider(fn)
	}
	for _, kind := range directive.Callables {
		if directives.Has(kind) {
			a.tool(&declaration{kind: kind, file: file, fn: fn, syntax: syntax, comment: comment, directives: directives, owner: owner})
		}
	}
}

func (a *analyzer) typeDecl(file *source.File, spec *ast.TypeSpec) {
	obj := a.build.Object(spec.Name)
	if obj == nil {
		return
	}
	a.checkTypeDirectives(obj, a.scan(file).Decls[spec.Name.Pos()])
	if iface, ok := ast.Unparen(spec.Type).(*ast.InterfaceType); ok {
		for _, method := range iface.Methods.List {
			if syntax, ok := method.Type.(*ast.FuncType); ok {
				a.function(file, method.Names[0], syntax, method.Doc, obj)
			}
		}
	}
}

// broken reports the type errors in obj's declaration, and whether there are any.
func (a *analyzer) broken(obj types.Object) bool {
	errs := a.build.Errors(obj)
	for _, err := range errs {
		a.diags.Add(err)
	}
	return len(errs) > 0
}

// directivesOf returns the directives of a declaration in any package.
func (a *analyzer) directivesOf(obj types.Object) directive.List {
	file := a.build.Source(obj.Pos())
	if file == nil || isStandard(obj.Pkg(), a.pkg) && !file.HasDirectives() { // a module's path may lack a dot too
		return nil
	}
	a.noteFile(obj.Pkg(), file)
	return a.scan(file).Decls[obj.Pos()]
}

func (a *analyzer) source(obj types.Object) ir.Source {
	file := a.build.Source(obj.Pos())
	if file == nil {
		return ir.Source{Pos: obj.Pos(), File: a.fset.Position(obj.Pos()).Filename}
	}
	return ir.Source{Pos: obj.Pos(), File: file.Path, Constraint: file.Constraint}
}
