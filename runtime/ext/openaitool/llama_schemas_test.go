//go:build integration

package openaitool_test

import (
	"bytes"
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime/codec"
)

var sectionHeader = regexp.MustCompile(`(?m)^-- (.+) --\n`)

// generatedSchemas returns the distinct input schemas of the generator's golden files and samples, and of the built-in tools.
func generatedSchemas(t *testing.T) []json.RawMessage {
	var schemas []json.RawMessage
	for _, archive := range readAll(t, "../../../testdata/golden/*.txtar") {
		sections := sectionHeader.Split(archive, -1)[1:]
		for i, header := range sectionHeader.FindAllStringSubmatch(archive, -1) {
			switch name := header[1]; {
			case strings.HasSuffix(name, "_gen.golden"):
				schemas = append(schemas, schemasInSource(t, sections[i])...)
			case strings.HasPrefix(name, "schema"):
				var listed []struct{ InputSchema json.RawMessage }
				if err := json.Unmarshal([]byte(sections[i]), &listed); err != nil {
					t.Fatal(name, err)
				}
				for _, tool := range listed {
					schemas = append(schemas, codec.Schema(string(tool.InputSchema)))
				}
			}
		}
	}
	for _, source := range slices.Concat(readAll(t, "../../../generator/internal/sample/*_gen.go"), readAll(t, "../builtin/*/*_gen.go")) {
		schemas = append(schemas, schemasInSource(t, source)...)
	}
	slices.SortFunc(schemas, func(a, b json.RawMessage) int { return bytes.Compare(a, b) })
	return slices.CompactFunc(schemas, func(a, b json.RawMessage) bool { return bytes.Equal(a, b) })
}

func readAll(t *testing.T, pattern string) (contents []string) {
	paths, _ := filepath.Glob(pattern)
	if paths == nil {
		t.Fatal("nothing matches", pattern)
	}
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		contents = append(contents, string(content))
	}
	return contents
}

// schemasInSource works out each InputSchema of a generated file, whose pieces are literals and constants.
func schemasInSource(t *testing.T, source string) (schemas []json.RawMessage) {
	file, err := parser.ParseFile(token.NewFileSet(), "", source, parser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	named := map[string]ast.Expr{}
	var fields []ast.Expr
	for node := range ast.Preorder(file) {
		if spec, ok := node.(*ast.ValueSpec); ok && len(spec.Values) == 1 {
			named[spec.Names[0].Name] = spec.Values[0]
		} else if field, ok := node.(*ast.KeyValueExpr); ok {
			if key, ok := field.Key.(*ast.Ident); ok && key.Name == "InputSchema" {
				fields = append(fields, field.Value)
			}
		}
	}
	var spell func(...ast.Expr) string
	spell = func(pieces ...ast.Expr) (text string) {
		for _, piece := range pieces {
			switch p := piece.(type) {
			case *ast.BasicLit:
				literal, _ := strconv.Unquote(p.Value)
				text += literal
			case *ast.Ident:
				text += spell(named[p.Name])
			case *ast.BinaryExpr:
				text += spell(p.X, p.Y)
			case *ast.CallExpr:
				text += spell(p.Args...)
			default:
				t.Fatalf("a schema has a piece of the type %T", piece)
			}
		}
		return text
	}
	for _, field := range fields {
		schemas = append(schemas, codec.Schema(spell(field)))
	}
	return schemas
}

// valueRules are the keywords that a grammar enforces only in part, or not at all.
var valueRules = strings.Fields(`pattern format contentEncoding minLength maxLength minimum maximum exclusiveMinimum exclusiveMaximum
	multipleOf uniqueItems minItems maxItems minProperties maxProperties propertyNames not`)

// structureOf keeps of a schema its types, keys, required keys, enums and unions.
func structureOf(t *testing.T, schema json.RawMessage) json.RawMessage {
	var strip func(value any, ofNames bool)
	strip = func(value any, ofNames bool) {
		switch v := value.(type) {
		case []any:
			for _, item := range v {
				strip(item, false)
			}
		case map[string]any:
			maps.DeleteFunc(v, func(key string, _ any) bool { return !ofNames && slices.Contains(valueRules, key) })
			for key, inner := range v {
				strip(inner, !ofNames && (key == "properties" || key == "$defs"))
			}
		}
	}
	var tree any
	decoder := json.NewDecoder(bytes.NewReader(schema))
	decoder.UseNumber()
	if err := decoder.Decode(&tree); err != nil {
		t.Fatal(err)
	}
	strip(tree, false)
	structure, err := json.Marshal(tree)
	if err != nil {
		t.Fatal(err)
	}
	return structure
}
