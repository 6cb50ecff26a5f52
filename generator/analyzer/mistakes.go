package analyzer

import (
	"bytes"
	"fmt"
	"go/token"
	"os"
	"path/filepath"
	"regexp"

	"golang.org/x/tools/go/analysis"

	"github.com/toolgen-dev/toolgen/generator/internal/diag"
)

// A text is a file as it is saved, with its positions in the pass.
type text struct {
	*token.File
	content []byte
}

func reportMistakes(pass *analysis.Pass, dir string, mistakes diag.Mistakes) error {
	own := map[string]*token.File{}
	for _, file := range pass.Files {
		own[pathOf(pass.Fset, file)] = pass.Fset.File(file.FileStart)
	}
	texts := map[string]text{}
	for _, mistake := range mistakes {
		path := mistake.Pos.Filename
		if own[path] == nil && (isTest(path) || isExternalTest(pass)) {
			continue // the package's other pass reports it
		}
		if texts[path].File == nil {
			content, err := os.ReadFile(path)
			if err != nil {
				return fmt.Errorf("%v: %w", mistake, err)
			}
			texts[path] = place(pass.Fset, own[path], path, content)
		}
		d := analysis.Diagnostic{Pos: texts[path].Pos(mistake.Pos.Offset), Category: "mistake", Message: mistake.Message}
		if filepath.Dir(path) == dir {
			d.SuggestedFixes = texts[path].fixes(mistake)
		}
		pass.Report(d)
	}
	return nil
}

// place gives positions to a file that the pass lacks, or holds in another form: one of another build or package, or one for cgo.
func place(fset *token.FileSet, parsed *token.File, path string, content []byte) text {
	if parsed == nil || parsed.Name() != path || parsed.Size() != len(content) {
		parsed = fset.AddFile(path, -1, len(content))
		parsed.SetLinesForContent(content)
	}
	return text{parsed, content}
}

func (t text) fixes(mistake diag.Diagnostic) []analysis.SuggestedFix {
	fix, start := mistake.Fix, min(mistake.Pos.Offset, len(t.content))
	wholeWord, err := regexp.Compile(`(?:^|[^\pL\pN_])(` + regexp.QuoteMeta(fix.Old) + `)(?:$|[^\pL\pN_])`)
	if fix.Old == "" || err != nil {
		return nil
	}
	line, _, _ := bytes.Cut(t.content[start:], []byte("\n"))
	match := wholeWord.FindSubmatchIndex(line)
	if match == nil {
		return nil
	}
	return []analysis.SuggestedFix{{
		Message:   "Write " + fix.New,
		TextEdits: []analysis.TextEdit{{Pos: t.Pos(start + match[2]), End: t.Pos(start + match[3]), NewText: []byte(fix.New)}},
	}}
}
