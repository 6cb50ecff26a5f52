package load

import (
	"errors"
	"go/parser"
	"go/scanner"
	"go/token"
	"sync"

	"github.com/toolgen-dev/toolgen/generator/internal/diag"
)

// parseAll parses sources, each at most once in a run. The positions of those
// parsed together rise in the order given.
func (l *loader) parseAll(sources []source) []*File {
	var jobs []func() *File
	l.mu.Lock()
	for _, src := range sources {
		if l.files[src.path] == nil {
			tok := l.fset.AddFile(src.path, -1, len(src.data))
			l.files[src.path] = sync.OnceValue(func() *File { return parse(tok, src.data) })
		}
		jobs = append(jobs, l.files[src.path])
	}
	l.mu.Unlock()
	return mapInParallel(jobs, func(job func() *File) *File { return job() })
}

// parse parses data, with the positions reserved by tok.
//
// The parser cannot be told to ignore //line comments. So it records them in a
// scratch file set, padded to give the same positions, and only the true line
// starts are kept.
func parse(tok *token.File, data []byte) *File {
	f := &File{Path: tok.Name()}
	scratch := token.NewFileSet()
	if gap := tok.Base() - scratch.Base(); gap > 0 {
		scratch.AddFile("", -1, gap-1)
	}
	syntax, err := parser.ParseFile(scratch, f.Path, data, parser.ParseComments|parser.SkipObjectResolution)
	tok.SetLines(scratch.File(tok.Pos(0)).Lines())

	report := func(offset int, message string) {
		f.syntaxErrors = append(f.syntaxErrors, diag.Diagnostic{Pos: tok.Position(tok.Pos(offset)), Message: message})
	}
	mistakes, _ := errors.AsType[scanner.ErrorList](err)
	for _, mistake := range mistakes {
		report(mistake.Pos.Offset, mistake.Msg)
	}
	f.Syntax = syntax
	f.Constraint = fileConstraint(f, data, report)
	f.directives = directivesIn(syntax.Comments...)
	return f
}

// fileAt returns the parsed file that holds pos, or nil.
func (l *loader) fileAt(pos token.Pos) *File {
	if tok := l.fset.File(pos); tok != nil && l.files[tok.Name()] != nil {
		return l.files[tok.Name()]()
	}
	return nil
}
