package cli

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// sourceFiles finds the files whose change calls for a new build: those of the packages, and of all that they import from a checkout.
type sourceFiles struct {
	pattern string
	tags    []string

	mu      sync.Mutex
	folders map[string]bool
	others  map[string]bool // embedded files, and go.mod and its like
	named   []string        // the import paths that the pattern matches
}

func newSourceFiles(pattern string, tags []string) *sourceFiles {
	s := &sourceFiles{pattern: pattern, tags: tags, folders: map[string]bool{}, others: map[string]bool{}}
	if dir, err := filepath.Abs(pattern); err == nil && isDir(dir) { // it may hold no package yet
		s.folders[dir] = true
	}
	return s
}

// refresh adds what the packages import by now. Nothing is dropped, as a file that does not parse hides its imports.
func (s *sourceFiles) refresh(ctx context.Context) error {
	env, err := exec.CommandContext(ctx, "go", "env", "GOMOD", "GOWORK").Output()
	if err != nil {
		return fmt.Errorf("go env: %w", err)
	}
	args := []string{"list", "-e", "-deps", "-json=Dir,ImportPath,DepOnly,EmbedFiles,Module"}
	if s.tags != nil {
		args = append(args, "-tags="+strings.Join(s.tags, ","))
	}
	out, _ := exec.CommandContext(ctx, "go", append(args, "--", s.pattern)...).Output() // a broken go.mod is a problem for the page to show

	s.mu.Lock()
	defer s.mu.Unlock()
	for file := range strings.SplitSeq(strings.TrimSpace(string(env)), "\n") {
		if filepath.IsAbs(file) && file != os.DevNull {
			s.others[file], s.others[filepath.Join(filepath.Dir(file), "go.sum")] = true, true
		}
	}
	s.named = nil
	for in := json.NewDecoder(bytes.NewReader(out)); in.More(); {
		var pkg listedPackage
		if err := in.Decode(&pkg); err != nil {
			return fmt.Errorf("read the output of go list: %w", err)
		}
		s.add(pkg)
	}
	return nil
}

type listedPackage struct {
	Dir, ImportPath string
	DepOnly         bool
	EmbedFiles      []string
	Module          *struct {
		Main    bool
		GoMod   string
		Replace *struct{ Version string }
	}
}

func (s *sourceFiles) add(pkg listedPackage) {
	if !pkg.DepOnly {
		s.named = append(s.named, pkg.ImportPath)
	}
	if m := pkg.Module; m == nil || !m.Main && (m.Replace == nil || m.Replace.Version != "") {
		return
	}
	s.folders[pkg.Dir], s.others[pkg.Module.GoMod] = true, true
	for _, name := range pkg.EmbedFiles {
		s.others[filepath.Join(pkg.Dir, name)] = true
	}
}

// subject names the packages for a person.
func (s *sourceFiles) subject() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.named) == 1 {
		return s.named[0]
	}
	return s.pattern
}

var (
	sourceName = regexp.MustCompile(`^[^._].*\.(go|c|cc|cpp|h|s)$`)
	notWatched = regexp.MustCompile(`_test\.go$|^tools_(\d+_)?gen\.go$`)
)

func (s *sourceFiles) list() (files []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.addNewPackages()
	for dir := range s.folders {
		entries, _ := os.ReadDir(dir) // it may be gone
		for _, entry := range entries {
			if name := entry.Name(); sourceName.MatchString(name) && !notWatched.MatchString(name) {
				files = append(files, filepath.Join(dir, name))
			}
		}
	}
	for file := range s.others {
		files = append(files, file)
	}
	return files
}

// addNewPackages adds the folders under a pattern such as ./..., in which a package may appear.
func (s *sourceFiles) addNewPackages() {
	root, isTree := strings.CutSuffix(s.pattern, "/...")
	if root, _ = filepath.Abs(root); !isTree {
		return
	}
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error { // what cannot be read cannot be built
		if err != nil || !entry.IsDir() {
			return nil
		}
		if name := entry.Name(); path != root && (name[0] == '.' || name[0] == '_' || slices.Contains([]string{"testdata", "vendor", "node_modules"}, name)) {
			return fs.SkipDir
		}
		s.folders[path] = true
		return nil
	})
}
