package doc

import (
	"regexp"
	"slices"
	"strings"
)

// A line is a line of a formatted comment.
type line struct {
	lead   string // the indentation
	text   string
	source span
}

func (l line) blank() bool {
	return l.text == ""
}

func (l line) depth() int {
	const tabWidth = 4
	return len(l.lead) + (tabWidth-1)*strings.Count(l.lead, "\t")
}

var bulletSyntax = regexp.MustCompile(`^([-*+•]|\d{1,3}[.)])[ \t]+`)

// bullet returns the list marker that begins the line, with the space after it, or "".
func (l line) bullet() string {
	return bulletSyntax.FindString(l.text)
}

func (l line) isUnderline() bool {
	return len(l.text) >= 3 && (strings.Trim(l.text, "-") == "" || strings.Trim(l.text, "=") == "")
}

var linkSyntax = regexp.MustCompile(`^\[.*\]:\s+\w+://`)

// definesLink reports a line such as "[RFC 3339]: https://…", which gofmt moves to the end of the comment.
func (l line) definesLink() bool {
	return l.lead == "" && linkSyntax.MatchString(l.text)
}

// skipBlank returns the index of the first line from i on that has text, or len(lines).
func skipBlank(lines []line, i int) int {
	for i < len(lines) && lines[i].blank() {
		i++
	}
	return i
}

// skipDeeper returns the end of the lines from i on that are indented beyond depth.
func skipDeeper(lines []line, i, depth int) int {
	for next := skipBlank(lines, i); next < len(lines) && lines[next].depth() > depth; next = skipBlank(lines, i) {
		i = next + 1
	}
	return i
}

func trimBlank(lines []line) []line {
	lines = lines[skipBlank(lines, 0):]
	for len(lines) > 0 && lines[len(lines)-1].blank() {
		lines = lines[:len(lines)-1]
	}
	return lines
}

// dedent returns a copy of lines in which the shallowest ones are not indented.
func dedent(lines []line) []line {
	filled := slices.DeleteFunc(slices.Clone(lines), line.blank)
	if len(filled) == 0 {
		return nil
	}
	margin := slices.MinFunc(filled, func(a, b line) int { return a.depth() - b.depth() })
	lines = slices.Clone(lines)
	for i, l := range lines {
		lead, ok := strings.CutPrefix(l.lead, margin.lead)
		if !ok {
			lead = strings.Repeat(" ", max(l.depth()-margin.depth(), 0))
		}
		lines[i].lead = lead
	}
	return lines
}
