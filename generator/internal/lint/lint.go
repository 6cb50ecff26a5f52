// Package lint gives advice on tools that are sound, but that a model may use badly.
package lint

import (
	"fmt"
	"go/token"
	"slices"

	"github.com/toolgen-dev/toolgen/generator/internal/diag"
	"github.com/toolgen-dev/toolgen/generator/internal/ir"
)

type linter struct {
	pkg    *ir.Package
	advice *diag.List
	used   map[ir.Silence]bool
}

// Package adds the advice for a package that has no mistakes. Resources and prompts get none, as no model chooses them.
func Package(pkg *ir.Package, advice *diag.List) {
	l := &linter{pkg: pkg, advice: advice, used: map[ir.Silence]bool{}}
	tools := slices.DeleteFunc(slices.Clone(pkg.Tools), func(tool *ir.Tool) bool { return !tool.ForModel() })
	for _, tool := range tools {
		l.parameters(tool)
		l.weight(tool)
		l.hints(tool)
		l.result(tool)
	}
	l.likeness(tools)

	l.reportUnused(pkg.Silences)
	for _, tool := range pkg.Tools {
		l.reportUnused(tool.Silences)
	}
}

// isOwn reports whether the package declares the tool's function. Advice to edit another's is of no use.
func (l *linter) isOwn(tool *ir.Tool) bool {
	return tool.Used == nil || tool.Used.Pkg().Path() == l.pkg.Path
}

// A subject is what a piece of advice is about: a tool, or the parameter at a path within it.
type subject struct {
	tool *ir.Tool
	path string
	pos  token.Pos
}

func whole(tool *ir.Tool) subject { return subject{tool: tool, pos: tool.Pos} }

func (l *linter) advise(rule string, about subject, format string, args ...any) {
	if l.silenced(rule, about) {
		return
	}
	name := about.tool.Name
	if about.path != "" {
		name += ": " + about.path
	}
	l.advice.Addf(about.pos, "%s: %s (%s)", name, fmt.Sprintf(format, args...), rule)
}

// silenced reports whether a directive silences the rule here, and marks each that does as used.
func (l *linter) silenced(rule string, about subject) (found bool) {
	for _, s := range slices.Concat(about.tool.Silences, l.pkg.Silences) {
		if s.Rule == rule && (s.Path == "" || s.Path == about.path) {
			l.used[s], found = true, true
		}
	}
	return found
}

func (l *linter) reportUnused(silences []ir.Silence) {
	for _, s := range silences {
		switch {
		case l.used[s]:
		case s.Rule == "":
			l.advice.Addf(s.Pos, "//toolgen:nolint silences nothing; name a rule, as the advice does in parentheses")
		case s.Path == "":
			l.advice.Addf(s.Pos, "//toolgen:nolint %s silences nothing; remove it", s.Rule)
		default:
			l.advice.Addf(s.Pos, "//toolgen:nolint %s=%s silences nothing; remove it, or name the parameter as the advice does", s.Rule, s.Path)
		}
	}
}
