package files

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// lineFeeds is a [transform.Transformer] that turns CRLF and CR into LF.
type lineFeeds struct{ afterCR bool }

func (l *lineFeeds) Reset() { l.afterCR = false }

func (l *lineFeeds) Transform(dst, src []byte, _ bool) (written, read int, err error) {
	for i, c := range src {
		if written == len(dst) {
			return written, i, transform.ErrShortDst
		}
		switch {
		case c == '\r':
			dst[written] = '\n'
			written++
		case c != '\n' || !l.afterCR:
			dst[written] = c
			written++
		}
		l.afterCR = c == '\r'
	}
	return written, len(src), nil
}

func withLineFeeds(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

// checkText refuses data that would reach the model garbled. It begins on the given line.
func checkText(path string, data []byte, line int) error {
	for text := range bytes.Lines(data) {
		switch {
		case line == 1 && bytes.HasPrefix(text, []byte("%PDF-")):
			return fmt.Errorf("%q is a PDF, not a text file", path)
		case bytes.IndexByte(text, 0) >= 0:
			return fmt.Errorf("%q is binary, not text: line %d holds a NUL byte", path, line)
		case !utf8.Valid(text):
			return fmt.Errorf("%q is not UTF-8 on line %d: it is binary, or text that must be saved as UTF-8 first", path, line)
		}
		line++
	}
	return nil
}

// encodingOf returns the encoding that writes data back as it is, with its byte-order mark.
func encodingOf(data []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(data, []byte("\xff\xfe")):
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case bytes.HasPrefix(data, []byte("\xfe\xff")):
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	return encoding.Nop
}
