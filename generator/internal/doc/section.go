package doc

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A parser takes the parameter and result sections out of a comment. What is left is the description.
type parser struct {
	lines   []line
	style   Style
	prose   []line
	returns []string
	found   Func
}

func (p *parser) parse() Func {
	for i := 0; i < len(p.lines); {
		end := p.section(i)
		if end == i {
			end = p.field(i)
		}
		if end == i {
			end = p.keep(i)
		}
		i = end
	}
	p.found.Description = render(p.prose)
	p.found.Returns = strings.Join(p.returns, "\n\n")
	return p.found
}

// keep adds line i to the description. A block that it introduces goes with it, so
// that "Parameters:" in an example is no section. It returns the next line's index.
func (p *parser) keep(i int) int {
	end := i + 1
	if l := p.lines[i]; strings.HasSuffix(l.text, ":") {
		end = skipDeeper(p.lines, end, l.depth())
	} else if isFence(l.text) {
		end += slices.IndexFunc(p.lines[end:], func(l line) bool { return isFence(l.text) }) + 1
	}
	p.prose = append(p.prose, p.lines[i:end]...)
	return end
}

// A header begins a parameter or result section.
type header struct {
	results    bool
	underlined bool
	depth      int
	inline     line // what follows the colon
	end        int  // the index of the line after the header
}

var (
	headerSyntax = regexp.MustCompile(`^(#+ )?(?i:((?:keyword |other )?(?:args|arguments|parameters|params))|returns?|results)(?:(\s*:)\s*(.*))?$`)
	// otherSection begins a section that stays in the description.
	otherSection = regexp.MustCompile(`^(Attention|Caution|Deprecated|Errors|Examples?|Important|Notes?|Panics|Raises|References|See [Aa]lso|TODO|Throws|Usage|Warnings?|Yields):(\s|$)`)
)

func (p *parser) headerAt(i int) (header, bool) {
	l := p.lines[i]
	m := headerSyntax.FindStringSubmatch(l.text)
	if m == nil {
		return header{}, false
	}
	h := header{results: m[2] == "", depth: l.depth(), end: i + 1, inline: line{l.lead, m[4], l.source}}
	opens := i == 0 || p.lines[i-1].blank()
	switch {
	case !h.inline.blank():
		// A comment that begins "Returns: the sum" has no other description, and "Args : int" is a NumPy entry.
		return h, i > 0 && capitalised(l.text) && m[3] == ":"
	case p.underlined(i):
		h.underlined, h.end = true, i+2
		return h, true
	case m[3] != "":
		return h, opens || capitalised(l.text)
	}
	alone := i+1 < len(p.lines) && (p.lines[i+1].blank() || p.lines[i+1].depth() > h.depth)
	return h, opens && alone && capitalised(strings.TrimLeft(l.text, "# ")) && (i > 0 || !h.results)
}

func (p *parser) underlined(i int) bool {
	return i+1 < len(p.lines) && p.lines[i+1].isUnderline()
}

func capitalised(text string) bool {
	r, _ := utf8.DecodeRuneInString(text)
	return unicode.IsUpper(r)
}

// section reads the section that begins at line i, and returns its end, which is i if there is none.
func (p *parser) section(i int) int {
	h, ok := p.headerAt(i)
	if !ok || !p.allows(h) {
		return i
	}
	end := p.bodyEnd(h)
	body := trimBlank(slices.Concat([]line{h.inline}, p.lines[h.end:end]))
	if len(body) == 0 {
		return i
	}
	if h.results {
		p.addResults(h, body)
	} else if !p.addParams(h, body) {
		return i
	}
	p.prose = append(p.prose, line{})
	return end
}

func (p *parser) allows(h header) bool {
	if h.underlined {
		return p.style.allows(NumPy)
	}
	return p.style.allows(Go) || p.style.allows(Google)
}

func (p *parser) bodyEnd(h header) int {
	first := skipBlank(p.lines, h.end)
	if h.inline.blank() && first < len(p.lines) && p.lines[first].depth() > h.depth {
		return skipDeeper(p.lines, first, h.depth)
	}
	// The body is level with its header, so its end has to be told from what the lines say.
	end := h.end
	for {
		end = skipDeeper(p.lines, end, h.depth)
		next := skipBlank(p.lines, end)
		if next == len(p.lines) || p.lines[next].depth() < h.depth || p.beginsSection(next) {
			return end
		}
		begun := end > h.end || !h.inline.blank()
		if next > end && begun && !p.resumes(h, first, next) {
			return end
		}
		end = next + 1
	}
}

func (p *parser) beginsSection(i int) bool {
	_, isHeader := p.headerAt(i)
	l := p.lines[i]
	return isHeader || p.underlined(i) || l.definesLink() ||
		madeHeading.MatchString(l.text) || otherSection.MatchString(l.text) || fieldSyntax.MatchString(l.text)
}

// resumes reports whether line i, after a blank line, is one more entry of the section whose body begins at first.
func (p *parser) resumes(h header, first, i int) bool {
	l := p.lines[i]
	next, ok := headOf(l, h.underlined)
	switch {
	case !ok || h.results && !h.inline.blank():
		return false
	case l.bullet() != "":
		return p.lines[first].bullet() != ""
	case next.bare:
		return skipDeeper(p.lines, i+1, l.depth()) > i+1 || !capitalised(l.text) && !endsSentence(l.text)
	}
	// "Careful: this deletes files" is prose, unless the section's names have capitals too.
	return next.spaced || !capitalised(l.text) || first < i && capitalised(p.lines[first].text)
}

func (p *parser) addParams(h header, body []line) bool {
	intro, entries := splitEntries(body, h.underlined)
	if len(entries) == 0 || len(intro) > 0 && !h.inline.blank() {
		return false
	}
	if listed := body[len(intro)].bullet() != ""; !h.underlined && (listed && p.style == Google || !listed && p.style == Go) {
		return false
	}
	p.prose = append(append(p.prose, line{}), dedent(intro)...)
	p.found.Params = append(p.found.Params, entries...)
	return true
}

func (p *parser) addResults(h header, body []line) {
	first := body[0]
	described := len(body) > 1 && skipDeeper(body, 1, first.depth()) == len(body)
	if h.underlined && described && isType(first.text) {
		p.returns = append(p.returns, render(dedent(body[1:])))
		return
	}
	intro, entries := splitEntries(body, h.underlined)
	if len(intro) > 0 || slices.ContainsFunc(entries, func(e Entry) bool { return e.Text == "" }) {
		if h.inline.blank() {
			p.returns = append(p.returns, render(dedent(body)))
		} else {
			p.returns = append(p.returns, continued(first, first.text, body[1:]))
		}
		return
	}
	var rows []string
	for _, e := range entries {
		rows = append(rows, e.Name+": "+e.Text)
	}
	p.found.Results = append(p.found.Results, entries...)
	p.returns = append(p.returns, strings.Join(rows, "\n"))
}
