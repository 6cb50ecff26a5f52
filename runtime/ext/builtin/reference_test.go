package builtin_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"go/build"
	"go/doc"
	"go/parser"
	"go/token"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/registry"
)

const reference = "../../../docs/builtins.md"

const preface = `<!-- Generated from the tools and their packages' doc comments by "make generate". Do not edit. -->

# Built-in tools

Each tool's name is also its ´type´ in [tools.yaml](tools-yaml.md). The descriptions are those that the model reads, and
´*´ marks what is required. ´toolrun schema´ has the exact bounds and the results' fields.

In Go, importing ´runtime/ext/builtin´ registers them all. Each family is a package below it, which links only its own
libraries: its ´New´ functions take the same configuration, and the result has ´Tools()´ and a method for each tool, such
as ´ReadFileTool()´. A tool with no configuration comes from a function, such as ´calc.CalculatorTool()´. With no
tools.yaml, the working directory stands for its folder.

| Family | Tools |
|---|---|
`

func TestReferenceIsCurrent(t *testing.T) {
	var index, sections strings.Builder
	for _, f := range families(t) {
		fmt.Fprintf(&index, "| [%s](#%[1]s) | %s |\n", f.name, codeList(f.tools))
		f.write(t, &sections)
	}
	current := []byte(strings.ReplaceAll(preface, "´", "`") + index.String() + sections.String())
	if os.Getenv("UPDATE") != "" {
		if err := os.WriteFile(reference, current, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if saved, err := os.ReadFile(reference); err != nil || !bytes.Equal(saved, current) {
		t.Errorf("%s is out of date (%v); run this test with UPDATE=1", reference, err)
	}
}

type family struct {
	name  string
	tools []string
	// notes is the package's doc comment, as Markdown.
	notes string
}

// families reads the packages that builtin imports. A tool belongs to the one whose register.go names it.
func families(t *testing.T) (all []family) {
	t.Helper()
	pkg, err := build.ImportDir(".", 0)
	if err != nil {
		t.Fatal(err)
	}
	var listed []string
	for _, imported := range pkg.Imports {
		f := readFamily(t, path.Base(imported))
		all, listed = append(all, f), append(listed, f.tools...)
	}
	if len(listed) != len(contracts) {
		t.Fatalf("the families have %d tools, want %d: %v", len(listed), len(contracts), listed)
	}
	return all
}

var definition = regexp.MustCompile(`"(\w+)": +"`)

func readFamily(t *testing.T, name string) family {
	t.Helper()
	f := family{name: name}
	register, err := os.ReadFile(filepath.Join(name, "register.go"))
	if err != nil {
		t.Fatal(err)
	}
	for _, match := range definition.FindAllSubmatch(register, -1) {
		f.tools = append(f.tools, string(match[1]))
	}
	sources, _ := filepath.Glob(filepath.Join(name, "*.go"))
	for _, source := range sources {
		file, err := parser.ParseFile(token.NewFileSet(), source, nil, parser.PackageClauseOnly|parser.ParseComments)
		if err != nil {
			t.Fatal(err)
		}
		if text := file.Doc.Text(); strings.HasPrefix(text, "Package "+name) {
			f.notes = markdown(text)
		}
	}
	return f
}

// markdown converts doc text. An underscore within a word needs no escape, and is in most of the tools' names.
func markdown(text string) string {
	return strings.TrimSpace(strings.ReplaceAll(string(new(doc.Package).Markdown(text)), `\_`, "_"))
}

func (f family) write(t *testing.T, w *strings.Builder) {
	t.Helper()
	fmt.Fprintf(w, "\n## %s\n\n%s\n", f.name, f.notes)
	var tables []string
	users := map[string][]string{}
	for _, typ := range registry.Default.Types() {
		if table := rows(t, typ.ConfigSchema); table != "" && slices.Contains(f.tools, typ.Name) {
			if users[table] == nil {
				tables = append(tables, table)
			}
			users[table] = append(users[table], typ.Name)
		}
	}
	for _, table := range tables {
		heading := "Config"
		if len(users[table]) < len(f.tools) {
			heading += " of " + codeList(users[table])
		}
		fmt.Fprintf(w, "\n| %s | Type | Meaning |\n|---|---|---|\n%s", heading, table)
	}
	for _, name := range f.tools {
		tool := create(t, t.TempDir(), name, contracts[name].configs[0])
		text := strings.ReplaceAll(markdown(strings.TrimPrefix(tool.Description, name+" ")), "\n\n", " ")
		fmt.Fprintf(w, "\n**`%s`**%s %s\n", name, hints(tool.Config), strings.ToLower(text[:1])+text[1:])
		if table := rows(t, tool.InputSchema); table != "" {
			fmt.Fprintf(w, "\n| Argument | Type | Meaning |\n|---|---|---|\n%s", table)
		}
	}
}

func hints(config runtime.Config) string {
	var words []string
	for word, set := range map[string]bool{"readonly": config.ReadOnly, "idempotent": config.Idempotent, "destructive": config.Destructive} {
		if set {
			words = append(words, word)
		}
	}
	slices.Sort(words)
	if limit := config.Timeout; limit != nil && *limit > 0 {
		words = append(words, "timeout "+strings.Replace(limit.String(), "m0s", "m", 1))
	}
	if len(words) == 0 {
		return ""
	}
	return " (" + strings.Join(words, ", ") + ")"
}

// A schema is as much of a JSON Schema as the page shows.
type schema struct {
	Type        any
	Format      string
	Description string
	Default     json.RawMessage
	Enum        []string
	Required    []string
	Properties  json.RawMessage
}

func rows(t *testing.T, object json.RawMessage) string {
	t.Helper()
	var s schema
	if err := json.Unmarshal(object, &s); err != nil {
		t.Fatal(err)
	}
	return s.rows(t, "")
}

// rows has a row for each property, in the order of declaration, and for those of the objects within.
func (s schema) rows(t *testing.T, prefix string) (table string) {
	t.Helper()
	if s.Properties == nil {
		return ""
	}
	var order yaml.MapSlice
	var properties map[string]schema
	if err := cmp.Or(json.Unmarshal(s.Properties, &properties), yaml.Unmarshal(s.Properties, &order)); err != nil {
		t.Fatal(err)
	}
	for _, item := range order {
		name := fmt.Sprint(item.Key)
		p, label := properties[name], "`"+prefix+name+"`"
		if p.Description == "" {
			t.Errorf("%s has no description in %s", label, s.Properties)
		}
		if slices.Contains(s.Required, name) {
			label += `\*`
		}
		table += fmt.Sprintf("| %s | %s | %s |\n", label, p.kind(), p.meaning()) + p.rows(t, prefix+name+".")
	}
	return table
}

func (s schema) kind() string {
	switch {
	case s.Enum != nil:
		return codeList(s.Enum)
	case s.Type == nil:
		return "any"
	}
	return cmp.Or(s.Format, strings.ReplaceAll(strings.Trim(fmt.Sprint(s.Type), "[]"), " ", " or "))
}

func (s schema) meaning() string {
	var lines []string
	for line := range strings.Lines(s.Description) {
		if line := markdown(strings.TrimPrefix(line, "- ")); line != "" {
			lines = append(lines, strings.ReplaceAll(line, "|", `\|`))
		}
	}
	text := strings.Join(lines, "<br>")
	if s.Default != nil {
		text += fmt.Sprintf(" Default: `%s`.", strings.Trim(string(s.Default), `"`))
	}
	return text
}

func codeList(names []string) string { return "`" + strings.Join(names, "`, `") + "`" }
