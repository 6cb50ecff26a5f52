package shape

import (
	"fmt"
	"strings"
)

// Fit returns an error if no value like got, null aside, can be what is wanted.
func Fit(got, want *Shape) error { return fitter{}.fit(got, want, "") }

// A fitter holds the pairs that it has seen, as shapes may contain themselves.
type fitter map[[2]*Shape]bool

func (f fitter) fit(got, want *Shape, path string) error {
	if got == nil || want == nil || got.Kinds == Null || f[[2]*Shape{got, want}] {
		return nil
	}
	f[[2]*Shape{got, want}] = true
	switch got.Kinds & want.Kinds &^ Null {
	case 0:
		return fmt.Errorf("want %s%s, got %s", want.Kinds, at(path), got.Kinds)
	case Array:
		return f.fit(got.Items, want.Items, path+"[]")
	case Object:
		return f.fitProperties(got, want, path)
	}
	return nil
}

func (f fitter) fitProperties(got, want *Shape, path string) error {
	for _, name := range want.Names() {
		property, possible := got.Property(name)
		if !possible && got.Sealed && want.Requires(name) {
			return fmt.Errorf("want an object with %q%s, got one without", name, at(path))
		}
		if err := f.fit(property, want.Properties[name], path+"."+name); err != nil {
			return err
		}
	}
	return nil
}

func at(path string) string {
	if path == "" {
		return ""
	}
	return " at " + strings.TrimPrefix(path, ".")
}
