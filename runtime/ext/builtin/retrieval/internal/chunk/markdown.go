package chunk

import (
	"slices"
	"strings"
)

// Markdown cuts each section by itself.
func (c Chunker) Markdown(text string) (chunks []Chunk) {
	var (
		headings     [6]string
		fence        string
		start, at    int
		sectionIsNew = true
	)
	flush := func() {
		path := slices.DeleteFunc(slices.Clone(headings[:]), func(h string) bool { return h == "" })
		chunks = append(chunks, c.Text(text[start:at], Chunk{Heading: strings.Join(path, " > ")})...)
		start, sectionIsNew = at, true
	}
	for line := range strings.Lines(text) {
		trimmed := strings.TrimSpace(line)
		level, title := heading(line)
		switch {
		case fence != "":
			if strings.HasPrefix(trimmed, fence) && strings.Trim(trimmed, fence[:1]) == "" {
				fence = ""
			}
		case level > 0:
			if !sectionIsNew { // a heading with nothing under it stays with the next
				flush()
			}
			clear(headings[level:])
			headings[level-1] = title
		case trimmed != "":
			fence, sectionIsNew = opensFence(trimmed), false
		}
		at += len(line)
	}
	flush()
	return chunks
}

func heading(line string) (level int, title string) {
	title = strings.TrimLeft(line, "#")
	if level = len(line) - len(title); level > 6 || !strings.HasPrefix(title, " ") {
		return 0, ""
	}
	return level, strings.TrimSpace(title[:offset(title, 100)])
}

func opensFence(line string) string {
	fence := line[:len(line)-len(strings.TrimLeft(line, line[:1]))]
	if !strings.HasPrefix(fence, "```") && !strings.HasPrefix(fence, "~~~") || strings.Contains(line[len(fence):], "`") {
		return ""
	}
	return fence
}
