package doc

import (
	"regexp"
	"strings"
)

// A block is the sort of text that a line belongs to.
type block int

const (
	prose block = iota
	list
	code
	fenced
)

// A renderer joins the lines that were only wrapped and keeps the others apart.
type renderer struct {
	out    strings.Builder
	block  block
	margin string // the indentation of the list's first item
	gap    bool   // a blank line came last
	closed bool   // the last line takes no continuation
}

func render(lines []line) string {
	var r renderer
	for _, l := range trimBlank(lines) {
		r.add(l)
	}
	return straighten(r.out.String())
}

var (
	// ownLine is a row of a table or a Markdown heading.
	ownLine = regexp.MustCompile(`^(\|.*\|$|#+ \p{Lu})`)
	// madeHeading is what gofmt makes of a short paragraph with no full stop.
	madeHeading = regexp.MustCompile(`^# \p{Lu}`)
)

func (r *renderer) add(l line) {
	switch {
	case l.blank():
		r.gap = true
	case r.block == fenced:
		r.start(l.lead+l.text, fenced, true)
		if isFence(l.text) {
			r.block = prose
		}
	case l.lead != "" && r.block == code:
		r.start(l.lead+l.text, code, true)
	case l.bullet() != "":
		r.addItem(l)
	case l.lead != "" && r.block == list:
		r.join(l.text, "  ")
	case l.lead != "":
		r.start(l.lead+l.text, code, true)
	default:
		r.addProse(l)
	}
}

func isFence(text string) bool {
	return strings.HasPrefix(text, "```") && strings.Count(text, "```") == 1
}

func (r *renderer) addItem(l line) {
	if r.block != list {
		r.margin = l.lead
	}
	r.start(strings.TrimPrefix(l.lead, r.margin)+l.text, list, false)
}

func (r *renderer) addProse(l line) {
	switch {
	case isFence(l.text):
		r.start(l.text, fenced, true)
	case r.gap && madeHeading.MatchString(l.text):
		r.start(strings.TrimPrefix(l.text, "# "), prose, true)
	case l.isUnderline() || l.definesLink() || ownLine.MatchString(l.text):
		r.start(l.text, prose, true)
	case r.gap || otherSection.MatchString(l.text) || fieldSyntax.MatchString(l.text):
		r.start(l.text, prose, false)
	default:
		r.join(l.text, "")
	}
}

// join continues the last line if it can, and else starts one with that indentation.
func (r *renderer) join(text, indent string) {
	switch {
	case r.gap || r.closed || r.out.Len() == 0:
		if indent == "" {
			r.block = prose
		}
		r.start(indent+text, r.block, false)
	default:
		r.out.WriteString(" " + text)
	}
}

func (r *renderer) start(text string, b block, closed bool) {
	if r.out.Len() > 0 {
		r.out.WriteByte('\n')
		if r.gap {
			r.out.WriteByte('\n')
		}
	}
	r.out.WriteString(text)
	r.block, r.gap, r.closed = b, false, closed
}

var (
	curlyQuotes = regexp.MustCompile(`[„“][^“”\n]*[“”]|[“”]`)
	uncurl      = strings.NewReplacer("“", "``", "”", "''")
)

// straighten undoes gofmt's curling of doubled quotes and backquotes wherever the result is no
// quotation, since an empty string in single quotes would otherwise reach the model as a lone ”.
func straighten(text string) string {
	if !strings.ContainsAny(text, "“”") {
		return text
	}
	return curlyQuotes.ReplaceAllStringFunc(text, func(found string) string {
		if strings.HasPrefix(found, "„") || strings.HasPrefix(found, "“") && strings.HasSuffix(found, "”") {
			return found
		}
		return uncurl.Replace(found)
	})
}
