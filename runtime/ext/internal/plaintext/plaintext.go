// Package plaintext turns bytes into UTF-8 text, for every tool and loader that reads some.
//
// The encoding is the one that [charset.DetermineEncoding] names: that of a byte-order mark or a declared charset,
// or else UTF-8 or Windows-1252. The mark is no part of the text, and line ends stay as they are.
package plaintext

import (
	"bufio"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/toolgen-dev/toolgen/runtime/ext/internal/cut"
)

// An Encoding is a name from the WHATWG's standard, such as "utf-16le".
type Encoding string

// The encodings of text that declares none.
const (
	UTF8        Encoding = "utf-8"
	Windows1252 Encoding = "windows-1252"
)

// evidenceBytes is more than a word in any script, and leaves the library room for the head of an HTML page.
const evidenceBytes = 100

// determine asks the library, which reads one kilobyte. ASCII is the same in UTF-8 and Windows-1252, so it is shown
// the first run of bytes that are not ASCII, wherever it stands, and markup only if that is a page's own.
// If that run is UTF-8, a stray byte further on is an error, and no reason to read all as Windows-1252.
func determine(data []byte, contentType string) (e encoding.Encoding, name Encoding, declared bool) {
	start := asciiLength(data)
	evidence, _ := cut.Bytes(data[start:], evidenceBytes)
	if end := slices.IndexFunc(evidence, func(c byte) bool { return c < utf8.RuneSelf }); end >= 0 {
		evidence = evidence[:end]
	}
	var page []byte
	if strings.Contains(strings.ToLower(contentType), "html") {
		page, _ = cut.Bytes(data, 1024)
	}
	before := data[max(start-1, 0):start] // so that only the start of data can be a byte-order mark
	e, label, certain := charset.DetermineEncoding(slices.Concat(before, evidence, []byte("\n"), page), contentType)
	return e, Encoding(label), certain || page != nil
}

// Guess says why text that was read as Windows-1252 may be wrong.
const Guess = "is not valid UTF-8, so it is read as Windows-1252, which garbles the letters if it is UTF-8 with a stray byte or in another encoding"

// Exact reports whether the text of data is beyond doubt, as it is valid UTF-8 or declares another encoding.
// A program must get no other, as it may write it back.
func Exact(data []byte, contentType string) bool {
	_, name, declared := determine(data, contentType)
	return utf8.Valid(data) || declared && name != UTF8
}

func asciiLength(data []byte) int {
	for i, c := range data {
		if c >= utf8.RuneSelf {
			return i
		}
	}
	return len(data)
}

// checked drops the byte-order mark of decoded text, and stops at what is not text.
func checked() transform.Transformer {
	return transform.Chain(unicode.BOMOverride(transform.Nop), &checker{})
}

// Decode returns the text of data, whose Content-Type may be empty. The error is an [*Error].
func Decode(data []byte, contentType string) (string, error) {
	e, _, _ := determine(data, contentType)
	text, _, err := transform.Bytes(transform.Chain(e.NewDecoder(), checked()), data)
	return string(text), err
}

// Show is like [Decode] for output that may be cut off or come from several sources, such as a response or a diff.
// It puts U+FFFD for the bytes that do not fit the encoding, and fails only if data is binary.
func Show(data []byte, contentType string) (text string, ok bool) {
	e, _, _ := determine(data, contentType)
	shown, _, err := transform.Bytes(transform.Chain(e.NewDecoder(), unicode.UTF8.NewDecoder(), checked()), data)
	if err != nil {
		return "", false
	}
	return string(shown), true
}

// A Reader streams text. Where that ends before the bytes do, it fails with an [*Error].
type Reader struct {
	io.Reader
	source *source
}

// NewReader returns a Reader of the text in r.
func NewReader(r io.Reader) *Reader {
	s := &source{raw: bufio.NewReader(r), encoding: UTF8}
	return &Reader{transform.NewReader(s, checked()), s}
}

// Encoding returns the encoding of what has been read so far.
func (r *Reader) Encoding() Encoding { return r.source.encoding }

// A source passes ASCII on as it is, and needs an encoding only at the first other byte.
type source struct {
	raw      *bufio.Reader
	decoded  io.Reader
	encoding Encoding
}

func (s *source) Read(p []byte) (int, error) {
	if s.decoded == nil {
		ahead, err := s.raw.Peek(s.raw.Size())
		if len(ahead) == 0 {
			return 0, err
		}
		switch n := asciiLength(ahead); {
		case n == len(ahead) && err != nil:
			return s.raw.Read(p)
		case n > 1: // The last is left for determine.
			return s.raw.Read(p[:min(n-1, len(p))])
		}
		e, name, _ := determine(ahead, "")
		s.decoded, s.encoding = e.NewDecoder().Reader(s.raw), name
	}
	return s.decoded.Read(p)
}

// WithLineFeeds makes every line end a line feed.
func WithLineFeeds(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}
