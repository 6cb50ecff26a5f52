package builtin_test

import (
	"bytes"
	"cmp"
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

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/registry"
)

const reference = "../../../docs/reference/builtins.md"

const preface = `<!-- Generated from the tools and their packages' doc comments by "make generate". Do not edit. -->

# Built-in tools

Each tool's name is also its ´type´ in [tools.yaml](tools-yaml.md). The descriptions are those that the model reads.
´*´ marks what is required, and a value is a string unless a type is given. A duration has a unit, as in ´90s´ or ´1h30m´.
´toolrun schema´ has the exact bounds and the results' fields.

| Family | Tools |
|---|---|
`

func TestReferenceIsCurrent(t *testing.T) {
	var page strings.Builder
	page.WriteString(strings.ReplaceAll(preface, "´", "`"))
	all := families(t)
	for _, f := range all {
		fmt.Fprintf(&page, "| [%s](#%[1]s) | %s |\n", f.name, codeList(f.tools))
	}
	_, common, _ := strings.Cut(packageDoc(t, ".", "builtin"), "Each family")
	common = strings.Replace(markdown(common), "### What they share {#hdr-What_they_share}", "## What they share", 1)
	fmt.Fprintf(&page, "\nIn Go, importing `runtime/ext/builtin` registers them all. Each family %s\n\n## Shared config\n\n", common)
	shared := sharedKeys(t, all)
	page.WriteString(list(shared, nil))
	for _, f := range all {
		f.write(t, &page, shared)
	}
	current := []byte(page.String())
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
	f.notes = markdown(repeated.ReplaceAllString(packageDoc(t, name, name), ""))
	return f
}

// repeated matches what the page says elsewhere: a sentence that only lists tools, and a pointer to what they share.
var repeated = regexp.MustCompile(`^Package \w+ has the tools (\w+,\s+)*\w+\s+and\s+\w+\.\s+|Package builtin gives .*`)

func packageDoc(t *testing.T, dir, name string) string {
	t.Helper()
	sources, _ := filepath.Glob(filepath.Join(dir, "*.go"))
	for _, source := range sources {
		file, err := parser.ParseFile(token.NewFileSet(), source, nil, parser.PackageClauseOnly|parser.ParseComments)
		if err != nil {
			t.Fatal(err)
		}
		if text := file.Doc.Text(); strings.HasPrefix(text, "Package "+name) {
			return text
		}
	}
	t.Fatalf("package %s has no doc comment", name)
	return ""
}

// markdown converts doc text. An underscore within a word needs no escape, and is in most of the tools' names.
func markdown(text string) string {
	return strings.TrimSpace(strings.ReplaceAll(string(new(doc.Package).Markdown(text)), `\_`, "_"))
}

// A config is the keys that some of a family's tools have.
type config struct {
	keys  []property
	tools []string
}

func (f family) configs(t *testing.T) (all []config) {
	t.Helper()
	types := registry.Default.Types()
	for _, name := range f.tools {
		keys := properties(t, types[slices.IndexFunc(types, func(typ registry.Type) bool { return typ.Name == name })].ConfigSchema)
		if i := slices.IndexFunc(all, func(c config) bool { return slices.Equal(c.keys, keys) }); i >= 0 {
			all[i].tools = append(all[i].tools, name)
		} else if keys != nil {
			all = append(all, config{keys, []string{name}})
		}
	}
	return all
}

// sharedKeys returns those that mean the same in several families.
func sharedKeys(t *testing.T, all []family) (shared []property) {
	t.Helper()
	first := map[property]string{}
	for _, f := range all {
		for _, c := range f.configs(t) {
			for _, key := range c.keys {
				if first[key] = cmp.Or(first[key], f.name); first[key] != f.name && !slices.Contains(shared, key) {
					shared = append(shared, key)
				}
			}
		}
	}
	return shared
}

func (f family) write(t *testing.T, w *strings.Builder, shared []property) {
	t.Helper()
	fmt.Fprintf(w, "\n## %s\n\n%s\n", f.name, f.notes)
	var keys, args []property
	for _, c := range f.configs(t) {
		heading := "Config"
		if len(c.tools) < len(f.tools) {
			heading += " of " + codeList(c.tools)
		}
		own, named := without(c.keys, shared)
		fmt.Fprintf(w, "\n%s:\n\n%s%s", heading, mention(named, "[shared](#shared-config)"), list(own, keys))
		keys = append(keys, own...)
	}
	for _, name := range f.tools {
		tool := create(t, t.TempDir(), name, contracts[name].configs[0])
		text := strings.ReplaceAll(markdown(strings.TrimPrefix(tool.Description, name+" ")), "\n\n", " ")
		fmt.Fprintf(w, "\n**`%s`**%s %s\n", name, hints(tool.Config), strings.ToLower(text[:1])+text[1:])
		if own := properties(t, tool.InputSchema); own != nil {
			fmt.Fprintf(w, "\n%s", list(own, args))
			args = append(args, own...)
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

func codeList(names []string) string { return "`" + strings.Join(names, "`, `") + "`" }
