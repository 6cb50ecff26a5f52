package analyze

import (
	"cmp"
	"encoding/json"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/toolgen-dev/toolgen/generator/internal/directive"
	"github.com/toolgen-dev/toolgen/generator/internal/ir"
	"github.com/toolgen-dev/toolgen/generator/internal/spell"
	"github.com/toolgen-dev/toolgen/runtime/nearest"
)

// addPaths hands the param directives that name no parameter to the ones that they lead into.
func (a *analyzer) addPaths(d *declaration, params parameters, directives directive.List) (paths []*fieldPath) {
	for _, given := range directives {
		text := withoutBrackets(given.Subject)
		head, rest, _ := strings.Cut(text, ".")
		p := params.find(head)
		if lone := params.with(ir.FromModel); p == nil && len(lone) == 1 && a.beginsWithField(text, lone[0].Go) {
			p, rest = lone[0], text
		}
		switch {
		case p == nil && d.used.excuses(given):
		case p == nil:
			advice := cmp.Or(spell.Suggest(head, params.names()), "; for a field of a struct, write its path, such as PARAM.Field")
			a.diags.Addf(given.SubjectPos, "%s has no parameter %q%s", d.fn.Name(), head, advice)
			a.diags.Offer(head, nearest.Word(head, params.names()))
		case rest == "":
			a.diags.Addf(given.SubjectPos, "%q names no field; write %s, or %[2]s.Field", given.Subject, head)
		case p.Role != ir.FromModel && p.Role != ir.FromUser:
			a.diags.Addf(given.SubjectPos, "all of %s is out of the model's reach, so a directive on its field would do nothing; remove one", p.Name)
		default:
			to := &fieldPath{text: given.Subject, pos: given.SubjectPos, verb: "param", options: given.Options, line: given}
			paths, p.shape = append(paths, to), p.shape.with(lead{to, rest})
		}
	}
	return paths
}

// beginsWithField reports whether a path names a field of the struct t, as it may if the fields are the arguments.
func (a *analyzer) beginsWithField(text string, t types.Type) bool {
	t, _ = ir.Deref(t)
	if fields := a.messageMembers(t); fields != nil {
		i, _ := follow(text, spellingsOf(fields, nil))
		return i >= 0
	}
	if !isStructType(t) {
		return false
	}
	travelling, _ := a.arguments.members(t)
	i, _ := follow(text, spellingsOf(travelling, unseenMembers(t, travelling)))
	return i >= 0
}

// unseenMembers returns the fields of t, and of the structs that it embeds, that JSON does not set. A preset may.
func unseenMembers(t types.Type, travelling []member) (unseen []member) {
	travels := fieldSet(travelling)
	var seen typeutil.Map
	var visit func(t types.Type, outer member)
	visit = func(t types.Type, outer member) {
		if len(outer.index) > ir.MaxLevels || seen.Set(t, true) != nil {
			return
		}
		for i, field := range slices.Collect(t.Underlying().(*types.Struct).Fields()) {
			if travels[field] || field.Name() == "_" {
				continue
			}
			m := member{name: field.Name(), index: append(slices.Clip(outer.index), i), route: append(slices.Clip(outer.route), field)}
			if inner := embeddedStruct(field); inner != nil {
				visit(inner, m)
			} else {
				unseen = append(unseen, m)
			}
		}
	}
	visit(t, member{})
	return unseen
}

// spellingsOf lists the names of members, which are numbered with the travelling ones first. A Go name wins over a JSON name,
// and may come after those of the embedded structs on its way. A field that JSON does not set never wins over one that it does.
func spellingsOf(travelling, unseen []member) []spelling {
	goNames := func(members []member, first int) (found []spelling) {
		for i, m := range members {
			for from := range m.route {
				found = append(found, spelling{goPath(m.route[from:]), first + i})
			}
		}
		slices.SortStableFunc(found, func(x, y spelling) int {
			return cmp.Compare(len(members[x.member-first].route), len(members[y.member-first].route))
		})
		return found
	}
	all := goNames(travelling, 0)
	for i, m := range travelling {
		all = append(all, spelling{m.name, i})
	}
	return append(all, goNames(unseen, len(travelling))...)
}

func goPath(route []*types.Var) string {
	names := make([]string, len(route))
	for i, step := range route {
		names[i] = step.Name()
	}
	return strings.Join(names, ".")
}

