// Package generator makes the code that turns annotated Go functions into tools.
//
// It does what the toolgen command does, for build systems that would rather call a function.
package generator

import (
	"context"
	"errors"
	"go/token"

	"github.com/toolgen-dev/toolgen/generator/internal/diag"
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
	// Warnings come with Files, and name what is worth a look, such as a very large schema.
	Warnings []Diagnostic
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
func (d Diagnostic) String() string { return diag.Diagnostic{Pos: d.Pos, Message: d.Message}.String() }

// Generate returns the files for the packages of cfg, and writes nothing.
// Mistakes in the packages are diagnostics; the error says that they could not be read.
func Generate(ctx context.Context, cfg Config) (Output, error) {
	packages, err := project.Load(ctx, load.Config(cfg))
	if err != nil {
		return failure(err)
	}
	emitted, err := project.Emit(packages)
	if err != nil {
		return failure(err)
	}
	out := Output{Orphans: emitted.Orphans}
	for _, pkg := range packages {
		for _, warning := range pkg.Warnings {
			out.Warnings = append(out.Warnings, Diagnostic{warning.Pos, warning.Message})
		}
	}
	for _, file := range emitted.Files {
		out.Files = append(out.Files, File(file))
	}
	return out, nil
}

// failure tells the user's mistakes from other errors.
func failure(err error) (Output, error) {
	mistakes, ok := errors.AsType[diag.Mistakes](err)
	if !ok {
		return Output{}, err
	}
	var out Output
	for _, d := range mistakes {
		out.Diagnostics = append(out.Diagnostics, Diagnostic{d.Pos, d.Message})
	}
	return out, nil
}
