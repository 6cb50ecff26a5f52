package generator_test

import (
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/toolgen-dev/toolgen/generator"
	"github.com/toolgen-dev/toolgen/generator/internal/directive"
)

// Each folder of testdata/released has sources, one release's output for them, and tests.
// The Makefile runs those tests on that output.

func glob(t *testing.T, pattern string) []string {
	t.Helper()
	paths, err := filepath.Glob(pattern)
	if len(paths) == 0 {
		t.Fatalf("nothing matches %s: %v", pattern, err)
	}
	return paths
}

func TestReleasedSourcesPassTheirTestsWithTodaysOutput(t *testing.T) {
	t.Parallel()
	for _, dir := range glob(t, "../testdata/released/v*") {
		out, err := generator.Generate(t.Context(), generator.Config{Dir: dir})
		if err != nil || len(out.Files) == 0 {
			t.Fatalf("%s: %v %v", dir, err, out.Diagnostics)
		}
		cmd := exec.CommandContext(t.Context(), "go", "test", "-C", dir, "-overlay", overlayOf(t, out))
		if report, err := cmd.CombinedOutput(); err != nil {
			t.Errorf("%s: %v\n%s", dir, err, report)
		}
	}
}

// overlayOf returns a file that shows the go command out in place of the frozen output.
func overlayOf(t *testing.T, out generator.Output) string {
	dir := t.TempDir()
	write := func(name string, content []byte) string {
		path := filepath.Join(dir, name)
		if err := os.WriteFile(path, content, 0o666); err != nil {
			t.Fatal(err)
		}
		return path
	}
	replace := map[string]string{}
	for _, orphan := range out.Orphans {
		replace[orphan] = ""
	}
	for _, file := range out.Files {
		replace[file.Path] = write(filepath.Base(file.Path), file.Content)
	}
	overlay, err := json.Marshal(map[string]map[string]string{"Replace": replace})
	if err != nil {
		t.Fatal(err)
	}
	return write("overlay.json", overlay)
}

func releasedText(t *testing.T, pattern string) string {
	var text strings.Builder
	for _, path := range glob(t, "../testdata/released/v*/"+pattern) {
		content, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		text.Write(content)
	}
	return text.String()
}

func TestReleasedSourcesUseEveryDirective(t *testing.T) {
	sources := releasedText(t, "*.go")
	rows := regexp.MustCompile("(?m)^## `(//toolgen:\\w+)|^\\| `(\\w+)").FindAllStringSubmatch(directive.Reference(), -1)
	if len(rows) == 0 {
		t.Fatal("found no directives in the reference")
	}
	var kind string
	for _, row := range rows {
		if row[1] != "" {
			kind = row[1]
		}
		if !regexp.MustCompile(kind + `\b(.* )?` + row[2] + `\b`).MatchString(sources) {
			t.Errorf("no released source has %s %s; see docs/releasing.md", kind, row[2])
		}
	}
}

func TestReleasedOutputUsesAllOfCodec(t *testing.T) {
	output := releasedText(t, "*_gen.go")
	for _, path := range glob(t, "../runtime/codec/*.go") {
		if strings.HasSuffix(path, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		for _, use := range usesOf(file) {
			if !regexp.MustCompile(use).MatchString(output) {
				t.Errorf("%s: no released output matches %s; see docs/releasing.md", path, use)
			}
		}
	}
}

// usesOf returns a pattern for the use of each name that a file of codec exports.
func usesOf(file *ast.File) (patterns []string) {
	ast.FileExports(file)
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncDecl:
			if node.Recv == nil {
				patterns = append(patterns, `codec\.`+node.Name.Name+`\b`)
			} else if ast.IsExported(receiverName(node)) {
				patterns = append(patterns, `\.`+node.Name.Name+`\b`)
			}
			return false
		case *ast.ValueSpec:
			for _, name := range node.Names {
				patterns = append(patterns, `codec\.`+name.Name+`\b`)
			}
		case *ast.StructType:
			for _, field := range node.Fields.List {
				for _, name := range field.Names {
					patterns = append(patterns, `\.`+name.Name+`\b|\b`+name.Name+`:`)
				}
			}
		}
		return true
	})
	return patterns
}

func receiverName(method *ast.FuncDecl) string {
	for node := range ast.Preorder(method.Recv.List[0].Type) {
		if name, ok := node.(*ast.Ident); ok {
			return name.Name
		}
	}
	return ""
}