// spreadOverEmbedded returns s with each path that hides an embedded struct replaced by one for each of its fields.
func (s *shape) spreadOverEmbedded(travelling []member) (spread *shape) {
	if s == nil {
		return nil
	}
	for _, l := range s.leads {
		embedded := false
		for _, m := range travelling {
			if name := goPath(m.route); l.options.On("hide") && strings.HasPrefix(name, l.rest+".") {
				spread, embedded = spread.with(lead{l.fieldPath, name}), true
			}
		}
		if !embedded {
			spread = spread.with(l)
		}
	}
	return spread
}

// optionsOf gathers the options of the paths that end at one field, however each spells it.
func (a *analyzer) optionsOf(s share) (options directive.Options) {
	for _, p := range s.ends {
		for _, option := range p.options {
			if _, repeated := options.Get(option.Key); repeated {
				a.diags.Addf(option.Pos, "%s is given twice for %s; keep one", option.Key, p.text)
			}
			options = append(options, option)
		}
	}
	return options
}

// over lays the options that paths give m over those of its tags and its own directives.
func (m member) over(own directive.Options) directive.Options {
	_, hasDefault := m.given.Get("default")
	overruled := func(o directive.Option) bool {
		switch o.Key {
		case "required":
			return hasDefault || m.given.On("optional")
		case "optional", "default":
			return m.given.On("required")
		}
		return false
	}
	return append(slices.DeleteFunc(slices.Clone(own), overruled), m.given...)
}

// addField puts a member's field in its object, as the paths to it say.
func (r *converter) addField(out *ir.Type, field *ir.Field, m member) {
	r.reachDefaults(field, m.shape)
	if nested, _ := m.given.Get("nested"); m.given.On("nested") {
		r.diags.Addf(nested.Pos, "nested would do nothing, as a field is always under its own name; remove it")
	}
	if m.given.On("ask") {
		out.Presets = append(out.Presets, &ir.Preset{Name: field.Name, Selector: field.Selector, Through: field.Through, Go: m.field().Type(), Asked: field})
		return
	}
	out.Fields = append(out.Fields, field)
}

// reachDefaults makes a default that a path gives hold even if the call leaves out the whole struct around it.
func (a *analyzer) reachDefaults(field *ir.Field, s *shape) {
	if !s.has(func(l lead) bool { _, ok := l.options.Get("default"); return ok }) {
		return
	}
	a.reads = append(a.reads, func() {
		within := field.Type.Core()
		needsMore := slices.ContainsFunc(within.Fields, func(f *ir.Field) bool { return f.Required })
		if !field.Required && field.Default == nil && within.Kind == ir.Object && !needsMore {
			field.Default = json.RawMessage("{}")
		}
	})
}

// askForFields adds the fields that a path marks ask to what the user supplies.
func (a *analyzer) askForFields(d *declaration, params parameters) {
	var visit func(t *ir.Type, selector string, through []ir.Embedded)
	below := func(selector string, through, embedded []ir.Embedded) []ir.Embedded {
		through = slices.Clone(through)
		for _, e := range embedded {
			through = append(through, ir.Embedded{Selector: selector + "." + e.Selector, Struct: e.Struct})
		}
		return through
	}
	visit = func(t *ir.Type, selector string, through []ir.Embedded) {
		if t.Kind == ir.Pointer && t.Elem != nil {
			t, through = t.Elem, append(slices.Clone(through), ir.Embedded{Selector: selector, Struct: t.Elem.Go})
		}
		if t.Via == ir.ByField {
			visit(t.Elem, selector+"."+t.Member, through)
		}
		if t.Kind != ir.Object || t.Name != "" { // no path leads into a type that is shared
			return
		}
		for _, preset := range t.Presets {
			if field := preset.Asked; field != nil {
				field.Selector, field.Through = selector+"."+field.Selector, below(selector, through, field.Through)
				a.ask(d, field)
			}
		}
		for _, field := range t.Fields {
			visit(field.Type, selector+"."+field.Selector, below(selector, through, field.Through))
		}
	}
	for _, p := range params {
		if p.shape != nil {
			visit(p.Type, p.Name, nil)
		}
	}
}

func (a *analyzer) ask(d *declaration, field *ir.Field) {
	if d.tool.Ask == nil {
		d.tool.Ask = &ir.Arguments{Object: &ir.Type{Kind: ir.Object}}
	}
	asked := d.tool.Ask.Object
	if slices.ContainsFunc(asked.Fields, func(f *ir.Field) bool { return f.Name == field.Name }) {
		a.diags.Addf(field.Pos, "%s asks the user for two values named %q; rename one with name=", d.tool.FullName(), field.Name)
	}
	asked.Fields = append(asked.Fields, field)
}
