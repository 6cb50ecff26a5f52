package directive_test

import (
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/toolgen-dev/toolgen/generator/internal/diag"
	"github.com/toolgen-dev/toolgen/generator/internal/directive"
)

type scanned struct {
	*directive.File
	fset   *token.FileSet
	syntax *ast.File
	diags  []diag.Diagnostic
}

func tryScan(src string) (scanned, error) {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "", src, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		return scanned{}, err
	}
	diags := diag.NewList(fset)
	found := directive.Scan(fset, file, diags)
	return scanned{found, fset, file, diags.Sorted()}, nil
}

func scan(t *testing.T, src string) scanned {
	t.Helper()
	s, err := tryScan(src)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func scanClean(t *testing.T, src string) scanned {
	t.Helper()
	s := scan(t, src)
	if len(s.diags) > 0 {
		t.Fatalf("unexpected mistakes %v in\n%s", s.diags, src)
	}
	return s
}

// onFunc puts comment lines above a function. The first is line 3.
func onFunc(lines ...string) string {
	return "package p\n\n" + strings.Join(lines, "\n") + "\nfunc F() {}\n"
}

func (s scanned) firstFunc() directive.List {
	return s.Decls[s.syntax.Decls[0].(*ast.FuncDecl).Name.Pos()]
}

func crlf(src string) string {
	return strings.ReplaceAll(src, "\n", "\r\n")
}

var noPositions = cmpopts.IgnoreTypes(token.NoPos)

func TestValues(t *testing.T) {
	for _, tt := range []struct {
		written, value string
		form           directive.Form
	}{
		{`secret`, "true", directive.Flag},
		{`secret=false`, "false", directive.Bare},
		{`pattern=^[A-Z]{0,3}=$`, "^[A-Z]{0,3}=$", directive.Bare},
		{`default=https://example.com//a`, "https://example.com//a", directive.Bare},
		{`default=it's`, "it's", directive.Bare},
		{`default=""`, "", directive.Quoted},
		{`default="a \"b\" // c\\"`, `a "b" // c\`, directive.Quoted},
		{`default="caf\u00e9 “x”"`, "café “x”", directive.Quoted},
		{`default="\ud83d\ude00\/"`, "😀/", directive.Quoted},
		{"enum=`[\"a, b\", \"\\d\"]`", `["a, b", "\d"]`, directive.Raw},
	} {
		for _, end := range []string{"", " \t", " // why, in a few words", "\r"} {
			key, _, _ := strings.Cut(tt.written, "=")
			s := scanClean(t, onFunc("//toolgen:tool", "//toolgen:param\tx  "+tt.written+end))
			want := directive.List{{Kind: directive.Param, Subject: "x", Options: directive.Options{{Key: key, Value: tt.value, Form: tt.form}}}}
			if diff := cmp.Diff(want, s.firstFunc().Of(directive.Param), noPositions); diff != "" {
				t.Errorf("%q (-want +got):\n%s", tt.written+end, diff)
			}
		}
	}
}

func TestAccepted(t *testing.T) {
	for _, line := range []string{
		"tool approval cache timeout=none retries=0",
		"tool approval=Risky cache=10m timeout=1m30s retry_on=any retry_interval=5ms",
		`tool approval=false cache=false name=_a-1 title="A b" doc=numpy`,
		"tool readonly=false destructive guard=check before=B after=A",
		"param x required optional=false minlen=0 maxlen=0 format=date-time",
		"param x inject secret",
		"tool stop // see also //toolgen:param",
		`param "a b" inject=false min=1`,
		`example {"a": "} // b"} // a remark`,
	} {
		scanClean(t, onFunc("//toolgen:tool", "//toolgen:"+line))
	}
}

func TestOptionsLayer(t *testing.T) {
	s := scanClean(t, "//toolgen:defaults approval strict timeout=1s\n\n"+onFunc("//toolgen:tool approval=false", `//toolgen:tool timeout=2s title="false"`))
	options := append(s.Package.Options(), s.firstFunc().Options()...)
	timeout, _ := options.Get("timeout")
	got := []any{options.On("approval"), options.On("strict"), options.On("stop"), options.On("title"), timeout.Value, s.fset.Position(timeout.ValuePos()).String()}
	if diff := cmp.Diff([]any{false, true, false, true, "2s", "6:24"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestDeclsMatchTypeObjects(t *testing.T) {
	s := scanClean(t, `//toolgen:defaults func=All
package p

import "io"

//toolgen:tool
func Func(arg struct {
	Inner int //toolgen:field min=1
}) {
	//toolgen:map io.Reader decode=D
}

//toolgen:map io.Reader encode=E
//toolgen:type
type Struct struct {
	//toolgen:field min=1
	A, B int //toolgen:field max=2
	//toolgen:field optional
	*io.SectionReader
	Box[int] //toolgen:field optional
}

//toolgen:tool
func (Struct) Method() {}

type (
	//toolgen:schema {}
	Box[T any] struct{}
	//toolgen:defaults prefix=web_
	Iface interface {
		//toolgen:tool
		Search()
	}
)
`)
	info := &types.Info{Defs: map[*ast.Ident]types.Object{}}
	if _, err := (&types.Config{Importer: importer.Default()}).Check("p", s.fset, []*ast.File{s.syntax}, info); err != nil {
		t.Fatal(err)
	}
	got := map[string]string{"package": outline(s.Package)}
	for _, object := range info.Defs {
		if object != nil && s.Decls[object.Pos()] != nil {
			got[fmt.Sprint(object.Name(), "@", s.fset.Position(object.Pos()).Line)] = outline(s.Decls[object.Pos()])
		}
	}
	want := map[string]string{
		"package": "defaults func; map decode encode", "Func@7": "tool", "Inner@8": "field min", "Struct@15": "type",
		"A@17": "field min; field max", "B@17": "field min; field max", "SectionReader@19": "field optional", "Box@20": "field optional",
		"Method@24": "tool", "Box@28": "schema", "Iface@30": "defaults prefix", "Search@32": "tool",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func outline(list directive.List) string {
	var parts []string
	for _, d := range list {
		part := string(d.Kind)
		for _, o := range d.Options {
			part += " " + o.Key
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, "; ")
}

func TestWrongOptionsAreDropped(t *testing.T) {
	s := scan(t, onFunc("//toolgen:tool timeout=5 readonly bogus destructive stop stop retries=1"))
	if got, want := outline(s.firstFunc()), "tool readonly stop retries"; got != want || len(s.diags) != 4 {
		t.Errorf("got %q and %v, want %q and four mistakes", got, s.diags, want)
	}
}

func BenchmarkScan(b *testing.B) {
	fset := token.NewFileSet()
	tool := "// F does it.\n//\n// Args:\n//   - x: A number.\n//\n//toolgen:tool readonly timeout=5s\n//toolgen:param x min=1 default=3\nfunc F(x int) {}\n\n"
	file, err := parser.ParseFile(fset, "", "package p\n\n"+strings.Repeat(tool, 1000), parser.ParseComments)
	if err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		directive.Scan(fset, file, diag.NewList(fset))
	}
}
