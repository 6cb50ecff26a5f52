package tooltest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const commandPath = "github.com/toolgen-dev/toolgen/cmd/toolgen"

// packageDir is where go test starts a package's tests, any of which may then change directory.
var packageDir, _ = os.Getwd()

// Current fails the test unless the generated code of the package under test is up to date, as "toolgen check" has it.
// The tags are those that you give to toolgen's --tags, if any.
//
// It runs toolgen as a command, so your test does not link the generator. It uses the module's own toolgen if that has
// one as a tool, or else the one on PATH, or else the version that the module requires. It needs the source and the
// go command, so skip the test where its binary runs without them.
//
// go test caches the result until a file changes in the package or in one that it imports, even if only a comment does.
// That covers your module, your workspace and replaced folders.
func Current(t testing.TB, tags ...string) {
	t.Helper()
	tagsFlag := "--tags=" + strings.Join(tags, ",")
	if err := watchSources(t, tagsFlag); err != nil {
		t.Fatalf("cannot find the package's sources: %v", err)
	}
	words := append(toolgen(t), "check")
	if len(tags) > 0 {
		words = append(words, tagsFlag)
	}
	check := command(t, words...)
	var report strings.Builder
	check.Stderr = &report
	if diff, err := check.Output(); err != nil {
		t.Errorf("%s: %v\n%s%s", strings.Join(check.Args, " "), err, &report, firstLines(string(diff)))
	}
}

func command(t testing.TB, words ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), words[0], words[1:]...)
	cmd.Dir = packageDir
	return cmd
}

func toolgen(t testing.TB) []string {
	tools, _ := command(t, "go", "list", "-e", "-find", "tool").Output() // if the go command fails, it says why when it is run again
	if slices.Contains(strings.Fields(string(tools)), commandPath) {
		return []string{"go", "tool", commandPath}
	}
	if path, err := exec.LookPath("toolgen"); err == nil {
		watch(path)
		return []string{path}
	}
	return []string{"go", "run", commandPath}
}

// editable is the template that lists what the user can edit of a package: nothing if its module is in the module cache.
const editable = `{{with .Module}}{{if or .Main (and .Replace (not .Replace.Version))}}{{$.Dir}}
{{.GoMod}}
{{end}}{{end}}`

// watchSources makes the sources inputs of the test. A comment is no part of the
// test's binary, so go test would otherwise keep its cached result when a directive changes.
func watchSources(t testing.TB, tagsFlag string) error {
	list := command(t, "go", "list", "-e", "-deps", tagsFlag, "-f", editable)
	var complaint strings.Builder
	list.Stderr = &complaint
	paths, err := list.Output()
	if err != nil {
		return fmt.Errorf("go list: %w\n%s", err, &complaint)
	}
	for path := range strings.Lines(string(paths)) {
		if path = strings.TrimSpace(path); path != "" {
			watch(path)
		}
	}
	return nil
}

// watch opens a file or a folder, so that go test notes its state and that of its entries. As go test passes
// over a path that does not begin with the module's, one in another module is spelled from here, with "..".
func watch(path string) {
	if dir, err := filepath.EvalSymlinks(packageDir); err == nil {
		if rel, err := filepath.Rel(dir, path); err == nil {
			path = packageDir + string(filepath.Separator) + rel
		}
	}
	if file, err := os.Open(path); err == nil { // one that cannot be opened is noted too
		file.Close()
	}
}

// firstLines cuts a long diff, as that of a missing file is.
func firstLines(diff string) string {
	const most = 40
	if lines := strings.SplitAfterN(diff, "\n", most+1); len(lines) > most {
		return strings.Join(lines[:most], "") + "…"
	}
	return diff
}
