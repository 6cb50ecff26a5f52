package dialect

import (
	"cmp"
	"encoding/json"
	"fmt"

	"github.com/toolgen-dev/toolgen/runtime/internal/jsontree"
)

const maxSchemaSize = 1 << 20

// A lowered schema is one tool's arguments in one form. It never changes.
type lowered struct {
	form      *form
	obstacles []obstacle // if there are any, the form cannot be used

	json     string
	examples []*value
	tally    tally

	root  *shape
	names renaming
}

// An obstacle is why a schema has no version in some form. The reason is a predicate, as in "is a map".
type obstacle struct {
	path   []string
	reason string
}

const tooComplex = "has a schema that grows too large when its references and unions are worked out"

// A budget bounds work that a small schema can multiply.
type budget int

func (b *budget) spend(n int) bool {
	*b -= budget(n)
	return *b >= 0
}

func lower(schema json.RawMessage, examples []json.RawMessage, f *form) *lowered {
	l := &lowered{form: f}
	refuse := func(reason string) *lowered {
		return &lowered{form: f, obstacles: []obstacle{{reason: reason}}}
	}
	if len(schema) > maxSchemaSize {
		return refuse(fmt.Sprintf("has a schema of more than %d bytes", maxSchemaSize))
	}
	document, err := jsontree.ParseSchema([]byte(cmp.Or(string(schema), `{"properties":{}}`)))
	if err != nil {
		return refuse("has a schema that is not JSON: " + err.Error())
	}
	allowance := budget(4*len(schema) + 256<<10)
	r := newReader(document, allowance)
	root := r.read()
	if !r.budget.spend(mergeCost(root.shape)) {
		return refuse(tooComplex)
	}
	l.names = f.names.assign(r.names)
	if root.shape = arguments(root.shape, l.names); root.shape == nil {
		return refuse("has a schema that no object fits, and arguments are an object")
	}
	l.root = root.shape
	if l.write(root, allowance); l.obstacles == nil && f.examples {
		l.addExamples(examples)
	}
	return l
}

// write spells references out, which every model reads best, unless that makes the schema too large.
func (l *lowered) write(root slot, allowance budget) {
	w := newWriter(l, allowance, false)
	document := w.document(root)
	if w.budget < 0 && !l.form.openAPI {
		w = newWriter(l, allowance, true)
		document = w.document(root)
	}
	switch l.obstacles, l.tally = w.obstacles, w.tally; {
	case w.tooDeep:
		l.obstacles = []obstacle{{reason: fmt.Sprintf("has a schema of more than %d levels", maxDepth)}}
	case w.budget < 0:
		l.obstacles = []obstacle{{reason: tooComplex}}
	case l.obstacles == nil:
		l.json = document.String()
	}
}

// addExamples keeps the examples that still fit, as the provider refuses a request for one that does not.
func (l *lowered) addExamples(examples []json.RawMessage) {
	for _, example := range examples {
		v, err := jsontree.Parse(string(example))
		if m := l.mapper(false); err == nil && m.fits(v, l.root) {
			m.rewrite(v, l.root)
			l.examples = append(l.examples, v)
		}
	}
}
