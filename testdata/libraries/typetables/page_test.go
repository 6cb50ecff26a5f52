package typetables

import (
	"cmp"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime"
)

const (
	pagePath = "../../../docs/reference/type-tables.md"
	heading  = "<!-- Generated from the samples in testdata/libraries/typetables by `make generate`. Do not edit. -->\n\n# Type tables\n\n" +
		"These tables show the schemas that toolgen generates for sample declarations, and what a model reads from sample functions.\n" +
		"[Types](types.md) is the place to start.\n"
)

func TestPageIsCurrent(t *testing.T) {
	set, err := runtime.NewToolset(Tools())
	if err != nil {
		t.Fatal(err)
	}
	p := &page{t: t, set: set}
	p.WriteString(heading)
	for _, name := range []string{"types.go", "tags.go", "results.go", "messages.go"} {
		p.addFile(name)
	}
	if os.Getenv("UPDATE") == "1" {
		if err := os.WriteFile(pagePath, []byte(p.String()), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if read(t, pagePath) != p.String() {
		t.Errorf("%s is stale; run make generate", pagePath)
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// A page is the Markdown that has been made so far.
type page struct {
	strings.Builder
	t   *testing.T
	set *runtime.Toolset

	source string // of the file that is being read
	header string // of the table that the last row is in
}

func (p *page) addFile(name string) {
	p.source = read(p.t, name)
	file, err := parser.ParseFile(token.NewFileSet(), name, p.source, parser.ParseComments)
	if err != nil {
		p.t.Fatal(err)
	}
	for _, comment := range file.Comments {
		i := slices.IndexFunc(file.Decls, func(d ast.Decl) bool { return d.End() > comment.Pos() })
		var next *ast.FuncDecl
		if i >= 0 {
			next, _ = file.Decls[i].(*ast.FuncDecl)
		}
		if next != nil && next.Doc == comment {
			p.addSample(next)
		} else if i < 0 || comment.End() < file.Decls[i].Pos() {
			p.addText(comment.Text())
		}
	}
}

func (p *page) addSample(fn *ast.FuncDecl) {
	tools := Tools()
	tool := tools[slices.IndexFunc(tools, func(tool *runtime.Tool) bool {
		return strings.EqualFold(strings.ReplaceAll(tool.Name, "_", ""), fn.Name.Name)
	})]
	if fn.Type.Results != nil {
		p.addCall(fn, tool)
		return
	}
	p.addText(fn.Doc.Text())
	if fields, ok := fn.Type.Params.List[0].Type.(*ast.StructType); ok {
		p.addStruct(fields, tool)
	} else {
		p.addMessage(tool)
	}
}

// addCall adds a row for a function whose body is one return statement.
func (p *page) addCall(fn *ast.FuncDecl, tool *runtime.Tool) {
	batch, err := p.set.Run(p.t.Context(), []runtime.Call{{ID: "1", Name: tool.Name}})
	if err != nil {
		p.t.Fatal(err)
	}
	outcome := batch.Outcomes()[0]
	reads := code(strings.Split(strings.TrimPrefix(outcome.Text, tool.Name+": "), "\n")...)
	if outcome.Err != nil {
		reads = "An error: " + reads
	}
	returned := strings.TrimPrefix(p.text(fn.Body.List[0]), "return ")
	p.addRow("Results | Returned | The model reads | Notes", code(p.text(fn.Type.Results)), code(returned), reads, oneLine(fn.Doc))
}

func (p *page) addText(markdown string) {
	p.header = ""
	p.WriteString("\n" + markdown)
}

func (p *page) addRow(header string, cells ...string) {
	if header != p.header {
		p.addText("| " + header + " |\n|" + strings.Repeat("---|", len(cells)) + "\n")
		p.header = header
	}
	for _, cell := range cells {
		p.WriteString("| " + strings.ReplaceAll(cell, "|", `\|`) + " ")
	}
	p.WriteString("|\n")
}

// text returns a node's source. Each file is the first of its file set, so it starts at position 1.
func (p *page) text(node ast.Node) string { return p.source[node.Pos()-1 : node.End()-1] }

func oneLine(comments ...*ast.CommentGroup) string {
	var text string
	for _, comment := range comments {
		text = cmp.Or(text, comment.Text())
	}
	return strings.Join(strings.Fields(text), " ")
}

func code(lines ...string) string { return "`" + strings.Join(lines, "`<br>`") + "`" }
