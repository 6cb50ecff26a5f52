package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// explainPatterns adds advice to the go command's error for the two usual slips in naming packages.
func explainPatterns(patterns []string, err error) error {
	for _, pattern := range patterns {
		isFolder := !strings.HasPrefix(pattern, ".") && !filepath.IsAbs(pattern) && isDir(strings.TrimSuffix(pattern, "/..."))
		if isFolder && strings.Contains(err.Error(), pattern) {
			return fmt.Errorf("%w; for the package in that folder, write ./%s", err, pattern)
		}
	}
	if strings.Contains(err.Error(), "no Go files in") {
		return fmt.Errorf("%w; ./... names the packages below this folder, after -p for call and serve", err)
	}
	return err
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
