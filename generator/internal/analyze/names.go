package analyze

import (
	"cmp"
	"go/types"
	"slices"

	"github.com/toolgen-dev/toolgen/generator/internal/buildtag"
	"github.com/toolgen-dev/toolgen/generator/internal/ir"
)

var predeclared = []string{"bool", "byte", "error", "false", "len", "new", "nil", "string", "true"}

// checkNames reports tools that share a name, and generated names that the user or another tool has taken.
func (p *packageState) checkNames() {
	byName := map[string][]*ir.Tool{}
	generated := claims{p, map[string][]claim{}}
	for _, tool := range p.out.Tools {
		rivals := byName[tool.Name]
		if i := slices.IndexFunc(rivals, func(rival *ir.Tool) bool { return buildtag.Compatible(rival.Constraint, tool.Constraint) }); i >= 0 {
			remedy := "rename one with name=, or give its type a prefix="
			if tool.Pos == rivals[i].Pos { // one use line took both from a type
				remedy = "leave one out with exclude=, and give it a use line of its own with name="
			}
			p.diags.Addf(tool.Pos, "%s and %s (%s) are both named %q; %s", tool.FullName(), rivals[i].FullName(), p.where(rivals[i].Pos), tool.Name, remedy)
			if tool.Used != nil { // its constructor is named after it
				continue
			}
		}
		byName[tool.Name] = append(rivals, tool)
		generated.addTool(tool)
	}
	for _, t := range p.out.Types {
		generated.add(t.Name+"Schema", claim{t.Source, t.Name}, "rename one of them")
		generated.add(t.Name+"FromJSON", claim{t.Source, t.Name}, "rename one of them")
	}
	for _, name := range predeclared {
		if pos := p.out.Scope[name]; pos.IsValid() && len(generated.taken) > 0 {
			p.diags.Addf(pos, "this hides Go's own %s, which generated code needs; rename it", name)
		}
	}
}

// A claim is a declaration's need for a generated name.
type claim struct {
	ir.Source
	by string
}

type claims struct {
	*packageState
	taken map[string][]claim
}

func (c claims) addTool(tool *ir.Tool) {
	own := claim{tool.Source, tool.FullName()}
	recv := tool.Receiver
	if tool.Used != nil {
		own.by = "the tool " + tool.Name
		c.addUsed(tool.Constructor, own, "choose another name with constructor= on a //toolgen:use line")
	}
	if recv != nil && recv.Used != nil {
		c.addUsed(recv.List, claim{recv.Source, recv.Type.String()}, "choose another name with func= on a //toolgen:use line")
		return
	}
	if recv == nil {
		c.add(tool.Constructor, own, "rename one of them")
		c.add(c.out.ListFunc(tool), claim{ir.Source{Pos: tool.Pos}, "the package's " + tool.Noun() + "s"},
			"rename it, or choose another name with //toolgen:defaults func=NAME above the package clause")
		return
	}
	owner, list := recv.Type.Obj().Name(), tool.Suffix()+"s"
	if recv.Interface {
		c.add(owner+list, claim{recv.Source, owner}, "rename one of them")
		return
	}
	c.add(owner+"."+tool.Constructor, own, "rename one of them")
	c.add(owner+"."+list, claim{recv.Source, owner}, "rename it")
	for _, name := range []string{tool.Constructor, list} {
		promoted, index, _ := types.LookupFieldOrMethod(recv.Type, true, recv.Type.Obj().Pkg(), name)
		if _, isField := promoted.(*types.Var); isField && len(index) > 1 {
			c.diags.Addf(recv.Pos, "the method %s that toolgen generates for %s would hide the embedded field of that name; rename the field", name, owner)
		}
	}
}

// addUsed is add for a name that the user cannot change by renaming a declaration.
func (c claims) addUsed(name string, own claim, remedy string) { c.take(name, own, remedy, remedy) }

func (c claims) add(name string, own claim, remedy string) {
	c.take(name, own, remedy, "rename one of them")
}

// take has one remedy for a clash with a name of the user's, and one for a clash with a generated name.
func (c claims) take(name string, own claim, remedy, ifGenerated string) {
	if slices.ContainsFunc(c.taken[name], func(other claim) bool { return other.by == own.by }) {
		return
	}
	if pos := cmp.Or(c.out.Scope[name], c.out.Imports[name]); pos.IsValid() {
		c.diags.Addf(pos, "%s is also the name that toolgen generates for %s; %s", name, own.by, remedy)
	}
	for _, other := range c.taken[name] {
		if buildtag.Compatible(other.Constraint, own.Constraint) {
			c.diags.Addf(own.Pos, "toolgen would generate %s for both %s and %s; %s", name, other.by, own.by, ifGenerated)
		}
	}
	c.taken[name] = append(c.taken[name], own)
}
