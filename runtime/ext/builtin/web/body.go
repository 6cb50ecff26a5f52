package web

import (
	"bytes"
	"io"
	"mime"
	"net/http"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"

	"github.com/toolgen-dev/toolgen/runtime/ext/internal/cut"
)

// A body is the beginning of a response's content.
type body struct {
	data        []byte
	truncated   bool // There is more.
	contentType string
}

func readBody(resp *http.Response, limit int) (body, error) {
	data, err := io.ReadAll(io.LimitReader(resp.Body, int64(limit)+1))
	data, long := cut.Bytes(data, limit)
	return body{data, long, resp.Header.Get("Content-Type")}, err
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
