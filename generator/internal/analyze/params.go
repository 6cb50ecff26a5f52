package analyze

import (
	"cmp"
	"fmt"
	"go/token"
	"go/types"
	"slices"

	"github.com/toolgen-dev/toolgen/generator/internal/directive"
	"github.com/toolgen-dev/toolgen/generator/internal/doc"
	"github.com/toolgen-dev/toolgen/generator/internal/ir"
	"github.com/toolgen-dev/toolgen/generator/internal/spell"
	"github.com/toolgen-dev/toolgen/runtime/nearest"
)

// A parameter is one of a tool's, with all that the source says of it.
type parameter struct {
	*ir.Param
	pos         token.Pos
	unnamed     bool
	variadic    bool
	options     directive.Options
	description string
	shape       *shape // of the paths that lead into it
}

func (p *parameter) jsonName() string {
	if option, ok := p.options.Get("name"); ok {
		return option.Value
	}
	return spell.Snake(p.Name)
}

type parameters []*parameter

// find returns the parameter with that Go name, or else with that JSON name.
func (ps parameters) find(name string) *parameter {
	i := slices.IndexFunc(ps, func(p *parameter) bool { return !p.unnamed && p.Name == name })
	if i < 0 {
		i = slices.IndexFunc(ps, func(p *parameter) bool { return !p.unnamed && p.jsonName() == name })
	}
	if i < 0 {
		return nil
	}
	return ps[i]
}

func (ps parameters) names() (names []string) {
	for _, p := range ps {
		if !p.unnamed {
			names = append(names, p.Name)
		}
	}
	return names
}

func (ps parameters) with(role ir.Role) parameters {
	return slices.DeleteFunc(slices.Clone(ps), func(p *parameter) bool { return p.Role != role })
}

func (a *analyzer) parameters(d *declaration) {
	params := a.declaredParameters(d)
	others := a.addOptions(d, params)
	for _, p := range params {
		a.assignRole(d, p)
		a.injections.note(d, p)
		d.tool.Params = append(d.tool.Params, p.Param)
	}
	paths := a.addPaths(d, params, others)
	var unmatched []doc.Entry
	for _, entry := range d.doc.Params {
		if p := params.find(entry.Name); p != nil {
			p.description = cmp.Or(entry.Text, p.description)
		} else {
			unmatched = append(unmatched, entry)
		}
	}

	d.tool.Input = a.argumentsOf(d, params.with(ir.FromModel), true)
	if asked := params.with(ir.FromUser); len(asked) > 0 {
		d.tool.Ask = a.argumentsOf(d, asked, d.options.On("ask") && !slices.ContainsFunc(paths, func(p *fieldPath) bool { return p.options.On("ask") }))
	}
	a.askForFields(d, params)
	a.checkFound(d, paths)
	a.planFilling(d, params)
	a.planValidation(d)
	for _, entry := range unmatched {
		if !describeField(d.tool.Input, entry) && !describeField(d.tool.Ask, entry) && d.used == nil {
			a.diags.Addf(doc.Locate(a.fset, d.comment, entry.Pos), "the comment describes %q, but %s has no such parameter%s",
				entry.Name, d.fn.Name(), cmp.Or(spell.Suggest(entry.Name, params.names()), "; remove the entry"))
			a.diags.Offer(entry.Name, nearest.Word(entry.Name, params.names()))
		}
	}
	if d.options.On("require_descriptions") {
		a.requireDescriptions(d, d.tool.Input)
		a.requireDescriptions(d, d.tool.Ask)
	}
}

func (a *analyzer) declaredParameters(d *declaration) parameters {
	beside := doc.Beside(a.fset, d.file.Syntax, d.syntax.Params)
	vars := d.fn.Signature().Params()
	params := make(parameters, vars.Len())
	for i := range params {
		v := vars.At(i)
		params[i] = &parameter{
			Param: &ir.Param{Name: v.Name(), Go: v.Type()},
			pos:   v.Pos(), unnamed: v.Name() == "" || v.Name() == "_",
			variadic: d.tool.Variadic && i == len(params)-1, description: beside[v.Pos()],
		}
	}
	if d.used != nil {
		d.used.adopt(params)
	}
	for i, p := range params {
		if p.unnamed {
			for p.Name = fmt.Sprint("arg", i); params.find(p.Name) != nil; {
				p.Name += "_"
			}
		}
	}
	return params
}

// addOptions hands each param directive to its parameter. Those that use a Go name
// go first, as one of them may set the JSON name that another uses. It returns those that name none.
func (a *analyzer) addOptions(d *declaration, params parameters) (others directive.List) {
	directives, goNames := d.directives.Of(directive.Param), params.names()
	rank := func(x directive.Directive) int {
		if slices.Contains(goNames, x.Subject) {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(directives, func(x, y directive.Directive) int { return cmp.Compare(rank(x), rank(y)) })
	for _, given := range directives {
		p := params.find(given.Subject)
		if p == nil {
			others = append(others, given)
			continue
		}
		for _, option := range given.Options {
			if _, repeated := p.options.Get(option.Key); repeated {
				a.diags.Addf(option.Pos, "%s is given twice for %s; keep one", option.Key, p.Name)
			}
			p.options = append(p.options, option)
		}
	}
	return others
}

func (a *analyzer) assignRole(d *declaration, p *parameter) {
	at := d.site(p)
	_, ownAsk := p.options.Get("ask")
	if role, isContext := contextRole(p.Go); isContext {
		if p.Role = role; len(p.options) > 0 {
			a.diags.Addf(p.options[0].Pos, "%s is a context, which the runtime provides; remove the directive", p.Name)
		}
	} else if a.presetParameter(d, p) || a.hostsParameter(p) {
		return
	} else if p.options.On("inject") {
		p.Role = ir.Injected
		elem, _ := ir.Deref(p.Go)
		if _, isNamed := types.Unalias(elem).(*types.Named); !isNamed {
			a.errorf(at, "the host provides a value by its type, and %s could be anything; declare a named type for it, and write inject=NAME", a.spell(p.Go))
		}
	} else if p.options.On("ask") || !ownAsk && d.options.On("ask") {
		p.Role = ir.FromUser
	}
}

func (d *declaration) site(p *parameter) site {
	return site{p.pos, d.tool.FullName() + ": " + p.jsonName()}
}
