// Package examples_test holds the manual to the code.
package examples_test

import (
	"fmt"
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

var (
	fenced  = regexp.MustCompile("(?s)```.*?```")
	inline  = regexp.MustCompile("`[^`\n]*`")
	link    = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`) // one with a colon leaves the repository
	heading = regexp.MustCompile(`(?m)^#{1,6} +(.*)`)
	dropped = regexp.MustCompile(`[^\pL\pN _-]`)
)

// anchors returns the anchors that GitHub gives a page's headings.
func anchors(page string) map[string]bool {
	all := map[string]bool{}
	for _, match := range heading.FindAllStringSubmatch(fenced.ReplaceAllString(page, ""), -1) {
		slug := strings.ReplaceAll(dropped.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-")
		anchor := slug
		for n := 1; all[anchor]; n++ {
			anchor = fmt.Sprintf("%s-%d", slug, n)
		}
		all[anchor] = true
	}
	return all
}

func TestLinksLeadSomewhere(t *testing.T) {
	pages := read(t, ".md")
	for page, text := range pages {
		prose := inline.ReplaceAllString(fenced.ReplaceAllString(text, ""), "")
		for _, match := range link.FindAllStringSubmatch(prose, -1) {
			target, anchor := page, match[2]
			if match[1] != "" {
				target = path.Join(path.Dir(page), match[1])
			}
			if _, err := fs.Stat(repository, target); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if anchor != "" && !anchors(pages[target])[anchor] {
				t.Errorf("%s: %s has no heading for #%s", page, target, anchor)
			}
		}
	}
}

func TestReadmeListsEveryPage(t *testing.T) {
	pages := read(t, ".md")
	for page := range pages {
		row := regexp.MustCompile(`(?m)^\| .*\]\(` + regexp.QuoteMeta(page) + `\)`)
		if strings.HasPrefix(page, "docs/") && !row.MatchString(pages["README.md"]) {
			t.Errorf("the README's table has no row for %s", page)
		}
	}
}
