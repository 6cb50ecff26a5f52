// Package chunk cuts documents into pieces that can each be found and read alone.
package chunk

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/internal/csvfile"
)

// A Chunk is a piece of a document.
type Chunk struct {
	// Heading is the path of headings above it, and Place its page or lines. Either may be empty.
	Heading, Place string
	Text           string
}

// A Chunker makes chunks of at most Size characters, of which up to Overlap repeat the previous one.
// Overlap is at most half of Size.
type Chunker struct{ Size, Overlap int }

// Text cuts plain text at the strongest break that is near the size, and labels each chunk like label.
func (c Chunker) Text(text string, label Chunk) (chunks []Chunk) {
	for text = strings.TrimSpace(text); text != ""; {
		end, next := len(text), len(text)
		if limit := offset(text, c.Size); limit < len(text) {
			end = cut(text, offset(text, (c.Size+c.Overlap)/2), limit)
			next = c.overlap(text, end)
		}
		label.Text = strings.TrimSpace(text[:end])
		chunks = append(chunks, label)
		text = strings.TrimSpace(text[next:])
	}
	return chunks
}

// offset returns where the first n characters end.
func offset(text string, n int) int {
	for i := range text {
		if n--; n < 0 {
			return i
		}
	}
	return len(text)
}

var breaks = [][]string{{"\n\n"}, {". ", ".\n", "? ", "! ", "。"}, {"\n"}, {" "}}

func cut(text string, from, to int) int {
	for _, marks := range breaks {
		end := 0
		for _, mark := range marks {
			if i := strings.LastIndex(text[from:to], mark); i >= 0 {
				end = max(end, from+i+len(mark))
			}
		}
		if end > 0 {
			return end
		}
	}
	return to
}

// overlap returns where the chunk after text[:end] starts: at a word, if there is one to start at.
func (c Chunker) overlap(text string, end int) int {
	start := offset(text, utf8.RuneCountInString(text[:end])-c.Overlap)
	return start + max(strings.IndexFunc(text[start:end], unicode.IsSpace), 0)
}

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

// CSV writes each row with the names of its columns, and keeps rows whole where they fit.
// It fails if that comes to more than maxBytes.
func (c Chunker) CSV(source io.Reader, maxBytes int) (chunks []Chunk, err error) {
	table, err := csvfile.NewReader(source)
	if err != nil {
		return nil, err
	}
	var rows []string
	var first, last, length, total int
	title := strings.Join(table.Title, " ")
	flush := func() {
		label := Chunk{Heading: title[:offset(title, 200)], Place: fmt.Sprintf("lines %d-%d", first, last)}
		chunks = append(chunks, c.Text(strings.Join(rows, "\n"), label)...)
		rows, length = nil, 0
	}
	for {
		cells, err := table.Read()
		if errors.Is(err, io.EOF) {
			flush()
			return chunks, nil
		} else if err != nil {
			return nil, err
		}
		row := describe(table.Columns, cells)
		if total += len(row); total > maxBytes {
			return nil, fmt.Errorf("with their column names, its rows have more than %d MiB; split it", maxBytes>>20)
		}
		if length+utf8.RuneCountInString(row) > c.Size {
			flush()
		}
		if rows == nil {
			first = table.Line
		}
		rows, last, length = append(rows, row), table.Line, length+utf8.RuneCountInString(row)+1
	}
}

func describe(columns, cells []string) string {
	var pairs []string
	for i, cell := range cells {
		if cell != "" {
			pairs = append(pairs, columns[i]+": "+cell)
		}
	}
	return strings.Join(pairs, "; ")
}
