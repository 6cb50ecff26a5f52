package chunk

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/internal/csvfile"
)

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
