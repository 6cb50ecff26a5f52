package cli

import (
	"os"
	"path/filepath"
)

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
