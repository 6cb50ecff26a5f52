package cli

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/toolgen-dev/toolgen/generator/internal/project"
)

// spareListed empties the orphans that go generate has listed and may have yet to read, as it fails if one is gone.
func spareListed(changes []project.Change) []project.Change {
	if os.Getenv("GOFILE") == "" || os.Getenv("GOLINE") == "" {
		return changes
	}
	changes = slices.DeleteFunc(changes, project.Change.IsPlaceholder)
	for i, c := range changes {
		// It reads a package's files in the order of their names, and its tests last.
		name := relative(c.Path)
		if isRead := filepath.Base(name) == name && name < os.Getenv("GOFILE"); c.State == project.Orphaned && !isRead {
			changes[i].State, changes[i].Want = project.Stale, []byte(project.Placeholder)
		}
	}
	return changes
}
