package analyze

import (
	"cmp"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/toolgen-dev/toolgen/generator/internal/directive"
	"github.com/toolgen-dev/toolgen/generator/internal/ir"
	"github.com/toolgen-dev/toolgen/generator/internal/spell"
	"github.com/toolgen-dev/toolgen/runtime/nearest"
)

// A fieldPath is one that a param or result directive gives, with what it says of the field at its end.
type fieldPath struct {
	text     string
	pos      token.Pos
	verb     string            // "param", "pick" or "omit"
	options  directive.Options // of a param
	line     directive.Directive
	repeated bool // by a recursion

	found bool
	// Of a path that is not found: the part that the last object on its way lacks, and the names that it has.
	missing string
	names   []string
}

// A lead is the part of a path that is still to be followed.
type lead struct {
	*fieldPath
	rest string
}

// A shape holds the paths that lead into a type. The type is converted anew for it, so its other uses do not change.
// Paths pass through whatever is not an object: pointers, lists and the values of maps.
type shape struct {
	leads []lead
	types typeutil.Map // as the converter's named
}

func (s *shape) with(l lead) *shape {
	if s == nil {
		s = new(shape)
	}
	s.leads = append(s.leads, l)
	return s
}

func (s *shape) has(test func(lead) bool) bool { return s != nil && slices.ContainsFunc(s.leads, test) }

func isPick(l lead) bool { return l.verb == "pick" }

// cache returns the types that have been converted under the current shape.
func (r *converter) cache() *typeutil.Map {
	switch {
	case r.shape.has(isWritten):
		return &r.shape.types
	case r.recursion != nil:
		return r.recursion.cache(r.shape)
	case r.forUse:
		return &r.namedInUse
	}
	return &r.named
}

// enter makes s the current shape, and returns the function that undoes that, and ends any recursion begun since.
func (r *converter) enter(s *shape) (leave func()) {
	outer, around := r.shape, r.recursion
	r.shape = s
	return func() { r.shape, r.recursion = outer, around }
}

// ofShape is of, under the paths of s.
func (r *converter) ofShape(s *shape, t types.Type, at site) *ir.Type {
	defer r.enter(s)()
	return r.of(t, at)
}

// A share is what the paths into an object say of one of its members.
type share struct {
	ends  []*fieldPath
	inner *shape
}

func (s share) ending(verb string) *fieldPath {
	if i := slices.IndexFunc(s.ends, func(p *fieldPath) bool { return p.verb == verb }); i >= 0 {
		return s.ends[i]
	}
	return nil
}

// A spelling is one way for a path to name a member, by its index.
type spelling struct {
	name   string
	member int
}

// divide hands each path of s to the member that it names. Of spellings that are alike, the first counts.
func (s *shape) divide(members int, spellings []spelling) []share {
	shares := make([]share, members)
	if s == nil {
		return shares
	}
	for _, l := range s.leads {
		i, rest := follow(l.rest, spellings)
		switch {
		case i < 0:
			l.missing, _, _ = strings.Cut(l.rest, ".")
			for _, known := range spellings {
				l.names = append(l.names, known.name)
			}
		case rest == "":
			l.found, shares[i].ends = true, append(shares[i].ends, l.fieldPath)
		default:
			l.missing, l.names = "", nil
			shares[i].inner = shares[i].inner.with(lead{l.fieldPath, rest})
		}
	}
	return shares
}

// follow returns the member that text begins with, or -1, and the rest of text. A name may have dots in it, so the longest wins.
func follow(text string, spellings []spelling) (member int, rest string) {
	member, longest := -1, 0
	for _, s := range spellings {
		after, ok := strings.CutPrefix(text, s.name)
		if ok && len(s.name) > longest && (after == "" || len(after) > 1 && after[0] == '.') {
			member, longest, rest = s.member, len(s.name), strings.TrimPrefix(after, ".")
		}
	}
	return member, rest
}

// withoutBrackets lets a path be written as messages spell it, such as items[].id.
func withoutBrackets(text string) string {
	return strings.TrimPrefix(strings.ReplaceAll(text, "[]", ""), ".")
}

// checkFound reports the paths that lead nowhere.
func (a *analyzer) checkFound(d *declaration, paths []*fieldPath) {
	for _, p := range paths {
		at := site{p.pos, d.tool.FullName() + ": " + p.verb + " " + p.text}
		switch {
		case p.found:
		case p.verb == "param" && p.missing != "" && d.used.excuses(p.line):
		case p.verb == "omit" && d.used.excusesOmit(p):
		case p.missing == "":
			a.errorf(at, "the path leads into a value that does not travel field by field; end it at that value")
		default:
			a.errorf(at, "there is no field %q%s", p.missing, cmp.Or(spell.Suggest(p.missing, p.names), listNames(p.names)))
			a.diags.Offer(p.missing, nearest.Word(p.missing, p.names))
		}
	}
}

// excusesOmit reports whether a path may find nothing in this function's result, as it is for all the methods of a type.
func (u *useBlock) excusesOmit(p *fieldPath) bool {
	if u == nil || !u.whole {
		return false
	}
	u.unomitted[omission{p.pos, p.text}]++
	return true
}

// An omission is one path of a result directive.
type omission struct {
	pos  token.Pos
	text string
}

func listNames(names []string) string {
	const most = 20
	var distinct []string
	for _, name := range names {
		if slices.Contains(distinct, name) || strings.Contains(name, ".") {
			continue
		}
		if len(distinct) == most {
			distinct = append(distinct, "…")
			break
		}
		distinct = append(distinct, name)
	}
	if distinct == nil {
		return "; the struct has none"
	}
	return "; the fields are " + strings.Join(distinct, ", ")
}

// shapeMembers applies the current shape and the fields' own presets to the object out.
// It returns the members that still travel. The others are never converted, so their types may be anything.
func (r *converter) shapeMembers(owner *router, out *ir.Type, travelling []member, at site) []member {
	if r.shape.has(isWritten) {
		out.Name = ""
	}
	if r.reading && !r.fromHost {
		return r.presetMembers(owner, out, travelling, at)
	}
	return r.trimMembers(out, travelling)
}
