package analyze

import (
	"go/types"
	"slices"
	"strings"

	"github.com/toolgen-dev/toolgen/generator/internal/directive"
	"github.com/toolgen-dev/toolgen/generator/internal/ir"
)

// presetOption returns the last of inject, hide and value that is in force.
func presetOption(options directive.Options) (directive.Option, bool) {
	for _, option := range slices.Backward(options) {
		if option.Key == "value" || (option.Key == "inject" || option.Key == "hide") && options.On(option.Key) {
			return option, true
		}
	}
	return directive.Option{}, false
}

// namesType reports whether option is inject=T, and not the plain flag.
func namesType(option directive.Option) bool { return option.Key == "inject" && option.Value != "true" }

// presetParameter takes a parameter marked hide, value= or inject=T out of the arguments, and reports whether it is one.
func (a *analyzer) presetParameter(d *declaration, p *parameter) bool {
	option, ok := presetOption(p.options)
	if !ok || option.Key == "inject" && !namesType(option) {
		return false
	}
	at := d.site(p)
	p.Role, p.Preset = ir.Injected, &ir.Preset{Name: p.jsonName(), Go: p.Go}
	a.checkAlone(option, p.options, at)
	switch {
	case a.unnameable(p.Go) != nil:
		a.errorf(at, "generated code cannot name %s, which is unexported or internal; annotate a function that calls this one", a.spell(p.Go))
	case option.Key == "inject":
		a.injectInto(p.Preset, option, at)
	case option.Key == "value":
		a.fix(p.Preset, a.arguments.of(p.Go, at), option, at)
	}
	return true
}

// presetMembers moves the members of an argument's struct that are injected, hidden or fixed to out's presets, and returns the others.
func (r *converter) presetMembers(owner *router, out *ir.Type, travelling []member, at site) (left []member) {
	unseen := unseenMembers(out.Go, travelling)
	all := slices.Concat(travelling, unseen)
	var spellings []spelling
	if r.shape != nil {
		spellings = spellingsOf(travelling, unseen)
	}
	for i, s := range r.shape.spreadOverEmbedded(travelling).divide(len(all), spellings) {
		m := all[i]
		m.given, m.shape = r.optionsOf(s), s.inner
		own := r.directivesOf(m.field()).Of(directive.Field).Options()
		option, isPreset := presetOption(m.over(own))
		if isPreset || i >= len(travelling) {
			r.refusePaths(s.inner, m)
		}
		switch {
		case isPreset:
			for _, applied := range own {
				r.applied.at[applied.Pos] = true
			}
			out.Presets = append(out.Presets, r.presetField(owner, m, option, at))
		case i < len(travelling):
			left = append(left, m)
			if _, isMarked := m.over(own).Get("inject"); !isMarked && !m.given.On("ask") {
				r.injections.chosen = append(r.injections.chosen, newCandidate(m.field().Name(), m.field().Type(), r.atMember(at, m)))
			}
		case len(m.given) > 0:
			r.diags.Addf(m.given[0].Pos, "%s is not a JSON property, so %s would do nothing; remove it", m.name, m.given[0].Key)
		}
	}
	r.rename(left)
	return left
}

func (r *converter) refusePaths(s *shape, m member) {
	if s == nil {
		return
	}
	for _, l := range s.leads {
		l.found = true
		r.diags.Addf(l.pos, "all of %s is out of the model's reach, so a directive on its field would do nothing; remove one", m.field().Name())
	}
}

// rename gives members the JSON names that their paths ask for.
func (r *converter) rename(members []member) {
	for i, m := range members {
		if name, ok := m.given.Get("name"); ok {
			members[i].name = name.Value
		}
	}
	for _, m := range members {
		name, ok := m.given.Get("name")
		if ok && slices.ContainsFunc(members, func(other member) bool { return other.name == m.name && other.field() != m.field() }) {
			r.diags.Addf(name.Pos, "another field is also %q in JSON; choose another name", m.name)
		}
	}
}

func (r *converter) presetField(owner *router, m member, option directive.Option, outer site) *ir.Preset {
	defer r.enter(nil)()
	at := r.atMember(outer, m)
	preset := &ir.Preset{Name: m.name, Selector: m.field().Name(), Go: m.field().Type()}
	r.checkAlone(option, m.given, at)
	field := new(ir.Field)
	switch {
	case option.Key == "hide" || r.broken(m.field()):
		return preset
	case option.Key == "value": // which must fit what the field's tags and directives demand
		if field = r.field(owner, m, outer); field == nil || m.proto != nil && !owner.route(field, m, at) {
			return preset
		}
		r.fix(preset, field.Type, option, at)
	case owner.route(field, m, at):
		r.injectInto(preset, option, at)
		r.injections.converted = append(r.injections.converted, newCandidate(m.field().Name(), preset.Go, at))
	}
	preset.Selector, preset.Through, preset.Access = field.Selector, field.Through, field.Access
	return preset
}

