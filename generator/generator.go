// Package generator makes the code that turns annotated Go functions into tools.
//
// It is what the toolgen command runs, for build systems that would rather call a function.
package generator

import (
	"context"
	"errors"
	"fmt"
	"go/token"
	"os"
	"slices"

	"github.com/toolgen-dev/toolgen/generator/internal/diag"
	"github.com/toolgen-dev/toolgen/generator/internal/emit"
	"github.com/toolgen-dev/toolgen/generator/internal/ir"
	"github.com/toolgen-dev/toolgen/generator/internal/load"
	"github.com/toolgen-dev/toolgen/generator/internal/project"
)

// Config says which packages to generate for.
type Config struct {
	// Dir is where the go command runs. Empty means the working directory.
	Dir string
	// Patterns name packages as the go command takes them. None means ".".
	Patterns []string
	// Tags are the build tags under which files with no constraint of their own are read.
	Tags []string
	// Env is added to the go command's environment.
	Env []string
}

// Output is what the packages should hold. If there are Diagnostics, it has nothing else.
type Output struct {
	Files []File
	// Orphans are the absolute paths of earlier output that no tool needs any more.
	Orphans     []string
	Diagnostics []Diagnostic
}

// A File is one generated source file.
type File struct {
	Path    string // absolute
	Content []byte
}

// A Diagnostic is a mistake in the user's source.
type Diagnostic struct {
	Pos     token.Position
	Message string
}

// String formats d as compilers do: "file:line:col: message".
func (d Diagnostic) String() string { return diag.Diagnostic(d).String() }

// Generate returns the files for the packages of cfg, and writes nothing.
// Mistakes in the packages are diagnostics; the error says that they could not be read.
func Generate(ctx context.Context, cfg Config) (Output, error) {
	p, err := project.Load(ctx, load.Config(cfg))
	if err != nil {
		return Output{}, err
	}
	var out Output
	for _, d := range p.Diagnostics {
		out.Diagnostics = append(out.Diagnostics, Diagnostic(d))
	}
	for _, pkg := range p.Packages {
		if err := out.add(pkg); err != nil {
			return Output{}, fmt.Errorf("generate %s: %w", pkg.Path, err)
		}
	}
	if len(out.Diagnostics) > 0 {
		return Output{Diagnostics: out.Diagnostics}, nil
	}
	return out, nil
}

func (out *Output) add(pkg *ir.Package) error {
	files, err := emit.Package(pkg)
	if err != nil {
		return err
	}
	if pkg.Dependency && len(files)+len(pkg.Outputs) > 0 {
		return errors.New("it belongs to a dependency; run toolgen in its own module")
	}
	for _, file := range files {
		out.Files = append(out.Files, File(file))
		if _, err := os.Lstat(file.Path); err == nil && !slices.Contains(pkg.Outputs, file.Path) {
			out.Diagnostics = append(out.Diagnostics, Diagnostic{
				Pos:     token.Position{Filename: file.Path, Line: 1, Column: 1},
				Message: "toolgen's output belongs here, but this file lacks its header and is left alone; rename it",
			})
		}
	}
	for _, path := range pkg.Outputs {
		if !slices.ContainsFunc(files, func(file emit.File) bool { return file.Path == path }) {
			out.Orphans = append(out.Orphans, path)
		}
	}
	return nil
}
