package project

import (
	"fmt"
	"go/token"
	"os"
	"slices"

	"github.com/toolgen-dev/toolgen/generator/internal/diag"
	"github.com/toolgen-dev/toolgen/generator/internal/emit"
	"github.com/toolgen-dev/toolgen/generator/internal/ir"
)

// Output is what some packages should hold.
type Output struct {
	Files []emit.File
	// Orphans are the paths of earlier output that no tool needs any more.
	Orphans []string
}

// Emit returns the packages' output, and writes nothing. If files of the user's are in its way, the error is [diag.Mistakes].
func Emit(packages []*ir.Package) (Output, error) {
	var out Output
	var foreign diag.Mistakes
	for _, pkg := range packages {
		files, err := emit.Package(pkg)
		if err != nil {
			return Output{}, fmt.Errorf("generate %s: %w", pkg.Path, err)
		}
		if pkg.Dependency && len(files)+len(pkg.Outputs) > 0 {
			return Output{}, fmt.Errorf("%s belongs to a dependency; run toolgen in its own module", pkg.Path)
		}
		out.Files = append(out.Files, files...)
		out.Orphans = append(out.Orphans, orphans(pkg, files)...)
		foreign = append(foreign, inTheWay(pkg, files)...)
	}
	if foreign != nil {
		return Output{}, foreign
	}
	return out, nil
}

func orphans(pkg *ir.Package, files []emit.File) []string {
	return slices.DeleteFunc(slices.Clone(pkg.Outputs), func(path string) bool {
		return slices.ContainsFunc(files, func(file emit.File) bool { return file.Path == path })
	})
}

func inTheWay(pkg *ir.Package, files []emit.File) (found []diag.Diagnostic) {
	for _, file := range files {
		if _, err := os.Lstat(file.Path); err == nil && !slices.Contains(pkg.Outputs, file.Path) {
			found = append(found, diag.Diagnostic{
				Pos:     token.Position{Filename: file.Path, Line: 1, Column: 1},
				Message: "toolgen's output belongs here, but this file lacks its header and is left alone; rename it",
			})
		}
	}
	return found
}
