package dialect

import (
	"fmt"
	"slices"
	"strings"

	"github.com/toolgen-dev/toolgen/runtime/internal/jsontree"
)

// A writer turns shapes into a document of one form.
type writer struct {
	*lowered
	*census
	budget budget
	share  bool // a shape with several uses is written once

	defs     *value
	defNames map[*shape]string
	taken    map[string]bool
	pending  []definition

	path      []string
	levels    int // of objects
	depth     int
	tooDeep   bool
	obstacles []obstacle

	tally                  tally
	properties, enumValues int
}

// A definition is a shape that is due under $defs, with the place where it was first used.
type definition struct {
	shape  *shape
	path   []string
	levels int
}

const (
	maxDepth     = 64
	maxObstacles = 20
)

func newWriter(l *lowered, allowance budget, share bool) *writer {
	return &writer{
		lowered: l, census: survey(l.root), budget: allowance, share: share,
		defs: object(), defNames: map[*shape]string{}, taken: map[string]bool{},
	}
}

// A draft is a schema that is being written, with the lines of its description.
type draft struct {
	schema *value
	lines  []string
}

func (w *writer) document(root slot) *value {
	document := w.finish(w.spell(root.shape), root)
	for i := 0; i < len(w.pending); i++ {
		def := w.pending[i]
		w.path, w.levels = def.path, def.levels
		put(w.defs, w.defNames[def.shape], w.finish(w.spell(def.shape), slot{description: def.shape.about}))
	}
	if len(w.defs.Members) > 0 {
		put(document, "$defs", w.defs)
	}
	w.path = nil
	w.limit(w.properties, w.form.maxProperties, "properties")
	w.limit(w.enumValues, w.form.maxEnumValues, "enum values")
	return document
}

func (w *writer) limit(count, most int, what string) {
	if most > 0 && count > most {
		w.obstruct(fmt.Sprintf("has %d %s, and the limit is %d", count, what, most))
	}
}

func (w *writer) obstruct(reason string) {
	known := func(o obstacle) bool { return o.reason == reason && slices.Equal(o.path, w.path) }
	if len(w.obstacles) < maxObstacles && !slices.ContainsFunc(w.obstacles, known) {
		w.obstacles = append(w.obstacles, obstacle{slices.Clone(w.path), reason})
	}
}

// slot writes one use of a shape. With orNull, it admits null too.
func (w *writer) slot(s slot, orNull bool, notes ...string) *value {
	var d draft
	if w.isShared(s.shape) {
		d = w.refer(s.shape)
		if s.description == s.about {
			s.description = ""
		}
	} else {
		d = w.spell(s.shape)
	}
	if orNull && !s.nullable() {
		d.schema = w.withNull(d.schema)
	}
	d.lines = append(d.lines, notes...)
	return w.finish(d, s)
}

func (w *writer) isShared(s *shape) bool {
	trivial := s.kind != "object" && s.kind != "array" && !s.union && s.enum == nil && s.rules == nil
	return w.recursive[s] || w.share && w.uses[s] > 1 && !trivial
}

func (w *writer) refer(s *shape) draft {
	if w.defNames[s] == "" {
		if w.recursive[s] && w.form.noCycles {
			w.obstruct("is recursive")
		}
		name := nameRule{max: 64}.repair(s.name)
		if strings.Trim(name, "_") == "" {
			name = "value"
		}
		for w.taken[name] {
			name = fmt.Sprint(name, "_", len(w.taken))
		}
		w.defNames[s], w.taken[name] = name, true
		w.pending = append(w.pending, definition{s, slices.Clone(w.path), w.levels})
	}
	w.budget.spend(shapeCost)
	return draft{schema: put(object(), "$ref", text("#/$defs/"+w.defNames[s]))}
}

// finish adds what is said of a slot, and puts the description after the type.
func (w *writer) finish(d draft, s slot) *value {
	if w.form.bareRefs && d.schema.Get("$ref") != nil && (s.description != "" || d.lines != nil || s.annotations != nil) {
		d.schema = put(object(), "anyOf", array(d.schema))
		w.tally.unions++
	}
	for _, annotation := range s.annotations {
		w.say(&d, w.inTheirNames(annotation, s.shape))
	}
	if s.description != "" {
		d.lines = slices.Insert(d.lines, 0, s.description)
	}
	if w.form.grammar && len(d.lines) == 0 && len(d.schema.Members) == 0 {
		d.lines = []string{anyValue}
	}
	if description := strings.Join(d.lines, "\n"); description != "" && w.budget.spend(len(description)) {
		member := jsontree.Member{Key: "description", Value: text(description)}
		d.schema.Members = slices.Insert(d.schema.Members, d.schema.Index("type")+1, member)
	}
	return d.schema
}

