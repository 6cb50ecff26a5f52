package directive

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"github.com/toolgen-dev/toolgen/generator/internal/diag"
)

// A File holds the directives of one source file.
type File struct {
	// Package holds the defaults and nolint lines above the package clause, then one map directive for each mapped type.
	Package List
	// Decls holds the others by the position of the declared name, which is that of its go/types object.
	Decls map[token.Pos]List
	// Uses holds, for each target of a use, its use lines and then the others of its block.
	Uses []List
}

type scanner struct {
	source *token.File
	diags  *diag.List
	layout *layout
}

// A declaration gathers directives that are checked together.
type declaration struct {
	names      []token.Pos
	directives List
	// faulty is set once a mistake was reported here; what seems to be missing may be that mistake.
	faulty bool
}

// Scan reads the directives of a file that was parsed with comments, and reports
// every mistake that shows without types. What it reports is left out of the result.
func Scan(fset *token.FileSet, file *ast.File, diags *diag.List) *File {
	s := &scanner{source: fset.File(file.FileStart), diags: diags, layout: layOut(file)}
	var pkg declaration
	var uses []List
	decls := map[ast.Node]*declaration{}
	for _, group := range file.Comments {
		at, decl := s.layout.siteOf(group), &pkg
		if isUseBlock(group, at) {
			uses = append(uses, s.uses(group, &pkg)...)
			continue
		}
		if at.node != nil {
			if decls[at.node] == nil {
				decls[at.node] = &declaration{names: at.names}
			}
			decl = decls[at.node]
		}
		for _, c := range group.List {
			s.collect(c, at, decl, &pkg)
		}
	}
	found := &File{Package: mergeMaps(s.check(&pkg)), Decls: map[token.Pos]List{}, Uses: uses}
	for _, decl := range decls {
		if list := s.check(decl); len(list) > 0 {
			for _, name := range decl.names {
				found.Decls[name] = list
			}
		}
	}
	return found
}

func (s *scanner) collect(c *ast.Comment, at site, decl, pkg *declaration) {
	reported := s.diags.Len()
	if !strings.HasPrefix(c.Text, prefix) {
		s.nearMisses(c, at)
	} else if d, ok := s.parse(c, at); ok {
		if d.Kind == Map {
			decl = pkg
		}
		decl.directives = append(decl.directives, d)
	}
	decl.faulty = decl.faulty || s.diags.Len() > reported
}

// mergeMaps joins the lines over which the options of one map were spread.
func mergeMaps(list List) List {
	merged := append(list.Of(Defaults), list.Of(NoLint)...)
	index := map[string]int{}
	for _, d := range list.Of(Map) {
		if i, ok := index[d.Subject]; ok {
			merged[i].Options = slices.Concat(merged[i].Options, d.Options)
			continue
		}
		index[d.Subject] = len(merged)
		merged = append(merged, d)
	}
	return merged
}

// line ignores //line comments, which would hide which lines are neighbours.
func (s *scanner) line(pos token.Pos) int {
	return s.source.PositionFor(pos, false).Line
}
