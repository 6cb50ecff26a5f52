package files

import (
	"context"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/internal/rootdir"
)

const (
	maxPaths = 1000
	// Each {a,b} multiplies the work of a match.
	maxBraces = 6
)

type kind string

const (
	kindFile  kind = "file"
	kindDir   kind = "dir"
	kindLink  kind = "link"
	kindOther kind = "other"
)

type entry struct {
	// Relative to the root folder.
	Path string `json:"path"`
	Type kind   `json:"type"`
	// Of a file, in bytes.
	Size *int64 `json:"size,omitempty"`
}

type listing struct {
	Entries []entry `json:"entries"`
	// Says what was left out, if anything was.
	Note string `json:"note,omitempty"`
}

// listDir lists the files and folders in a folder, sorted by path.
//
// Args:
//   - path: The folder, relative to the root folder.
//   - recursive: Also list all that lies below it.
//
//toolgen:tool readonly idempotent constructor=ListDirTool
//toolgen:param path default=.
//toolgen:param recursive optional
func (f *Files) listDir(ctx context.Context, path string, recursive bool) (listing, error) {
	return f.walk(ctx, path, func(string, fs.DirEntry) (keep, enter bool) { return true, recursive })
}

type matches struct {
	// Relative to the root folder.
	Paths []string `json:"paths"`
	// Says what was left out, if anything was.
	Note string `json:"note,omitempty"`
}

// glob finds the files and folders whose paths match a pattern, sorted.
//
// Args:
//   - pattern: Such as "src/**/*.{go,md}". * and ? match within a name, and ** matches any number of folders.
//
//toolgen:tool readonly idempotent constructor=GlobTool
//toolgen:param pattern minlen=1 maxlen=1000
func (f *Files) glob(ctx context.Context, pattern string) (matches, error) {
	onlyDirs := strings.HasSuffix(pattern, "/")
	pattern, err := f.dir.Rel(pattern)
	switch {
	case err != nil:
		return matches{}, err
	case !doublestar.ValidatePattern(pattern):
		return matches{}, hintf(`the pattern has a [ or { that is not closed; write \[ or \{ for the character itself`)
	case strings.Count(pattern, "{") > maxBraces:
		return matches{}, hintf("the pattern has more than %d groups in { }; split it over several calls", maxBraces)
	}
	base, _ := doublestar.SplitPattern(pattern)
	anyDepth, depth := strings.Contains(pattern, "**"), strings.Count(pattern, "/")
	found, err := f.walk(ctx, base, func(path string, d fs.DirEntry) (keep, enter bool) {
		keep = (d.IsDir() || !onlyDirs) && doublestar.MatchUnvalidated(pattern, path)
		return keep, anyDepth || strings.Count(path, "/") < depth
	})
	result := matches{Note: found.Note}
	for _, e := range found.Entries {
		result.Paths = append(result.Paths, e.Path)
	}
	return result, err
}

// walk lists what choose keeps of a folder, and of those below it that choose enters.
func (f *Files) walk(ctx context.Context, dir string, choose func(path string, d fs.DirEntry) (keep, enter bool)) (listing, error) {
	start, err := f.dir.Rel(dir)
	if err != nil {
		return listing{}, err
	}
	root, err := f.dir.Root()
	if err != nil {
		return listing{}, err
	}
	defer root.Close()
	var entries []entry
	var unreadable, notes []string
	err = fs.WalkDir(root.FS(), start, func(path string, d fs.DirEntry, err error) error {
		switch {
		case path == start && err == nil && !d.IsDir():
			return hintf("%q is a file; give the path of a folder", dir)
		case path == start:
			return rootdir.Explain(dir, err)
		case err != nil:
			unreadable = append(unreadable, path)
			return nil
		}
		keep, enter := choose(path, d)
		if keep && len(entries) == maxPaths {
			notes = append(notes, fmt.Sprintf("Cut at %d paths; ask for fewer at a time.", maxPaths))
			return fs.SkipAll
		}
		if keep {
			entries = append(entries, describe(path, d))
		}
		if d.IsDir() && (!enter || d.Name() == ".git") {
			return fs.SkipDir
		}
		return ctx.Err()
	})
	if len(unreadable) > 0 {
		notes = append(notes, fmt.Sprintf("Folders that could not be read: %d, the first being %q.", len(unreadable), unreadable[0]))
	}
	slices.SortFunc(entries, func(a, b entry) int { return strings.Compare(a.Path, b.Path) })
	return listing{entries, strings.Join(notes, " ")}, err
}

func describe(path string, d fs.DirEntry) entry {
	e := entry{Path: path, Type: kindOther}
	switch d.Type() {
	case fs.ModeDir:
		e.Type = kindDir
	case fs.ModeSymlink:
		e.Type = kindLink
	case 0:
		e.Type = kindFile
		if info, err := d.Info(); err == nil {
			e.Size = new(info.Size())
		}
	}
	return e
}
