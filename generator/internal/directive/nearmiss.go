package directive

import (
	"go/ast"
	"go/token"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/toolgen-dev/toolgen/runtime/nearest"
)

const (
	program    = "toolgen"
	decoration = " /*@+#!" // what other tools' annotations begin with
)

// Mentioned reports whether a file may have a directive, or a comment that was meant as one.
// If it has not, [Scan] finds and reports nothing.
func Mentioned(file *ast.File) bool {
	for _, group := range file.Comments {
		for _, c := range group.List {
			if strings.Contains(c.Text, prefix) {
				return true
			}
			for line := range strings.SplitSeq(strings.TrimSuffix(c.Text[len("//"):], "*/"), "\n") {
				if mayBeNearMiss(line) {
					if _, ok := nearMiss(line); ok {
						return true
					}
				}
			}
		}
	}
	return false
}

// mayBeNearMiss passes over nearly all prose by its first word, without copying or matching it.
func mayBeNearMiss(line string) bool {
	start := strings.TrimLeft(line, decoration+"\t")
	start = start[:min(len(start), len(program)+3)]
	if strings.ContainsFunc(start, func(r rune) bool { return r < ' ' || r > '~' }) {
		return true // it may be one that cannot be seen
	}
	start = strings.ToLower(start)
	return strings.HasPrefix(start, "go:") || mayBeProgram(start) && !strings.HasPrefix(start, "to ")
}

// nearMisses reports what was meant as a directive in a comment that is none.
//
// gofmt puts a space after the slashes of any doc comment that it does not take for a
// directive, so each mistake has to be recognised with white space before it as well.
func (s *scanner) nearMisses(c *ast.Comment, at site) {
	body, isLine := strings.CutPrefix(c.Text, "//")
	if !isLine {
		s.blockNearMisses(c, at)
		return
	}
	if meant, ok := nearMiss(body); ok {
		written := strings.TrimRightFunc(c.Text, unicode.IsSpace)
		s.diags.Addf(c.Pos(), "%q is not a directive%s; write %s", written, spaceHint(body), meant)
		if m := lookalike.FindStringSubmatch(strings.TrimLeft(body, decoration)); m != nil && !goPrefixed.MatchString(m[0]) {
			s.diags.Offer(strings.TrimSuffix(c.Text, m[4]), exactly(m[3]))
		}
	} else if at.trailing && !isCommentedOut(body) {
		s.secondDirective(c.Text, c.Pos())
	}
}

func spaceHint(body string) string {
	if strings.HasPrefix(strings.TrimSpace(body), program+":") && !strings.HasPrefix(body, program) {
		return " because of the space after //"
	}
	return ""
}

func (s *scanner) blockNearMisses(c *ast.Comment, at site) {
	margin := -1
	for i, line := range strings.Split(strings.TrimSuffix(c.Text[len("/*"):], "*/"), "\n") {
		body := strings.TrimLeft(line, " \t*")
		indent := len(line) - len(body)
		if margin < 0 && body != "" {
			margin = indent
		}
		// In a doc comment, slashes at the margin are no quotation. Elsewhere they are code that was commented out.
		if at.place != adrift && indent <= margin && strings.HasPrefix(body, prefix) {
			body = body[len("//"):]
		}
		if meant, ok := nearMiss(body); ok {
			s.diags.Addf(s.lineOf(c, i, indent), "a directive cannot be in a /* */ comment; write %s on a line of its own", meant)
		}
	}
}

// lineOf finds line i of a block comment. Offsets into its text would not do: the parser drops carriage returns.
func (s *scanner) lineOf(c *ast.Comment, i, indent int) token.Pos {
	if i == 0 {
		return c.Pos()
	}
	return s.source.LineStart(s.line(c.Pos())+i) + token.Pos(indent)
}

// isCommentedOut reports a comment within a comment, which is how a directive is disabled or quoted.
func isCommentedOut(body string) bool {
	return strings.HasPrefix(strings.TrimSpace(body), "//")
}

var (
	goPrefixed = regexp.MustCompile(`(?i)^go:\s*toolgen\b[:\s]*(\S*)`)
	lookalike  = regexp.MustCompile(`^((?i:tool[-_ ]gen)|\pL+)(\s*[:;：]+\s*|[\s./_-]+)(\pL\S*)(.*)$`)
)

