package adapter

import (
	"cmp"
	"fmt"
	"mime"
	"slices"
	"strings"

	"github.com/toolgen-dev/toolgen/runtime"
)

// PDF is the one type of document that the providers take in a result.
const PDF = "application/pdf"

// Content returns what the model gets of an outcome: its text, and its media of the given types.
// The text names the other media, so that the model knows of them.
func Content(outcome runtime.Outcome, types ...string) (text string, media []runtime.Media) {
	lines := []string{outcome.Text}
	if outcome.ShowResult || outcome.Err != nil {
		return outcome.Text, nil
	}
	for _, m := range outcome.Result.Media {
		if _, isText := m.Text(); isText { // the outcome's text has it
			continue
		}
		m.MIMEType, _, _ = mime.ParseMediaType(m.MIMEType)
		if len(m.Data) > 0 && slices.Contains(types, m.MIMEType) {
			media = append(media, m)
			continue
		}
		label := slices.DeleteFunc([]string{m.Name, cmp.Or(m.MIMEType, "unknown type"), m.URI}, func(s string) bool { return s == "" })
		lines = append(lines, fmt.Sprintf("[attachment not shown: %s]", strings.Join(label, ", ")))
	}
	return strings.Join(lines, "\n"), media
}
