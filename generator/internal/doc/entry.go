package doc

import (
	"go/token"
	"regexp"
	"slices"
	"strings"
)

// A head is the first line of an entry.
type head struct {
	names  string // one, or several with commas between them
	note   string // what stood in parentheses after the names
	text   string
	spaced bool // "name : type", as NumPy has it
	bare   bool // the names alone, which only NumPy allows
}

const (
	namePattern = `[\pL\pN_$][\pL\pN_$-]*(?:\.[\pL\pN_$-]+)*`
	// markedName may be in backquotes, bold, a doc link or variadic.
	markedName  = "(?:[`*\\[]|\\.\\.\\.)*" + namePattern + "(?:[`*\\]]|\\.\\.\\.)*"
	typePattern = "[\\pL\\pN_.*\\[\\]{}|~:`-]+"
)

var (
	nameSyntax = regexp.MustCompile(namePattern)
	headSyntax = regexp.MustCompile(`^(` + markedName + `(?:,\s*` + markedName + `)*)(?:\s*\((.*?)\))??(?:(\s*[:：](?:\*\*)?|\s+(?:--?|[–—])(?:\s|$))\s*(.*))?$`)
	typeSyntax = regexp.MustCompile(`^` + typePattern + `(?:(?:,\s*| of | or | \| )` + typePattern + `)*$`)
)

// isType reports whether text only names a type, which the signature gives anyway.
func isType(text string) bool {
	return typeSyntax.MatchString(text) && !endsSentence(text)
}

func headOf(l line, numpy bool) (head, bool) {
	m := headSyntax.FindStringSubmatch(l.text[len(l.bullet()):])
	if m == nil {
		return head{}, false
	}
	h := head{names: m[1], note: m[2], text: m[4], bare: m[3] == "", spaced: m[3] != ":" && strings.HasSuffix(m[3], ":")}
	isURL := m[3] == ":" && strings.HasPrefix(h.text, "//")
	isNumber := strings.Trim(h.names, "0123456789.,- ") == ""
	return h, !isURL && !isNumber && (!h.bare || numpy && l.bullet() == "")
}

// splitEntries returns the lines before the first entry of a section's body, and the entries.
func splitEntries(body []line, numpy bool) (intro []line, entries []Entry) {
	start := slices.IndexFunc(body, func(l line) bool {
		_, ok := headOf(l, numpy)
		return ok
	})
	if start < 0 {
		return body, nil
	}
	intro = body[:start]
	for start < len(body) {
		end := start + 1
		for end < len(body) && !follows(body[start], body[end], numpy) {
			end++
		}
		entries = append(entries, entriesOf(body[start], trimEnd(body[start+1:end]), numpy)...)
		start = end
	}
	return intro, entries
}

// follows reports whether l begins the entry after the one that begins with first.
func follows(first, l line, numpy bool) bool {
	if l.depth() > first.depth() || (l.bullet() == "") != (first.bullet() == "") {
		return false
	}
	_, ok := headOf(l, numpy)
	return ok
}

func trimEnd(lines []line) []line {
	if text := trimBlank(lines); len(text) > 0 {
		return lines[:skipBlank(lines, 0)+len(text)]
	}
	return nil
}

func entriesOf(first line, rest []line, numpy bool) []Entry {
	h, _ := headOf(first, numpy)
	if numpy && first.bullet() == "" && h.note == "" && h.holdsType(len(rest) > 0) {
		h.note, h.text = h.text, ""
	}
	text := annotated(continued(first, h.text, rest), h.note)
	var entries []Entry
	source := first.source
	for _, name := range nameSyntax.FindAllString(h.names, -1) {
		source = source.at(name)
		entries = append(entries, Entry{Name: name, Text: text, Pos: source.pos})
		source = source.without(name)
	}
	return entries
}

// holdsType reports whether what follows the colon of a NumPy entry is its type, not its text.
func (h head) holdsType(described bool) bool {
	return h.spaced && described || isType(h.text) && (h.spaced || described)
}

// annotated keeps a note that says more than a type, such as "in metres".
func annotated(text, note string) string {
	if note = strings.TrimSpace(note); note == "" || isType(note) {
		return text
	}
	return strings.TrimPrefix(text+" ("+straighten(note)+")", " ")
}

// continued renders the text that begins in first and goes on in rest.
func continued(first line, text string, rest []line) string {
	// gofmt puts a blank line between a line at the margin and an indented one.
	if first.lead == "" {
		rest = trimBlank(rest)
	}
	return render(append([]line{{text: text}}, dedent(rest)...))
}

// at returns the part of s that begins with name.
func (s span) at(name string) span {
	i := max(strings.Index(s.text, name), 0)
	return span{s.text[i:], s.pos + token.Pos(i)}
}
