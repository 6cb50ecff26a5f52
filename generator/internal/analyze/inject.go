package analyze

import (
	"go/types"
	"slices"
	"strings"

	"github.com/toolgen-dev/toolgen/generator/internal/ir"
	"github.com/toolgen-dev/toolgen/generator/internal/spell"
)

// injections finds a forgotten inject, which would let the model choose the user. It goes by
// name as well as type, as "to User" beside an injected "from User" is meant for the model.
type injections struct {
	injectedBy map[nameAndType]string // the first tool that injects it
	unmarked   []unmarked

	// Fields and inject=T parameters that are injected, and all that are left to the model with no word on it.
	converted, chosen []candidate
}

type nameAndType struct{ name, goType string }

// An unmarked parameter comes from the model, and no directive says that it should.
type unmarked struct {
	nameAndType
	at site
}

func (in *injections) note(d *declaration, p *parameter) {
	elem, _ := ir.Deref(p.Go)
	key := nameAndType{p.Name, types.Unalias(elem).String()}
	_, isMarked := p.options.Get("inject")
	switch {
	case p.Role == ir.Injected && p.Preset == nil && !p.unnamed && in.injectedBy[key] == "":
		in.injectedBy[key] = d.tool.FullName()
	case p.Role == ir.FromModel && !isMarked:
		in.unmarked = append(in.unmarked, unmarked{key, d.site(p)})
		in.chosen = append(in.chosen, newCandidate(p.Name, p.Go, d.site(p)))
	case p.Preset != nil && p.Preset.Injection != nil:
		in.converted = append(in.converted, newCandidate(p.Name, p.Go, d.site(p)))
	}
}

func (p *packageState) checkInjections() {
	for _, u := range p.injections.unmarked {
		if other := p.injections.injectedBy[u.nameAndType]; other != "" {
			p.diags.Addf(u.at.pos, "%s: the model would choose it, though %s has it injected; add //toolgen:param %s inject, or inject=false if that is meant",
				u.at.path, other, u.name)
		}
	}
}

// A candidate is a parameter or field, by its Go name in snake_case and its type.
type candidate struct {
	name   string
	goType types.Type
	at     site
}

func newCandidate(goName string, t types.Type, at site) candidate {
	elem, _ := ir.Deref(t)
	return candidate{spell.Snake(goName), elem, at}
}

// warnOfUninjected points at the plain values that the model chooses, though their like is injected elsewhere.
// It is no mistake, as a name and a plain type say less than a named type does.
func (p *packageState) warnOfUninjected() {
	byName := map[string][]candidate{}
	for _, c := range p.injections.converted {
		byName[c.name] = append(byName[c.name], c)
	}
	for _, c := range p.injections.chosen {
		if i := slices.IndexFunc(byName[c.name], func(other candidate) bool { return types.Identical(other.goType, c.goType) }); i >= 0 {
			p.warnf(c.at.pos, "%s: the model chooses it, though %s is injected; inject it here too, or write inject=false if that is meant",
				c.at.path, strings.Replace(byName[c.name][i].at.path, ": ", "'s ", 1))
		}
	}
}
