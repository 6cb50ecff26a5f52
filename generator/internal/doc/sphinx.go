package doc

import (
	"regexp"
	"strings"
)

// fieldSyntax is a Sphinx field such as ":param int days: text", but not a role such as ":class:`T`".
var fieldSyntax = regexp.MustCompile("^:(\\w+)(\\s[^:]*)?:(?:\\s*$|\\s+(.+)|([^`].*))")

// field reads the Sphinx field at line i, and returns its end, which is i if there is none.
func (p *parser) field(i int) int {
	first := p.lines[i]
	m := fieldSyntax.FindStringSubmatch(first.text)
	if m == nil || !p.style.allows(Sphinx) {
		return i
	}
	end := p.fieldEnd(i)
	rest := p.lines[i+1 : end]
	subject, text := strings.TrimSpace(m[2]), continued(first, m[3]+m[4], rest)
	switch m[1] {
	case "param", "parameter", "arg", "argument", "key", "keyword":
		if entry, ok := fieldEntry(first, m[1], m[2], text); ok {
			p.found.Params = append(p.found.Params, entry)
			return end
		}
	case "returns", "return":
		if text = annotated(text, subject); text != "" {
			p.returns = append(p.returns, text)
		}
		return end
	case "type", "rtype":
		if isType(text) {
			return end
		}
	}
	if first.lead == "" {
		rest = trimBlank(rest)
	}
	p.prose = append(append(p.prose, line{text: first.text}), dedent(rest)...)
	return end
}

func (p *parser) fieldEnd(i int) int {
	depth, end := p.lines[i].depth(), i+1
	for end < len(p.lines) && !p.lines[end].blank() && p.lines[end].depth() == depth && !p.beginsSection(end) {
		end++
	}
	return skipDeeper(p.lines, end, depth)
}

// fieldEntry reads the "[type] name" that follows a field's keyword.
func fieldEntry(first line, keyword, subject, text string) (Entry, bool) {
	subject = strings.TrimRight(subject, " \t")
	start := strings.LastIndexAny(subject, " \t") + 1
	name := strings.TrimLeft(subject[start:], `\*.`)
	if name == "" || nameSyntax.FindString(name) != name {
		return Entry{}, false
	}
	// The name may also be part of the keyword or of the type, so look for it from the closing colon.
	source := first.source.at(":" + keyword).without(":")
	before, _, _ := strings.Cut(source.text, ":")
	source = source.without(before[:max(strings.LastIndex(before, name), 0)])
	return Entry{Name: name, Text: annotated(text, subject[:start]), Pos: source.pos}, true
}
