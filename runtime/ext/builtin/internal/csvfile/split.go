package csvfile

import (
	"errors"
	"strings"
)

// Each of these follows "line N".
var (
	errPartial    = errors.New("begins a row of more than 1 MiB; a double quote may not be closed")
	errUnclosed   = errors.New("has a double quote that is never closed; the file may be cut off")
	errAfterQuote = errors.New(`has text after a closing double quote; inside quotes, a quote is written twice: ""`)
)

var lineFeeds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// split appends the cells of the first row of text, and returns the row's size. With errPartial it asks for more text.
//
// encoding/csv will not do: it refuses 5" in a cell, or with LazyQuotes lets one stray quote swallow the rows that
// follow, and it has no bound on a row's size.
func split(cells []string, text string, separator byte, eof bool) (_ []string, size int, err error) {
	for i := 0; ; i++ {
		for i < len(text) && text[i] == ' ' {
			i++
		}
		cell, quoted := "", i < len(text) && text[i] == '"'
		if quoted {
			n := closingQuote(text[i+1:])
			switch {
			case n < 0 && eof:
				return nil, 0, errUnclosed
			case n < 0:
				return nil, 0, errPartial
			}
			cell = unquote(text[i+1 : i+1+n])
			i += n + 2
		}
		start := i
		for i < len(text) && text[i] != separator && text[i] != '\n' && text[i] != '\r' {
			i++
		}
		// One more byte is needed to tell CR from CRLF.
		if i+1 >= len(text) && !eof {
			return nil, 0, errPartial
		}
		if rest := strings.TrimSpace(text[start:i]); !quoted {
			cell = rest
		} else if rest != "" {
			return nil, 0, errAfterQuote
		}
		cells = append(cells, cell)
		switch {
		case i == len(text):
			return cells, i, nil
		case strings.HasPrefix(text[i:], "\r\n"):
			return cells, i + 2, nil
		case text[i] != separator:
			return cells, i + 1, nil
		}
	}
}

// closingQuote returns the index of the first quote that is not doubled, or -1.
func closingQuote(text string) int {
	for i := 0; ; i += 2 {
		n := strings.IndexByte(text[i:], '"')
		if n < 0 {
			return -1
		}
		if i += n; !strings.HasPrefix(text[i:], `""`) {
			return i
		}
	}
}

func unquote(cell string) string {
	if strings.Contains(cell, "\r") {
		cell = lineFeeds.Replace(cell)
	}
	return strings.TrimSpace(strings.ReplaceAll(cell, `""`, `"`))
}
