package schema

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"

	"github.com/toolgen-dev/toolgen/runtime/internal/conform"
	"github.com/toolgen-dev/toolgen/runtime/internal/jsontree"
	"github.com/toolgen-dev/toolgen/runtime/internal/mistake"
	"github.com/toolgen-dev/toolgen/runtime/nearest"
)

// An explainer turns the validator's tree of errors about one value into a generated decoder's list of mistakes.
type explainer struct {
	*Schema
	index jsontree.Index
	names string // the schema's text, if it has secrets
}

// A place is a part of the value.
type place struct {
	value  *jsontree.Value
	masked *jsontree.Value // the same part of the value without its secrets
	path   string
	order  []int // the position of each step among its siblings
	hidden bool
}

// A finding is a mistake whose advice, which can be costly, is worked out only if it is listed.
type finding struct {
	mistake.Mistake
	order  []int
	advise func() string
}

func (f finding) complete() mistake.Mistake {
	if f.advise != nil {
		f.Advice = f.advise()
	}
	return f.Mistake
}

func (s *Schema) explain(invalid *jsonschema.ValidationError, text []byte) error {
	value, err := jsontree.ParseSchema(text) // which goes as deep as the validator did
	if err != nil {
		return err
	}
	x, root := explainer{Schema: s, index: jsontree.Index{}}, place{value: value, masked: value}
	if conform.HasSecrets(s.source) {
		x.names = s.source.String()
		root.masked, _ = jsontree.Parse(string(conform.MaskValue(s.source, text))) // it has just been written
		root.hidden = isHidden(root.value, root.masked)
	}
	found := sorted(x.findings(invalid, root, root))
	if len(found) == 0 && s.partial {
		return nil
	} else if len(found) == 0 {
		return errors.New("it does not fit the schema")
	}
	var listed []mistake.Mistake
	for _, f := range found[:min(len(found), mistake.MaxListed)] {
		listed = append(listed, f.complete())
	}
	return mistake.Error(listed, len(found))
}

// sorted puts findings in the order of the value's text, those about a container after those about its parts.
func sorted(found []finding) []finding {
	slices.SortFunc(found, func(a, b finding) int {
		return cmp.Or(slices.Compare(a.order, b.order), cmp.Compare(a.Path, b.Path), cmp.Compare(a.Claim, b.Claim), cmp.Compare(a.Advice, b.Advice))
	})
	return slices.CompactFunc(found, func(a, b finding) bool { return a.Mistake == b.Mistake })
}

func isHidden(value, masked *jsontree.Value) bool {
	return value != nil && masked != nil && value.Text != masked.Text
}

func (x *explainer) step(from place, step string) place {
	value, position := x.index.Child(from.value, step)
	if value == nil {
		position = math.MaxInt - 1
	}
	to := place{value: value, path: from.path, order: append(slices.Clip(from.order), position)}
	to.masked, _ = x.index.Child(from.masked, step)
	to.hidden = from.hidden || isHidden(to.value, to.masked)
	switch {
	case from.value.List() != nil:
		to.path += "[" + step + "]"
	case !from.hidden || strings.Contains(x.names, `"`+step+`"`): // the keys of a secret map are secret too
		to.path += mistake.KeyStep(step)
	}
	return to
}

// find makes a finding about the value at p, which it does not quote if that is a secret.
func (p place) find(claim, got string, advise func() string) []finding {
	if p.hidden && got != "" {
		got, advise = mistake.Secret, nil
	}
	return []finding{{mistake.Mistake{Path: p.path, Claim: claim, Got: got}, append(slices.Clip(p.order), math.MaxInt), advise}}
}

// schemaOf returns the schema that reported e, or nil if that is a part of JSON Schema's own.
func (x *explainer) schemaOf(e *jsonschema.ValidationError) *jsontree.Value {
	return x.index.Pointer(x.prepared, strings.TrimPrefix(e.SchemaURL, jsontree.DocumentURL))
}

