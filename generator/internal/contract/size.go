package contract

import (
	"github.com/toolgen-dev/toolgen/generator/internal/ir"
	"github.com/toolgen-dev/toolgen/generator/internal/schema"
	"github.com/toolgen-dev/toolgen/runtime"
)

// Tokens estimates the size of all the definitions in pkgs.
func Tokens(pkgs []*ir.Package) (total int) {
	for _, t := range locate(pkgs) {
		total += tokens(t.Tool)
	}
	return total
}

// tokens is zero for a tool that is not there, and for what no model reads.
func tokens(t *ir.Tool) int {
	if t == nil || t.Resource != nil || t.Prompt {
		return 0
	}
	definition := runtime.Tool{Name: t.Name, Description: t.Description, InputSchema: schema.Input(t.Input.Object).JSON(), Examples: t.Examples}
	return definition.Tokens()
}

// size puts a tool's growth on its first change. It makes one if only wording or examples differ.
func (c *comparer) size(old, now *ir.Tool) {
	growth := tokens(now) - tokens(old)
	if growth == 0 {
		return
	}
	if len(c.changes) == 0 {
		c.report(false, "", "definition changed")
	}
	c.changes[0].Tokens = growth
}
