package web

import (
	"bytes"
	"io"
	"mime"
	"net/http"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"

	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/internal/partial"
)

// A body is the beginning of a response's content.
type body struct {
	data        []byte
	cut         bool // There is more.
	contentType string
}

func readBody(resp *http.Response, limit int) (body, error) {
	data, err := io.ReadAll(io.LimitReader(resp.Body, int64(limit)+1))
	b := body{data: data, cut: len(data) > limit, contentType: resp.Header.Get("Content-Type")}
	if b.cut {
		b.data = partial.Trim(data[:limit])
	}
	return b, err
}

// mediaType is the declared type, or else the one that the content suggests.
func (b body) mediaType() string {
	mediaType, _, _ := mime.ParseMediaType(b.contentType)
	if mediaType == "" {
		mediaType, _, _ = mime.ParseMediaType(http.DetectContentType(b.data))
	}
	return mediaType
}

// text returns the content as UTF-8, unless it is binary.
func (b body) text() (text string, ok bool) {
	data := b.data
	// A guess rests on the first kilobyte alone, so it does not overrule content that is valid UTF-8 throughout.
	encoding, _, declared := charset.DetermineEncoding(data, b.contentType)
	if declared || !utf8.Valid(data) {
		if !declared && !strings.HasPrefix(http.DetectContentType(data), "text/") {
			return "", false
		}
		var err error
		if data, err = encoding.NewDecoder().Bytes(data); err != nil {
			return "", false
		}
	}
	if bytes.IndexByte(data, 0) >= 0 || bytes.HasPrefix(data, []byte("%PDF-")) {
		return "", false
	}
	return strings.TrimPrefix(string(data), "\uFEFF"), true
}

// clip returns the first n characters of text.
func clip(text string, n int) (clipped string, cut bool) {
	for i := range text {
		if n--; n < 0 {
			return text[:i], true
		}
	}
	return text, false
}
