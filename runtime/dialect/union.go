package dialect

import (
	"slices"

	"github.com/toolgen-dev/toolgen/runtime/internal/jsontree"
)

func (w *writer) union(s *shape) draft {
	var branches []*value
	written := map[string]bool{}
	nullable := false
	for _, branch := range s.branches {
		if branch.kind == "null" {
			nullable = true
			continue
		}
		schema := w.slot(branch, false)
		if w.budget < 0 {
			break
		}
		if key := schema.String(); !written[key] {
			branches, written[key] = append(branches, schema), true
		}
	}
	if len(branches) == 0 {
		if !nullable {
			w.obstruct("has a schema that no value fits")
		}
		return w.spell(&shape{kind: "null"})
	}
	d := draft{schema: put(object(), "anyOf", array(branches...))}
	if len(branches) == 1 {
		d = unwrap(branches[0])
	}
	if nullable {
		d.schema = w.withNull(d.schema)
	}
	if nullable || len(branches) > 1 {
		w.tally.unions++
	}
	return d
}

// unwrap takes a finished schema back as a draft. Its annotations go, as those of the union's own slot follow.
func unwrap(schema *value) draft {
	d := draft{schema: object()}
	for _, m := range schema.Members {
		if m.Key == "description" {
			d.lines = append(d.lines, m.Value.Text)
		} else if !annotates(m) {
			put(d.schema, m.Key, m.Value)
		}
	}
	return d
}

// withNull makes a schema that has no description yet admit null.
func (w *writer) withNull(schema *value) *value {
	null := put(object(), "type", text("null"))
	kind, branches := schema.Get("type"), schema.Get("anyOf")
	switch {
	case w.form.openAPI:
		return put(schema, "nullable", literal("true"))
	case branches != nil:
		branches.Items = append(branches.Items, null)
	case w.form.allRequired && is(kind, jsontree.String) && !kind.Is("object") && !kind.Is("array"):
		*kind = *array(text(kind.Text), text("null"))
		if enum := schema.Get("enum"); enum != nil {
			enum.Items = append(slices.Clip(enum.Items), literal("null"))
			w.enumValues++
		}
	default:
		return put(object(), "anyOf", array(schema, null))
	}
	return schema
}
