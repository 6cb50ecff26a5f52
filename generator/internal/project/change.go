package project

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"slices"

	"github.com/toolgen-dev/toolgen/generator/internal/ir"
	"github.com/toolgen-dev/toolgen/generator/internal/source"
)

// A State says how a file differs from what toolgen would write.
type State string

// The states of a file that is not up to date.
const (
	Stale    State = "stale"
	Missing  State = "missing"
	Orphaned State = "orphaned"
)

// A Change is what one file needs to be up to date.
type Change struct {
	Path       string
	State      State
	Have, Want []byte
}

// Message says what is wrong with the file, which it calls name, and gives the [Remedy].
func (c Change) Message(name, remedy string) string {
	return name + " is " + string(c.State) + "; run: " + remedy
}

// Placeholder stands in for an orphan that could not be removed. No build has it.
const Placeholder = source.Header + `

// No tool needs this file any more, and you may delete it. So does toolgen, unless go generate runs it.

//go:build ignore

package ignore
`

// IsPlaceholder reports whether c only removes a [Placeholder], which no check insists on.
func (c Change) IsPlaceholder() bool { return c.State == Orphaned && string(c.Have) == Placeholder }

// Changes compares the packages' output with the files on disk. Its errors include those of [Emit].
func Changes(packages []*ir.Package) ([]Change, error) {
	out, err := Emit(packages)
	if err != nil {
		return nil, err
	}
	var changes []Change
	for _, file := range out.Files {
		switch have, err := readText(file.Path); {
		case errors.Is(err, fs.ErrNotExist):
			changes = append(changes, Change{Path: file.Path, State: Missing, Want: file.Content})
		case err != nil:
			return nil, err
		case !bytes.Equal(have, file.Content):
			changes = append(changes, Change{Path: file.Path, State: Stale, Have: have, Want: file.Content})
		}
	}
	for _, path := range out.Orphans {
		have, err := readText(path)
		if err != nil {
			return nil, err
		}
		changes = append(changes, Change{Path: path, State: Orphaned, Have: have})
	}
	return changes, nil
}

// Outdated returns the [Changes] that the user has to make: none in a dependency, and none to a placeholder.
func Outdated(packages []*ir.Package) ([]Change, error) {
	changes, err := Changes(slices.DeleteFunc(slices.Clone(packages), func(pkg *ir.Package) bool { return pkg.Dependency }))
	return slices.DeleteFunc(changes, Change.IsPlaceholder), err
}

// readText undoes the line endings that git may give a checkout, which are no reason to write or to fail.
func readText(path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	return bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")), err
}
