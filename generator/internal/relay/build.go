package relay

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/toolgen-dev/toolgen/generator/internal/ir"
)

// A Build is what the go command would compile here and now. Generation, by contrast, covers every system.
type Build struct {
	packages []*ir.Package
	flags    []string
	excluded map[string]bool // by path
}

// NewBuild finds out which files of the packages are compiled with the tags.
func NewBuild(ctx context.Context, packages []*ir.Package, tags []string) (*Build, error) {
	b := &Build{packages: packages, excluded: map[string]bool{}}
	if len(tags) > 0 { // else those in GOFLAGS count
		b.flags = []string{"-tags=" + strings.Join(tags, ",")}
	}
	var dirs []string
	for _, pkg := range packages {
		if hasConstraints(pkg) {
			dirs = append(dirs, pkg.Dir)
		}
	}
	if dirs == nil {
		return b, nil
	}
	out, err := b.run(ctx, nil, "list", append([]string{"-e", "-find", "-json=Dir,IgnoredGoFiles"}, dirs...)...)
	if err != nil {
		return nil, err
	}
	for dec := json.NewDecoder(bytes.NewReader(out)); dec.More(); {
		var listed struct {
			Dir            string
			IgnoredGoFiles []string
		}
		if err := dec.Decode(&listed); err != nil {
			return nil, fmt.Errorf("read the output of go list: %w", err)
		}
		for _, name := range listed.IgnoredGoFiles {
			b.excluded[filepath.Join(listed.Dir, name)] = true
		}
	}
	return b, nil
}

func hasConstraints(pkg *ir.Package) bool {
	return slices.ContainsFunc(pkg.Tools, func(t *ir.Tool) bool { return t.Constraint != nil }) ||
		slices.ContainsFunc(pkg.Providers, func(p *ir.Provider) bool { return p.Constraint != nil })
}

// Includes reports whether a declaration is compiled.
func (b *Build) Includes(s ir.Source) bool { return !b.excluded[s.File] }

func (b *Build) run(ctx context.Context, env []string, verb string, args ...string) ([]byte, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, "go", slices.Concat([]string{verb}, b.flags, args)...)
	cmd.Stderr, cmd.Env = &stderr, append(cmd.Environ(), env...)
	out, err := cmd.Output()
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case err != nil && stderr.Len() > 0:
		return nil, fmt.Errorf("go %s failed:\n%s", verb, bytes.TrimSpace(stderr.Bytes()))
	}
	return out, err
}
