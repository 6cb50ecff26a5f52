package contract

import (
	"slices"

	"github.com/toolgen-dev/toolgen/generator/internal/ir"
	"github.com/toolgen-dev/toolgen/runtime/uritemplate"
)

// resource compares where two versions of a resource are read, and as what.
func (c *comparer) resource(old, now *ir.Tool) {
	if old.Resource == nil {
		return
	}
	if was, is := old.Resource.URI, now.Resource.URI; was != is {
		c.report(!extendsQuery(was, is), "", "URI changed from %s to %s", was, is)
	}
	if was, is := old.Resource.MIMEType, now.Resource.MIMEType; was != is {
		c.report(true, "", "media type changed from %s to %s", orNone(was), orNone(is))
	}
}

// extendsQuery reports whether now takes every URI that old took, and differs only in its query.
func extendsQuery(old, now string) bool {
	was, _ := uritemplate.Parse(old) // both have been checked
	is, _ := uritemplate.Parse(now)
	for i, v := range was.Variables {
		same := func(w uritemplate.Variable) bool { return w.Name == v.Name && w.InQuery == v.InQuery }
		if j := slices.IndexFunc(is.Variables, same); j < 0 || j != i && !v.InQuery {
			return false
		}
	}
	return was.Shape() == is.Shape()
}
