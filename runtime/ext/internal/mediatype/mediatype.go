// Package mediatype says what type a provider takes an attachment to be.
package mediatype

import (
	"mime"
	"net/http"
	"strings"

	"github.com/toolgen-dev/toolgen/runtime"
)

// Of returns the type of m, without parameters. It trusts an image's bytes over its label, as the providers do.
func Of(m runtime.Media) string {
	stated, _, _ := mime.ParseMediaType(m.MIMEType)
	if found := http.DetectContentType(m.Data); strings.HasPrefix(stated, "image/") && strings.HasPrefix(found, "image/") {
		return found
	}
	return stated
}
