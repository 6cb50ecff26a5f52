package analyzer_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"go/build"
	"go/parser"
	"go/token"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/txtar"

	"github.com/toolgen-dev/toolgen/generator/analyzer"
	"github.com/toolgen-dev/toolgen/generator/cli"
	"github.com/toolgen-dev/toolgen/generator/internal/scripttest"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// passes returns what a driver makes of a folder: a pass for the package with its tests, and one for any external tests.
func passes(dir string, report func(*token.FileSet, analysis.Diagnostic)) (all []*analysis.Pass) {
	pkg, _ := build.ImportDir(dir, 0) // it lists the files of a broken package too
	for _, names := range [][]string{slices.Concat(pkg.GoFiles, pkg.CgoFiles, pkg.TestGoFiles), pkg.XTestGoFiles} {
		fset := token.NewFileSet()
		pass := &analysis.Pass{Fset: fset, ReadFile: os.ReadFile, Report: func(d analysis.Diagnostic) { report(fset, d) }}
		for _, name := range names {
			file, _ := parser.ParseFile(fset, filepath.Join(dir, name), nil, parser.ParseComments) // a syntax error is for the analyzer to report
			pass.Files = append(pass.Files, file)
		}
		for _, name := range pkg.IgnoredGoFiles {
			pass.IgnoredFiles = append(pass.IgnoredFiles, filepath.Join(dir, name))
		}
		if len(names) > 0 {
			all = append(all, pass)
		}
	}
	return all
}

// verdict spells a problem. Check and the analyzer speak of output at different positions, and with different commands.
func verdict(kind string, pos token.Position, message string) string {
	if kind != "mistake" {
		message, _, _ = strings.Cut(message, ";")
		return kind + ": " + message
	}
	return fmt.Sprintf("%s:%d:%d: %s", must(filepath.Abs(pos.Filename)), pos.Line, pos.Column, message)
}

func checked(t *testing.T, dir string) (verdicts []string) {
	var out, complaint bytes.Buffer
	cli.Run(t.Context(), []string{"check", "--format=json", dir}, nil, &out, &complaint)
	var report struct {
		Problems []struct {
			Kind, File, Message string
			Line, Column        int
		}
	}
	if err := json.Unmarshal(out.Bytes(), &report); err != nil {
		t.Fatalf("check %s: %s", dir, &complaint)
	}
	for _, p := range report.Problems {
		verdicts = append(verdicts, verdict(p.Kind, token.Position{Filename: p.File, Line: p.Line, Column: p.Column}, p.Message))
	}
	return slices.Sorted(slices.Values(verdicts))
}

// compare holds the analyzer to check in one folder, and returns what they found.
func compare(t *testing.T, dir string) (got []string) {
	all := passes(dir, func(fset *token.FileSet, d analysis.Diagnostic) {
		got = append(got, verdict(d.Category, fset.PositionFor(d.Pos, false), d.Message))
	})
	if all == nil {
		return nil
	}
	for _, pass := range all {
		if _, err := analyzer.New().Run(pass); err != nil {
			t.Fatal(err)
		}
	}
	slices.Sort(got)
	if diff := cmp.Diff(checked(t, dir), got); diff != "" {
		t.Errorf("%s (-check +analyzer):\n%s", dir, diff)
	}
	return got
}

// unpack enters a module with the files of a script, and returns its folders.
func unpack(t *testing.T, root, script string) (dirs []string) {
	work := must(filepath.EvalSymlinks(t.TempDir()))
	if err := os.CopyFS(work, must(txtar.FS(must(txtar.ParseFile(script))))); err != nil {
		t.Fatal(err)
	}
	if err := scripttest.AddModule(work, root); err != nil {
		t.Fatal(err)
	}
	t.Chdir(work)
	t.Setenv("GOPROXY", "off")
	_ = filepath.WalkDir(work, func(path string, entry fs.DirEntry, _ error) error { // the function returns no error
		if _, err := os.Stat(filepath.Join(path, "go.mod")); path != work && (err == nil || entry.Name() == "replay") {
			return fs.SkipDir
		}
		if entry.IsDir() {
			dirs = append(dirs, path)
		}
		return nil
	})
	return dirs
}

func TestAgreesWithCheck(t *testing.T) {
	if testing.Short() {
		t.Skip("runs the go command for each package")
	}
	root := must(filepath.Abs("../.."))
	for _, folder := range []string{"mistakes", "golden"} {
		for _, script := range must(filepath.Glob(filepath.Join(root, "testdata", folder, "*.txtar"))) {
			t.Run(folder+"/"+filepath.Base(script), func(t *testing.T) {
				found := 0
				for _, dir := range unpack(t, root, script) {
					verdicts := compare(t, dir)
					found += len(verdicts)
					if verdicts != nil && cli.Run(t.Context(), []string{dir}, nil, io.Discard, io.Discard) == 0 && compare(t, dir) != nil {
						t.Errorf("%s has problems just after generating", dir)
					}
				}
				if t.Logf("%d problems", found); found == 0 {
					t.Error("nothing was compared")
				}
			})
		}
	}
}

// BenchmarkNoDirective runs the analyzer on net/http with its tests.
func BenchmarkNoDirective(b *testing.B) {
	pass := passes(must(build.Import("net/http", "", build.FindOnly)).Dir, func(_ *token.FileSet, d analysis.Diagnostic) { b.Error(d.Message) })[0]
	for b.Loop() {
		if _, err := analyzer.New().Run(pass); err != nil {
			b.Fatal(err)
		}
	}
}
