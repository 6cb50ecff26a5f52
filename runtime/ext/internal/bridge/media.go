package bridge

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/mediatype"
)

// Images are the types of image that the providers take.
var Images = []string{"image/png", "image/jpeg", "image/gif", "image/webp"}

// Content returns what the model gets of an outcome: its text, and those of its media whose type takes accepts.
// The text names the other media, so that the model knows of them.
func Content(outcome runtime.Outcome, takes func(mimeType string) bool) (string, []runtime.Media) {
	if outcome.Err != nil || outcome.ShowResult {
		return outcome.Text, nil
	}
	lines, taken := []string{outcome.Text}, []runtime.Media(nil)
	for _, m := range outcome.Result.Media {
		if _, isText := m.Text(); isText { // the outcome's text has it
			continue
		}
		if m.MIMEType = mediatype.Of(m); len(m.Data) > 0 && takes(m.MIMEType) {
			taken = append(taken, m)
			continue
		}
		label := slices.DeleteFunc([]string{m.Name, cmp.Or(m.MIMEType, "unknown type"), m.URI}, func(s string) bool { return s == "" })
		lines = append(lines, fmt.Sprintf("[attachment not shown: %s]", strings.Join(label, ", ")))
	}
	return strings.Join(lines, "\n"), taken
}
