package cli

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/toolgen-dev/toolgen/generator/internal/project"
)

// plan compares the packages' output with the files on disk.
func (a *app) plan(ctx context.Context, warnings io.Writer, patterns []string) ([]project.Change, error) {
	packages, err := a.analyze(ctx, patterns)
	if err != nil {
		return nil, err
	}
	for _, pkg := range packages {
		for _, w := range pkg.Warnings {
			fmt.Fprintf(warnings, "%s:%d:%d: warning: %s\n", relative(w.Pos.Filename), w.Pos.Line, w.Pos.Column, w.Message)
		}
	}
	return project.Changes(packages)
}

// apply writes every new file under a hidden name before it replaces any,
// so that a full disk or a read-only folder leaves all packages as they were.
func apply(changes []project.Change) error {
	staged := make([]string, len(changes))
	for i, c := range changes {
		if c.State == project.Orphaned {
			continue
		}
		staged[i] = filepath.Join(filepath.Dir(c.Path), ".toolgen-"+rand.Text())
		defer os.Remove(staged[i])
		if err := os.WriteFile(staged[i], c.Want, 0o666); err != nil {
			return fmt.Errorf("write %s: %w", relative(c.Path), errors.Unwrap(err))
		}
	}
	var errs []error
	for i, c := range changes {
		if c.State == project.Orphaned {
			errs = append(errs, os.Remove(c.Path))
		} else {
			errs = append(errs, os.Rename(staged[i], c.Path))
		}
	}
	return errors.Join(errs...)
}
