package directive

import (
	"fmt"
	"slices"
)

// A topic is what several lines may spread their options over: a tool, one parameter, one mapped type.
type topic struct {
	kind    Kind
	subject string
}

func (d Directive) topic() topic {
	if d.Kind == Schema {
		return topic{kind: Schema}
	}
	return topic{d.Kind, d.Subject}
}

// check reports the mistakes that only show when a declaration's directives are read together,
// and returns the directives without them.
func (s *scanner) check(decl *declaration) List {
	var kept List
	given := map[topic]Options{}
	isTool := slices.ContainsFunc(Callables, decl.directives.Has) || decl.directives.Has(Use)
	for _, d := range decl.directives {
		earlier, repeated := given[d.topic()]
		switch {
		case (d.Kind == Param || d.Kind == Result || d.Kind == Example || d.Kind == NoLint && decl.names != nil) && !isTool:
			if !decl.faulty {
				s.diags.Addf(d.Pos, "%s has no effect without %s on the same function", d.Kind.spelled(), Tool.spelled())
			}
		case d.Kind == Schema && repeated:
			s.diags.Addf(d.Pos, "the type already has a %s; keep one", Schema.spelled())
		default:
			d.Options = s.consistent(earlier, d.Options)
			given[d.topic()] = slices.Concat(earlier, d.Options)
			kept = append(kept, d)
		}
	}
	return slices.DeleteFunc(kept, func(d Directive) bool { return s.incomplete(d, given[d.topic()], decl.faulty) })
}

func (s *scanner) incomplete(d Directive, given Options, quiet bool) bool {
	spec, _ := specOf(d.Kind)
	if len(spec.needs) == 0 || slices.ContainsFunc(given, func(o Option) bool { return slices.Contains(spec.needs, o.Key) }) {
		return false
	}
	if !quiet {
		var forms []string
		for _, key := range spec.needs {
			option, _ := spec.option(key)
			forms = append(forms, option.usage())
		}
		s.diags.Addf(d.Pos, "%s needs %s", d.Kind.spelled(), series(forms, "or"))
	}
	return true
}

// consistent returns the options that neither repeat nor contradict an earlier one.
func (s *scanner) consistent(earlier, options Options) Options {
	all := slices.Clone(earlier)
	var kept Options
	for _, o := range options {
		if fault := s.clash(all, o); fault != "" {
			s.diags.Addf(o.Pos, "%s", fault)
			continue
		}
		all, kept = append(all, o), append(kept, o)
	}
	return kept
}

func (s *scanner) clash(earlier Options, o Option) string {
	if first, ok := earlier.Get(o.Key); ok {
		return fmt.Sprintf("%s is given twice, first on line %d; keep one", o.Key, s.source.Line(first.Pos))
	}
	for _, other := range earlier {
		if reason := contradiction(other, o) + contradiction(o, other); reason != "" {
			return fmt.Sprintf("%s contradicts %s: %s", o.Key, other.Key, reason)
		}
	}
	return ""
}

// contradiction says why a and b cannot both hold, or returns "". It knows each pair in one order only.
func contradiction(a, b Option) string {
	switch {
	case !inForce(a) || !inForce(b):
		return ""
	case a.Key == "inject" && b.Key != "secret":
		return "an injected value comes from the host and is no argument; remove one"
	case a.Key == "hide" && b.Key != "secret" && b.Key != "inject", a.Key == "value" && !slices.Contains([]string{"secret", "inject", "hide"}, b.Key):
		return "a hidden or fixed value is no argument; remove one"
	case a.Key == "required" && b.Key == "default":
		return "a default makes the value optional; remove one"
	case a.Key == "required" && b.Key == "optional", a.Key == "readonly" && b.Key == "destructive":
		return "remove one"
	case a.Key == "minlen" && b.Key == "maxlen" && a.Count() > b.Count():
		return fmt.Sprintf("no length is at least %s and at most %s", a.Value, b.Value)
	}
	return ""
}

// inForce is false for a flag that is turned off. In default=false, the word is a value.
func inForce(o Option) bool {
	owner, _ := ownerOf(o.Key)
	spec, _ := owner.ownOption(o.Key)
	return !spec.value.flag || Options{o}.On(o.Key)
}
