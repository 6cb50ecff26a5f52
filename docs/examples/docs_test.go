// Package examples_test holds the manual to the code.
package examples_test

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var repository = os.DirFS("../..")

// read returns the repository's files that end in suffix, by path.
func read(t *testing.T, suffix string) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := fs.WalkDir(repository, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case !strings.HasSuffix(name, suffix):
			return nil
		}
		content, err := fs.ReadFile(repository, name)
		files[name] = string(content)
		return err
	})
	if err != nil || len(files) == 0 {
		t.Fatalf("found %d files ending in %s: %v", len(files), suffix, err)
	}
	return files
}

// squeeze drops what an excerpt may differ in: blank lines and the width of white space.
func squeeze(code string) string {
	var lines []string
	for line := range strings.Lines(code) {
		if words := strings.Fields(line); len(words) > 0 {
			lines = append(lines, strings.Join(words, " "))
		}
	}
	return "\n" + strings.Join(lines, "\n") + "\n"
}

// Each Go block is an excerpt of one source file, so it compiles. A line "// …" stands for any lines.
func TestGoBlocksAreExcerpts(t *testing.T) {
	var sources []string
	for _, code := range read(t, ".go") {
		sources = append(sources, squeeze(code))
	}
	for page, text := range read(t, ".md") {
		for _, block := range regexp.MustCompile("(?s)```go\n(.*?)```").FindAllStringSubmatch(text, -1) {
			pieces := strings.Split(squeeze(block[1]), "// …")
			if !slices.ContainsFunc(sources, func(source string) bool { return holdsInOrder(source, pieces) }) {
				t.Errorf("%s: no source file has\n%s", page, block[1])
			}
		}
	}
}

func holdsInOrder(source string, pieces []string) bool {
	for _, piece := range pieces {
		_, rest, found := strings.Cut(source, piece)
		if !found {
			return false
		}
		source = "\n" + rest
	}
	return true
}

func TestLinksLeadSomewhere(t *testing.T) {
	for page, text := range read(t, ".md") {
		text = regexp.MustCompile("(?s)```.*?```|`[^`\n]*`").ReplaceAllString(text, "")
		for _, link := range regexp.MustCompile(`\]\(([^):#]+)[)#]`).FindAllStringSubmatch(text, -1) {
			if _, err := fs.Stat(repository, path.Join(path.Dir(page), link[1])); err != nil {
				t.Errorf("%s: %v", page, err)
			}
		}
	}
}
