package emit

import (
	"go/types"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/toolgen-dev/toolgen/generator/internal/ir"
)

const codecPath = ir.RuntimePath + "/codec"

// Imports are tracked here, as jennifer's own names for them ignore the user's declarations.
type importSpec struct {
	name    string
	renamed bool
}

// use imports a package and returns the name to qualify with, which is "" for the user's own.
func (f *file) use(importPath, packageName string) string {
	if importPath == f.pkg.Path {
		return ""
	}
	name := f.packageName(importPath, packageName)
	f.imports[importPath] = importSpec{name, name != packageName || name != path.Base(importPath)}
	return name
}

// qual refers to a name in the standard library or the runtime, whose packages are named as their paths end.
func (f *file) qual(importPath, name string) *jen.Statement {
	return jen.Id(f.use(importPath, path.Base(importPath))).Dot(name)
}

func (f *file) codec(name string) *jen.Statement   { return f.qual(codecPath, name) }
func (f *file) runtime(name string) *jen.Statement { return f.qual(ir.RuntimePath, name) }

func (f *file) qualifier(pkg *types.Package) string { return f.use(pkg.Path(), pkg.Name()) }

func (f *file) spell(t types.Type) *jen.Statement { return jen.Id(types.TypeString(t, f.qualifier)) }

func (f *file) object(obj types.Object) *jen.Statement {
	return jen.Id(strings.TrimPrefix(f.qualifier(obj.Pkg())+"."+obj.Name(), "."))
}

// goType spells the Go type behind t.
func (f *file) goType(t *ir.Type) *jen.Statement {
	if t.Go == nil {
		return jen.Id(f.structs[t])
	}
	return f.spell(t.Go)
}

// importDecl groups the imports as goimports does.
func (f *file) importDecl() jen.Code {
	var standard, others []jen.Code
	for _, importPath := range slices.Sorted(maps.Keys(f.imports)) {
		spec := jen.Lit(importPath)
		if imported := f.imports[importPath]; imported.renamed {
			spec = jen.Id(imported.name).Add(spec)
		}
		if first, _, _ := strings.Cut(importPath, "/"); strings.Contains(first, ".") {
			others = append(others, spec)
		} else {
			standard = append(standard, spec)
		}
	}
	if len(standard) > 0 && len(others) > 0 {
		others[0] = jen.Line().Add(others[0])
	}
	return jen.Id("import").Defs(append(standard, others...)...)
}
