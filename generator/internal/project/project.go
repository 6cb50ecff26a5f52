// Package project takes the user's packages from source to their intermediate form, and from there to their output.
// Every command starts here.
package project

import (
	"context"
	"go/token"

	"github.com/toolgen-dev/toolgen/generator/internal/analyze"
	"github.com/toolgen-dev/toolgen/generator/internal/diag"
	"github.com/toolgen-dev/toolgen/generator/internal/ir"
	"github.com/toolgen-dev/toolgen/generator/internal/load"
)

// A Check reports what a package must not have, beyond the mistakes that any run refuses.
type Check func(*ir.Package, *diag.List)

// Load returns the packages that cfg matches, those with no tools included. If they have mistakes,
// or else if a check finds any, the error is [diag.Mistakes].
func Load(ctx context.Context, cfg load.Config, checks ...Check) ([]*ir.Package, error) {
	fset := token.NewFileSet()
	diags := diag.NewList(fset)
	loaded, err := load.Packages(ctx, cfg, fset, diags)
	if err != nil {
		return nil, err
	}
	var packages []*ir.Package
	for _, pkg := range loaded {
		packages = append(packages, analyze.Package(fset, pkg, diags))
	}
	if err := diags.Err(); err != nil {
		return nil, err
	}
	for _, check := range checks {
		for _, pkg := range packages {
			check(pkg, diags)
		}
	}
	return packages, diags.Err()
}
