package runtime

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"
)

// Text returns the content of media that is text, which the model reads after the result's value.
// Text is UTF-8 under a type for which [Media.IsText] holds.
func (m Media) Text() (text string, ok bool) {
	if len(m.Data) == 0 || !m.IsText() || !utf8.Valid(m.Data) {
		return "", false
	}
	return string(m.Data), true
}

// IsText reports whether the media's type is one of text: text/*, JSON, XML, YAML, or any that names a charset.
func (m Media) IsText() bool {
	kind, parameters, _ := strings.Cut(strings.ToLower(m.MIMEType), ";")
	endsIn := func(suffix string) bool { return strings.HasSuffix(strings.TrimSpace(kind), suffix) }
	return strings.HasPrefix(kind, "text/") || strings.Contains(parameters, "charset=") ||
		slices.ContainsFunc([]string{"json", "jsonl", "json-seq", "xml", "yaml"}, endsIn)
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