// checkAlone reports the options that would do nothing beside a preset.
func (a *analyzer) checkAlone(preset directive.Option, options directive.Options, at site) {
	for _, option := range options {
		turnedOff := !options.On(option.Key) && option.Key != "default" && option.Key != "value"
		if option.Key != preset.Key && option.Key != "secret" && !turnedOff {
			a.errorf(site{option.Pos, at.path}, "%s would do nothing, as %s keeps the value from the model; remove one", option.Key, preset.Key)
		}
	}
}

func (a *analyzer) fix(preset *ir.Preset, t *ir.Type, option directive.Option, at site) {
	preset.Fixed = t
	a.reads = append(a.reads, func() { preset.Value = literal(t, option) })
	a.checks = append(a.checks, func() {
		c := &constraints{analyzer: a, path: at.path}
		switch {
		case string(preset.Value) == "null":
			c.errorf(option, "a value cannot be null; use hide")
		case len(holdersOfFilled(ir.Reach(t))) > 0:
			c.errorf(option, "%s has fields that are injected or fixed themselves; fix its other fields one by one", a.spell(t.Go))
		default:
			c.check(t, preset.Value, option)
		}
	})
}

// injectInto works out how the provided value that option names fills a preset.
func (a *analyzer) injectInto(preset *ir.Preset, option directive.Option, at site) {
	at.pos = option.ValuePos()
	from := preset.Go
	if namesType(option) {
		name, isPointer := strings.CutPrefix(option.Value, "*")
		obj, ok := a.build.Lookup(option.Pos, name).(*types.TypeName)
		if !ok || isGeneric(obj) {
			a.errorf(at, "there is no type %s; declare one, as in: type %s %s", name, name[strings.LastIndex(name, ".")+1:], a.spell(preset.Go))
			return
		}
		if from = obj.Type(); a.broken(obj) {
			return
		}
		if isPointer {
			from = types.NewPointer(from)
		}
	}
	elem, _ := ir.Deref(from)
	if _, isNamed := types.Unalias(elem).(*types.Named); !isNamed {
		a.errorf(at, "the host provides a value by its type, and %s could be anything; declare a named type for it, and write inject=NAME", a.spell(from))
		return
	}
	switch preset.Injection = injection(from, preset.Go); {
	case preset.Injection == nil:
		a.errorf(at, "%s does not convert to %s without loss; inject a type that is declared as %[2]s", a.spell(from), a.spell(preset.Go))
	case a.unnameable(from) != nil || a.unnameable(preset.Go) != nil:
		a.errorf(at, "generated code cannot name both %s and %s; export them", a.spell(from), a.spell(preset.Go))
	}
}

// injection returns the way from one type to another, to what that points to, or to the value of a nullable column. It is nil if there is none.
func injection(from, to types.Type) *ir.Injection {
	if convertsExactly(from, to) {
		return &ir.Injection{From: from, To: to}
	}
	to, isPointer := ir.Deref(to)
	if convertsExactly(from, to) {
		return &ir.Injection{From: from, To: to, Pointer: true}
	}
	column, ok := to.Underlying().(*types.Struct)
	if !ok || column.NumFields() != 2 || column.Field(1).Name() != "Valid" || !isBasic(column.Field(1).Type(), types.IsBoolean) {
		return nil
	}
	if value := column.Field(0); value.Exported() && convertsExactly(from, value.Type()) {
		return &ir.Injection{From: from, To: value.Type(), Member: value.Name(), Pointer: isPointer}
	}
	return nil
}

// convertsExactly reports whether every value survives the conversion. One that is cut short could be another tenant's.
func convertsExactly(from, to types.Type) bool {
	if types.AssignableTo(from, to) || types.IdenticalIgnoreTags(from.Underlying(), to.Underlying()) {
		return true
	}
	if !isBasic(from, types.IsInteger) || !isBasic(to, types.IsInteger) {
		return false
	}
	sizes := types.SizesFor("gc", "amd64")
	if isBasic(from, types.IsUnsigned) == isBasic(to, types.IsUnsigned) {
		return sizes.Sizeof(from) <= sizes.Sizeof(to)
	}
	return isBasic(from, types.IsUnsigned) && sizes.Sizeof(from) < sizes.Sizeof(to)
}
