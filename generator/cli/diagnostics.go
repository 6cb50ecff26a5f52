package cli

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/toolgen-dev/toolgen/generator"
	"github.com/toolgen-dev/toolgen/generator/internal/diag"
)

// diagnostics is the error for mistakes in the user's source. Its text has one on each line.
type diagnostics []generator.Diagnostic

// asError returns the diagnostics for found, or nil if there are none.
func asError(found []diag.Diagnostic) error {
	if len(found) == 0 {
		return nil
	}
	mistakes := make(diagnostics, len(found))
	for i, d := range found {
		mistakes[i] = generator.Diagnostic(d)
	}
	return mistakes
}

func (ds diagnostics) Error() string {
	lines := make([]string, len(ds))
	for i, d := range ds {
		d.Pos.Filename = relative(d.Pos.Filename)
		lines[i] = d.String()
	}
	return strings.Join(lines, "\n")
}

// relative spells path from the working directory, unless that is longer, as it is for the module cache.
func relative(path string) string {
	dir, err := os.Getwd()
	if err != nil {
		return path
	}
	if rel, err := filepath.Rel(dir, path); err == nil && len(rel) < len(path) {
		return rel
	}
	return path
}
