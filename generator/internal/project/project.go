// Package project takes the user's packages from source to their intermediate form. Every command starts here.
package project

import (
	"context"
	"go/token"

	"github.com/toolgen-dev/toolgen/generator/internal/analyze"
	"github.com/toolgen-dev/toolgen/generator/internal/diag"
	"github.com/toolgen-dev/toolgen/generator/internal/ir"
	"github.com/toolgen-dev/toolgen/generator/internal/load"
)

// A Project is the packages that one run's patterns match.
type Project struct {
	Fset *token.FileSet
	// Packages includes those with no tools. It is nil if there are Diagnostics.
	Packages    []*ir.Package
	Diagnostics []diag.Diagnostic // in source order
}

// Load reads the packages that cfg matches. Mistakes in them are diagnostics; the error says that they could not be read.
func Load(ctx context.Context, cfg load.Config) (*Project, error) {
	p := &Project{Fset: token.NewFileSet()}
	diags := diag.NewList(p.Fset)
	loaded, err := load.Packages(ctx, cfg, p.Fset, diags)
	if err != nil {
		return nil, err
	}
	for _, pkg := range loaded {
		p.Packages = append(p.Packages, analyze.Package(p.Fset, pkg, diags))
	}
	if p.Diagnostics = diags.Sorted(); len(p.Diagnostics) > 0 {
		p.Packages = nil
	}
	return p, nil
}
