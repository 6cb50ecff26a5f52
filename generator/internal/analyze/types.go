package analyze

import (
	"go/token"
	"go/types"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/toolgen-dev/toolgen/generator/internal/directive"
	"github.com/toolgen-dev/toolgen/generator/internal/ir"
	"github.com/toolgen-dev/toolgen/generator/internal/spell"
)

// A converter works out how Go types travel in one direction.
type converter struct {
	*analyzer
	reading    bool // arguments, not results
	fromHost   bool // what is read is a result
	mappings   *typeutil.Map
	named      typeutil.Map          // of *ir.Type; an entry is there before it is complete, which closes cycles
	forUse     bool                  // the result is that of a //toolgen:use, which has no credentials
	namedInUse typeutil.Map          // as named, for those results
	recursion  *recursion            // the innermost one around the type being converted, or nil
	shape      *shape                // the paths that lead into the type being converted, or nil
	holder     *types.Var            // the innermost field whose type is being worked out, or nil
	endless    map[*types.Named]bool // generic types that have been refused
	protoEnums typeutil.Map          // of *ir.Type
	instances  int                   // of generic types, since the outermost one on the way here
}

// of returns how t travels. After a mistake, which it reports, the kind is Invalid.
func (r *converter) of(t types.Type, at site) *ir.Type {
	t = r.resolveAlias(t)
	if known, ok := r.cache().At(t).(*ir.Type); ok {
		return known
	}
	out := &ir.Type{Go: t}
	named, isNamed := types.Unalias(t).(*types.Named)
	if isNamed {
		r.cache().Set(t, out)
	}
	switch hidden := r.unnameable(t); {
	case hidden != nil:
		r.errorf(at, "generated code cannot name %s.%s, which is unexported or internal; adapt the type around it with //toolgen:map, or %s",
			hidden.Pkg().Name(), hidden.Name(), r.unnameableAdvice(t, at))
	case isNamed && named.TypeArgs().Len() > 0:
		r.instance(out, named, at)
	case r.mapped(out, at):
	case isNamed:
		r.ofNamed(out, named, at)
	default:
		r.ofKind(out, at)
	}
	return out
}

// resolveAlias returns what an alias stands for, unless the alias is the only way to name that.
func (r *converter) resolveAlias(t types.Type) types.Type {
	alias, ok := t.(*types.Alias)
	if !ok || alias.Obj().Pkg() == nil {
		return t
	}
	if r.broken(alias.Obj()) || r.unnameable(types.Unalias(t)) != nil && r.unnameable(t) == nil {
		return t
	}
	return r.resolveAlias(alias.Rhs())
}

var wellKnown = map[string]ir.Kind{
	"time.Time":                    ir.Time,
	"time.Duration":                ir.Duration,
	"net/url.URL":                  ir.URL,
	"math/big.Int":                 ir.BigInt,
	"encoding/json.Number":         ir.Number,
	"encoding/json.RawMessage":     ir.Raw,
	"encoding/json/jsontext.Value": ir.Raw,
}

// ofNamed tries the rules for a named type in their order.
func (r *converter) ofNamed(out *ir.Type, t *types.Named, at site) {
	if out.Kind = wellKnown[qualified(t)]; out.Kind != ir.Invalid {
		out.Decimal = out.Kind == ir.Number || out.Kind == ir.BigInt
		return
	}
	directives := r.directivesOf(t.Obj())
	if !directives.Has(directive.Schema) && r.column(out, t, at) {
		return
	}
	out.Description = r.describeType(t.Obj())
	_, isStruct := t.Underlying().(*types.Struct)
	switch {
	case directives.Has(directive.Schema):
		out.Kind, out.Schema = ir.Declared, []byte(r.use(t.Obj(), directive.Schema)[0].Subject)
		r.checkOpaque(t, at)
	case directives.Has(directive.Enum) && isBasic(t, types.IsInteger):
		r.use(t.Obj(), directive.Enum)
		r.constants(out, t)
	case r.reading && (promotedFromNil(t, "UnmarshalText") || !hasCodec(t, "Text", true) && promotedFromNil(t, "UnmarshalJSON")):
		r.errorf(at, "%s gets its way of decoding from an embedded pointer or interface, which would be nil; %sadapt it with %s",
			r.spell(t), r.ifEditable(t, "embed the value, give it a method of its own, or "), r.mapAdvice(t))
	case hasCodec(t, "Text", r.reading):
		if out.Kind, out.Format = ir.Text, textFormat(t); out.Format != "" {
			out.Description = "" // the format says it in a word
		}
		out.Decimal = isDecimal(t)
		r.checkOpaque(t, at)
	case isMessage(t):
		r.message(out, t, at)
	case envelopeOf(t) != nil:
		r.envelope(out, at)
	case hasCodec(t, "JSON", r.reading):
		r.ownJSON(out, t, at)
	case !isStruct && r.broken(t.Obj()): // a struct answers only for the fields that travel
	case directives.Has(directive.Union) && types.IsInterface(t):
		r.union(out, t, r.use(t.Obj(), directive.Union).Options(), at)
	case !r.reading && isOnlyText(t):
		out.Kind, out.Via, out.Elem = ir.Mapped, ir.ByString, r.of(types.Typ[types.String], at)
		r.checkOpaque(t, at)
	case isBasic(t, types.IsString):
		r.enum(out, t, r.use(t.Obj(), directive.Enum))
	default:
		out.Name = typeName(t)
		r.ofKind(out, at)
	}
}

// textFormat knows the UUID of any library, and the standard time inside a wrapper.
func textFormat(t *types.Named) string {
	if t.Obj().Name() == "UUID" && types.Identical(t.Underlying(), types.NewArray(types.Typ[types.Byte], 16)) {
		return "uuid"
	}
	for _, name := range []string{"MarshalText", "UnmarshalText"} {
		sig := method(t, name)
		if sig == nil {
			return ""
		}
		if owner, _ := ir.Deref(sig.Recv().Type()); qualified(owner) != "time.Time" {
			return ""
		}
	}
	return "date-time"
}

// describeType returns a type's comment. Past its first paragraph, one from the standard library speaks only to Go programmers.
func (r *converter) describeType(obj *types.TypeName) string {
	text := r.comment(obj)
	if isStandard(obj.Pkg(), r.pkg) {
		text, _, _ = strings.Cut(text, "\n\n")
	}
	return text
}

// typeName names an instance by its type arguments too: Page[User] is PageUser.
func typeName(t *types.Named) string {
	name := t.Obj().Name()
	for arg := range t.TypeArgs().Types() {
		for word := range strings.FieldsFuncSeq(types.TypeString(arg, func(*types.Package) string { return "" }), isPunctuation) {
			name += spell.UpperFirst(word)
		}
	}
	return name
}

func isPunctuation(r rune) bool { return r > 'z' || !token.IsIdentifier("x"+string(r)) }
