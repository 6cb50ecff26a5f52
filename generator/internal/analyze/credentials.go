package analyze

import (
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/toolgen-dev/toolgen/generator/internal/ir"
	"github.com/toolgen-dev/toolgen/generator/internal/spell"
)

// These match names in snake_case.
var (
	credentialName = regexp.MustCompile(`(^|_)(pass_?(word|wd|phrase)s?|secret|credentials?|token|` +
		`(secret|private|api|access|account|auth|signing|encryption|master)_?keys?)(_(hash|pem|data|bytes|string|value))?$`)
	positionName = regexp.MustCompile(`(^|_)(page|paging|pagination|next|prev|previous|continue|continuation|cursor|forward|backward|sync|resume|idempotency)_token$`)
)

// isCredential reports whether m's name says that it grants access, and its type could.
func (m member) isCredential() bool {
	return slices.ContainsFunc([]string{m.field().Name(), m.name}, NamesCredential) && mayHoldText(m.field().Type())
}

// NamesCredential reports whether a Go or JSON name is that of a password, a key or the like.
func NamesCredential(name string) bool {
	name = strings.ReplaceAll(spell.Snake(name), "-", "_")
	return credentialName.MatchString(name) && !positionName.MatchString(name)
}

// mayHoldText reports whether t is a string, bytes or an interface, perhaps within pointers, lists, maps or a nullable column.
func mayHoldText(t types.Type) bool {
	for range ir.MaxLevels {
		if named, ok := types.Unalias(t).(*types.Named); ok && nullableValue(named) != nil {
			t = nullableValue(named).Type()
		}
		container, ok := t.Underlying().(interface{ Elem() types.Type })
		if !ok {
			break
		}
		if t = container.Elem(); types.Identical(t, types.Typ[types.Byte]) {
			return true
		}
	}
	return isBasic(t, types.IsString) || types.IsInterface(t)
}

// dropsCredential reports whether m is a credential that the result of a //toolgen:use must leave out, and records it in out.
// The function's author wrote it for programs, and never chose to show that to a model.
func (r *converter) dropsCredential(out *ir.Type, m member) bool {
	if !r.forUse || !m.isCredential() || r.shape.has(func(l lead) bool { return isPick(l) && l.rest == m.name }) {
		return false
	}
	out.Omitted = append(out.Omitted, m.name)
	out.LeftOut = append(out.LeftOut, ir.LeftOut{Name: m.name, Go: m.field().Type(), Credential: true})
	return true
}
