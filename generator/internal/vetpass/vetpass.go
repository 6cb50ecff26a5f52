// Package vetpass tells, from comments alone, whether a package under analysis has to do with toolgen.
package vetpass

import (
	"bytes"
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/toolgen-dev/toolgen/generator/internal/directive"
	"github.com/toolgen-dev/toolgen/generator/internal/source"
	"github.com/toolgen-dev/toolgen/generator/internal/syntax"
)

// Concerns reports whether the package has a directive, a comment that was meant as one, or generated code.
// Of the files that the build leaves out, it parses only those with the word in them.
func Concerns(pass *analysis.Pass) bool {
	return len(pass.Files) > 0 && (slices.ContainsFunc(pass.Files, concerns) || slices.ContainsFunc(pass.IgnoredFiles, func(path string) bool {
		if !strings.HasSuffix(path, ".go") {
			return false
		}
		content, err := pass.ReadFile(path)
		if err != nil || !bytes.Contains(content, []byte(strings.Trim(syntax.DirectivePrefix, "/:"))) {
			return err != nil // the generator then says what is wrong
		}
		file, _ := parser.ParseFile(token.NewFileSet(), path, content, parser.ParseComments|parser.SkipObjectResolution) // a broken one has comments too
		return concerns(file)
	}))
}

func concerns(file *ast.File) bool {
	return len(file.Comments) > 0 && file.Comments[0].List[0].Text == source.Header || directive.Mentioned(file)
}
