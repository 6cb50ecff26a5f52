package lint

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/toolgen-dev/toolgen/generator/internal/analyze"
	"github.com/toolgen-dev/toolgen/generator/internal/directive"
	"github.com/toolgen-dev/toolgen/generator/internal/ir"
	"github.com/toolgen-dev/toolgen/generator/internal/spell"
)

var identityName = regexp.MustCompile(`^((current|acting)_)?(user|tenant|caller|actor|principal|org|organi[sz]ation)_?(id|uuid)$|^tenant$|^(is|as)_admin$`)

func snake(name string) string { return strings.ReplaceAll(spell.Snake(name), "-", "_") }

// parameters looks at what the model sends. What the host injects and what the user is asked for is not among that.
func (l *linter) parameters(tool *ir.Tool) {
	for _, field := range tool.Input.Object.Fields {
		about, core := parameter(tool, "", field), field.Type.Core()
		if l.isOwn(tool) && !isDescribed(field) {
			l.advise(directive.Undescribed, about, "it has no description; describe it in a comment")
		}
		if tool.Config.Destructive && core.Kind == ir.Slice && field.Type.OwnRules().MaxLen == nil {
			l.advise(directive.Unbounded, about, "one call can destroy any number of things; give the list a maxlen")
		}
	}
	l.privileges(tool, "", tool.Input.Object, map[*ir.Type]bool{})
}

func parameter(tool *ir.Tool, prefix string, field *ir.Field) subject {
	return subject{tool, prefix + field.Name, cmp.Or(field.Pos, tool.Pos)}
}

// isDescribed also takes the comment of the field's type, and a list of values, which speak for themselves.
func isDescribed(field *ir.Field) bool {
	core := field.Type.Core()
	return field.Description != "" || field.Type.Description != "" || core.Description != "" ||
		len(core.Values) > 0 || len(field.Type.OwnRules().OneOf) > 0
}

// privileges finds the values within t that say who calls. A shared type is looked at only where it first appears.
func (l *linter) privileges(tool *ir.Tool, prefix string, t *ir.Type, seen map[*ir.Type]bool) {
	if t == nil || seen[t] {
		return
	}
	seen[t] = true
	for _, field := range t.Fields {
		switch about := parameter(tool, prefix, field); {
		case isCredential(field):
			l.advise(directive.Credential, about, "the model would have to know this credential, and so would its provider; mark it inject or ask")
		case identityName.MatchString(snake(field.Name)):
			l.advise(directive.Identity, about, "the model chooses it, so a prompt can make the call act for someone else; mark it inject, or silence this if the tool checks it")
		}
		l.privileges(tool, prefix+field.Name+".", field.Type, seen)
	}
	for _, variant := range t.Variants {
		l.privileges(tool, prefix, variant.Type, seen)
	}
	l.privileges(tool, prefix, t.Elem, seen)
}

func isCredential(field *ir.Field) bool {
	kind := field.Type.Core().Kind
	return (kind == ir.String || kind == ir.Bytes || kind == ir.Text) && analyze.NamesCredential(field.Name)
}