// inTheirNames renames the keys in a default or in examples.
func (w *writer) inTheirNames(annotation jsontree.Member, s *shape) jsontree.Member {
	if len(w.names.out) == 0 || w.budget < 0 {
		return annotation
	}
	if annotation.Key == "examples" {
		s = &shape{kind: "array", items: slot{shape: s}}
	}
	if v, err := jsontree.Parse(annotation.Value.String()); err == nil {
		w.mapper(false).rewrite(v, s)
		annotation.Value = v
	}
	return annotation
}

// say writes a keyword, in words if the form lacks it.
func (w *writer) say(d *draft, m jsontree.Member) {
	if w.budget < 0 || !w.budget.spend(len(m.Value.String())) {
		return
	}
	sent, ok := m, true
	if w.form.grammar {
		sent, ok = forGrammar(d.schema, m)
	}
	if ok && w.form.takes(sent) {
		put(d.schema, m.Key, sent.Value)
	} else {
		d.lines = append(d.lines, inWords(m))
	}
}

// spell writes a shape out in full.
func (w *writer) spell(s *shape) draft {
	if w.depth++; w.depth > maxDepth {
		w.budget, w.tooDeep = -1, true
	}
	defer func() { w.depth-- }()
	d := draft{schema: object()}
	switch {
	case !w.budget.spend(shapeCost):
		return d
	case s.union:
		d = w.union(s)
	case s.kind == "":
		if w.form.strict || w.form.openAPI {
			w.obstruct("takes a value of any type")
		}
	case w.form.openAPI:
		put(d.schema, "type", text(strings.ToUpper(s.kind)))
	default:
		put(d.schema, "type", text(s.kind))
	}
	w.enum(&d, s)
	switch s.kind {
	case "object":
		w.object(&d, s)
	case "array":
		put(d.schema, "items", w.slot(s.items, false))
	}
	for _, rule := range s.rules {
		w.say(&d, rule)
	}
	d.lines = append(d.lines, s.notes...)
	return d
}

func (w *writer) enum(d *draft, s *shape) {
	if s.enum == nil {
		return
	}
	values := array(s.enum...)
	w.budget.spend(len(values.String()))
	if enum := (jsontree.Member{Key: "enum", Value: values}); !w.form.takesEnum(s.kind, enum) {
		d.lines = append(d.lines, inWords(enum))
		return
	}
	w.enumValues += len(s.enum)
	put(d.schema, "enum", values)
}

func (w *writer) object(d *draft, s *shape) {
	if w.levels++; w.form.maxLevels > 0 && w.levels == w.form.maxLevels+1 {
		w.obstruct(fmt.Sprintf("is nested more than %d objects deep", w.form.maxLevels))
	}
	defer func() { w.levels-- }()
	isRoot := w.depth == 1 && s == w.root
	isMap := s.others != nil || len(s.properties) == 0 && !s.closed && (s.bare || !isRoot)
	switch {
	case isMap && (w.form.strict || w.form.openAPI):
		w.obstruct("takes keys of the model's choosing, as a map does")
		return
	case len(s.properties) == 0 && !isRoot && w.form.openAPI:
		w.obstruct("is an object with no properties")
	}
	w.members(d, s)
	switch {
	case w.form.openAPI:
	case s.closed || w.form.strict:
		put(d.schema, "additionalProperties", literal("false"))
	case s.others != nil && w.form.grammar && slices.ContainsFunc(s.properties, hasAwkwardKey):
		d.lines = append(d.lines, fmt.Sprintf("The value of any other key must fit %s.", w.slot(*s.others, false)))
	case s.others != nil:
		put(d.schema, "additionalProperties", w.slot(*s.others, false))
	case isMap:
		put(d.schema, "additionalProperties", literal("true"))
	}
}

func (w *writer) members(d *draft, s *shape) {
	properties, required, order := object(), array(), array()
	for _, p := range s.properties {
		key := w.names.theirs(p.key)
		if !w.budget.spend(len(key)) {
			return
		}
		var notes []string
		if p.required && w.form.optionalCycle && w.component[p.shape] == w.component[s] {
			p.required, notes = false, []string{"Required."}
		}
		if p.required || w.form.allRequired {
			required.Items = append(required.Items, text(key))
		} else {
			w.tally.optional++
		}
		w.path = append(w.path, p.key)
		put(properties, key, w.slot(p.slot, !p.required && w.form.allRequired, notes...))
		w.path = w.path[:len(w.path)-1]
		order.Items = append(order.Items, text(key))
	}
	w.properties += len(s.properties)
	put(d.schema, "properties", properties)
	if len(required.Items) > 0 || w.form.allRequired {
		put(d.schema, "required", required)
	}
	if w.form.ordering && len(order.Items) > 1 {
		put(d.schema, "propertyOrdering", order)
	}
}
