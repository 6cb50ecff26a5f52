package runtime

import (
	"cmp"
	"strings"
	"unicode/utf8"
)

// Text returns the content of media that is text, which the model reads after the result's value.
// Text is UTF-8 under a type of text, JSON or XML, or under any type that names a charset.
func (m Media) Text() (text string, ok bool) {
	if len(m.Data) == 0 || !m.isText() || !utf8.Valid(m.Data) {
		return "", false
	}
	return string(m.Data), true
}

func (m Media) isText() bool {
	kind, parameters, _ := strings.Cut(strings.ToLower(m.MIMEType), ";")
	return m.Data != nil && (strings.HasPrefix(kind, "text/") || strings.HasSuffix(kind, "json") || strings.HasSuffix(kind, "xml") ||
		strings.Contains(parameters, "charset="))
}

// withAttachments returns text and then the media that is text, each under its name or address if it has one.
func withAttachments(text string, media []Media) string {
	if len(media) == 0 {
		return text
	}
	parts := []string{text}
	for _, m := range media {
		content, ok := m.Text()
		if !ok {
			continue
		}
		if label := cmp.Or(m.Name, m.URI); label != "" {
			content = "[attachment: " + label + "]\n" + content
		}
		parts = append(parts, content)
	}
	if text == "" {
		parts = parts[1:]
	}
	return strings.Join(parts, "\n")
}