// findings explains e, whose location starts at root. The error that holds e is at parent.
func (x *explainer) findings(e *jsonschema.ValidationError, root, parent place) (found []finding) {
	if k, ok := e.ErrorKind.(*kind.PropertyNames); ok {
		if len(e.InstanceLocation) != len(parent.order) {
			return nil // its twin from repeatPropertyNames has a parent at the object
		}
		return x.badKey(e, parent, k.Property)
	}
	at := root
	for _, step := range e.InstanceLocation {
		at = x.step(at, step)
	}
	schema := x.schemaOf(e)
	switch k := e.ErrorKind.(type) {
	case *kind.Required:
		return x.missing(at, schema, k.Missing)
	case *kind.AdditionalProperties:
		for _, key := range k.Properties {
			found = append(found, x.step(at, key).find("unknown key", "", func() string { return keyAdvice(key, schema) })...)
		}
		return found
	case *kind.AnyOf, *kind.OneOf, *kind.Not:
		if e.Causes != nil {
			return x.union(e, root, at)
		}
		if x.partial { // the value may seem to fit only because of what is not checked
			return nil
		}
	case *kind.Schema, *kind.Group, *kind.Reference, *kind.AllOf:
		hasFailedPart := map[string]bool{} // by the place of an object or array
		for _, cause := range e.Causes {
			if cause.Causes != nil && !x.partial {
				hasFailedPart[fmt.Sprintf("%q", cause.InstanceLocation)] = true
			}
		}
		for _, cause := range e.Causes {
			if isUnevaluated(cause) && hasFailedPart[fmt.Sprintf("%q", cause.InstanceLocation[:len(cause.InstanceLocation)-1])] {
				continue // the part that failed may be the one that names it
			}
			_, repeats := cause.ErrorKind.(*kind.UniqueItems)
			if !repeats || len(cause.InstanceLocation) > len(e.InstanceLocation) || !slices.ContainsFunc(e.Causes, isDeeperThan(cause)) {
				found = append(found, x.findings(cause, root, at)...) // items that are wrong are not compared
			}
		}
		return found
	}
	return at.find(word(e.ErrorKind, schema, at.value))
}

func isUnevaluated(e *jsonschema.ValidationError) bool {
	_, refused := e.ErrorKind.(*kind.FalseSchema)
	return refused && len(e.InstanceLocation) > 0 &&
		(strings.HasSuffix(e.SchemaURL, "/unevaluatedProperties") || strings.HasSuffix(e.SchemaURL, "/unevaluatedItems"))
}

func isDeeperThan(e *jsonschema.ValidationError) func(*jsonschema.ValidationError) bool {
	return func(other *jsonschema.ValidationError) bool {
		return len(other.InstanceLocation) > len(e.InstanceLocation)
	}
}

func (x *explainer) missing(at place, schema *jsontree.Value, keys []string) (found []finding) {
	for _, key := range keys {
		f := x.step(at, key).find(mistake.Missing, "", nil)[0]
		if property, rank := x.index.Child(schema.Get("properties"), key); property != nil {
			f.Advice, f.order[len(f.order)-1] = "want "+wanted(property), rank
		}
		found = append(found, f)
	}
	return found
}

func keyAdvice(key string, schema *jsontree.Value) string {
	var keys []string
	for _, m := range schema.Get("properties").Entries() {
		keys = append(keys, m.Key)
	}
	if schema.Get("patternProperties") != nil {
		return cmp.Or(nearest.Hint(key, keys), "it is not listed and matches no pattern")
	}
	return nearest.KeyAdvice(key, keys)
}

func (x *explainer) badKey(e *jsonschema.ValidationError, object place, key string) (found []finding) {
	at := x.step(object, key)
	at.value, at.hidden = &jsontree.Value{Kind: jsontree.String, Text: key}, object.hidden
	for _, cause := range e.Causes {
		for _, f := range x.findings(cause, at, at) {
			f.Claim += " as the key"
			f.order = at.order
			found = append(found, f)
		}
	}
	return found
}
