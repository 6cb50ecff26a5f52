package analyze

import (
	"encoding/json"
	"slices"

	"github.com/toolgen-dev/toolgen/generator/internal/ir"
)

// settlePresence decides whether a call may leave out a parameter of a //toolgen:use, where no option says.
func (a *analyzer) settlePresence(field *ir.Field, p *parameter) {
	for _, key := range []string{"required", "optional", "default"} {
		if _, given := p.options.Get(key); given {
			return
		}
	}
	switch t := p.Type; {
	case t.Kind == ir.Nullable && !t.IsThreeState():
		// A nullable column is often a query's key, so NULL has to be asked for.
		field.Required, field.Nullable = true, true
	case t.Kind == ir.Object && !slices.ContainsFunc(t.Fields, func(f *ir.Field) bool { return f.Required }):
		field.Required = false
		a.reads = append(a.reads, func() {
			if slices.ContainsFunc(t.Fields, func(f *ir.Field) bool { return f.Default != nil }) {
				field.Default = json.RawMessage("{}")
			}
		})
	}
}
