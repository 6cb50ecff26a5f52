package jsontree

import (
	"net/url"
	"strconv"
	"strings"
)

var unescapeToken = strings.NewReplacer("~1", "/", "~0", "~")

// Resolve follows a reference within the document, such as "#/$defs/node". It returns nil for any other.
func (v *Value) Resolve(reference string) *Value {
	fragment, local := strings.CutPrefix(reference, "#")
	pointer, err := url.PathUnescape(fragment)
	if !local || err != nil || pointer != "" && pointer[0] != '/' {
		return nil
	}
	for _, token := range strings.Split(pointer, "/")[1:] {
		if i, err := strconv.Atoi(token); err == nil && i >= 0 && i < len(v.List()) {
			v = v.Items[i]
		} else {
			v = v.Get(unescapeToken.Replace(token))
		}
	}
	return v
}
