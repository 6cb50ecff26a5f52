package generator_test

import (
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"
)

// make integration and make rehearse choose tests by name, so nothing would ever run one with another name.
func TestTaggedTestsAreNamedForTheirTarget(t *testing.T) {
	tagged := regexp.MustCompile(`(?m)^//go:build integration\b`)
	test := regexp.MustCompile(`(?m)^func (Test\w*)\(\w+ \*testing\.T\)`)
	repository := os.DirFS("..")
	err := fs.WalkDir(repository, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case !strings.HasSuffix(name, "_test.go"):
			return nil
		}
		source, err := fs.ReadFile(repository, name)
		if !tagged.Match(source) {
			return err
		}
		for _, match := range test.FindAllStringSubmatch(string(source), -1) {
			if !strings.HasPrefix(match[1], "TestIntegration") && !strings.HasPrefix(match[1], "TestRehearsal") {
				t.Errorf("%s: nothing runs %s; begin its name with TestIntegration", name, match[1])
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}