// nearMiss returns the directive that the text of a comment line was meant to be.
func nearMiss(body string) (meant string, ok bool) {
	if isCommentedOut(body) {
		return "", false
	}
	body = strings.TrimLeft(plainSpaces(body), decoration)
	if m := goPrefixed.FindStringSubmatch(body); m != nil {
		return orTool(meantBy(m[1])), true
	}
	if !mayBeProgram(body) {
		return "", false
	}
	m := lookalike.FindStringSubmatch(body)
	if m == nil || !isMeant(strings.ToLower(m[1]), m[2], m[3], m[4]) {
		return "", false
	}
	return remedy(m[3]), true
}

func orTool(meant string) string {
	if meant == "" {
		return Tool.spelled()
	}
	return meant
}

// plainSpaces makes all white space plain, and drops what cannot be seen.
func plainSpaces(s string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case unicode.Is(unicode.Cf, r):
			return -1
		}
		return r
	}, s)
}

// mayBeProgram spares nearly every comment the regular expression: one slip leaves a half of the name whole.
func mayBeProgram(body string) bool {
	start := strings.ToLower(body[:min(len(body), len(program)+3)])
	return strings.HasPrefix(start, "to") || strings.Contains(start, "gen")
}

// isMeant tells a directive from prose. The further its head is from "toolgen:kind",
// the more the rest has to look like options.
func isMeant(name, separator, kind, rest string) bool {
	if name == program && separator == ":" {
		return !isSentence(kind + rest)
	}
	if !oneSlipApart(name, program) {
		return false
	}
	if strings.ContainsAny(separator, ":;：") {
		kind = strings.ToLower(kind)
		if meant := nearest.Word(kind, kindNames()); oneSlipApart(kind, meant) {
			kind = meant
		}
	}
	spec, known := specOf(Kind(kind))
	if !known {
		tool, _ := specOf(Tool)
		return name == program && allOptions(tool, words(kind+rest))
	}
	if separator == ":" {
		return !isSentence(kind + rest)
	}
	return fits(spec, words(rest))
}

func words(s string) []string {
	s, _, _ = strings.Cut(s, " //")
	return strings.Fields(s)
}

// isSentence reports whether the text after "toolgen:" reads as prose about a directive.
func isSentence(s string) bool {
	all := words(s)
	if len(all) == 0 {
		return true
	}
	spec, known := specOf(Kind(all[0]))
	if !known {
		spec, _ = specOf(Tool)
	}
	if slices.ContainsFunc(all, isPair) || spec.resemblesOption(all[0]) || len(all) > 1 && spec.resemblesOption(strings.TrimRight(all[1], punctuation)) {
		return false
	}
	if endsClause(all[0]) || endsClause(all[len(all)-1]) {
		return true
	}
	return len(all) > 3 && !slices.ContainsFunc(all, spec.resemblesOption)
}

const punctuation = ".,;:!?)"

func endsClause(word string) bool {
	return strings.TrimRight(word, punctuation) != word
}

func isPair(word string) bool {
	return strings.ContainsAny(word, "={")
}

// fits reports whether words begin as the subject and options of that kind would.
func fits(spec kindSpec, words []string) bool {
	switch spec.subject {
	case noSubject:
		return len(words) == 0 || spec.resemblesOption(words[0])
	case jsonSubject:
		return len(words) > 0 && strings.HasPrefix(words[0], "{")
	}
	return len(words) > 1 && spec.resemblesOption(words[1])
}

func allOptions(spec kindSpec, words []string) bool {
	return !slices.ContainsFunc(words, func(word string) bool {
		key, _, _ := strings.Cut(word, "=")
		return !spec.resemblesOption(key)
	})
}

func (k kindSpec) resemblesOption(word string) bool {
	return isPair(word) || slices.ContainsFunc(k.keys(), func(key string) bool {
		// Short keys are one slip away from too many English words.
		return word == key || len(key) > 6 && oneSlipApart(word, key)
	})
}

// oneSlipApart reports whether a and b are equal once each has lost at most one letter.
// That covers a letter added, missed, replaced or moved. nearest.Word is too generous
// here: it would take another generator's //codegen:type for a mistake.
func oneSlipApart(a, b string) bool {
	if len(a) > len(b)+2 || len(b) > len(a)+2 {
		return false
	}
	others := shortenings(b)
	return slices.ContainsFunc(shortenings(a), func(s string) bool { return slices.Contains(others, s) })
}

func shortenings(word string) []string {
	all, runes := []string{word}, []rune(word)
	for i := range runes {
		all = append(all, string(runes[:i])+string(runes[i+1:]))
	}
	return all
}
