package analyze

import (
	"fmt"
	"go/token"
	"go/types"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/toolgen-dev/toolgen/generator/internal/directive"
	"github.com/toolgen-dev/toolgen/generator/internal/doc"
	"github.com/toolgen-dev/toolgen/generator/internal/ir"
)

// A typer works out how Go types travel in one direction.
type typer struct {
	*analyzer
	reading  bool // arguments, not results
	mappings *typeutil.Map
	named    typeutil.Map // of *ir.Type; an entry is there before it is complete, which closes cycles
	endless  map[*types.Named]bool
}

// A site is the way by which a type was reached, for messages.
type site struct {
	pos  token.Pos // the last place on the way that the user can edit
	path string    // such as "Search: filter.ranges[].from"
}

func (s site) step(suffix string) site {
	s.path += suffix
	return s
}

func (a *analyzer) errorf(at site, format string, args ...any) {
	a.diags.Addf(at.pos, "%s: %s", at.path, fmt.Sprintf(format, args...))
}

// of returns how t travels. After a mistake, which it reports, the kind is Invalid.
func (r *typer) of(t types.Type, at site) *ir.Type {
	t = r.resolveAlias(t)
	if known, ok := r.named.At(t).(*ir.Type); ok {
		return known
	}
	out := &ir.Type{Go: t}
	named, isNamed := types.Unalias(t).(*types.Named)
	if isNamed {
		r.named.Set(t, out)
	}
	switch hidden := r.unnameable(t); {
	case hidden != nil:
		r.errorf(at, "generated code cannot name %s.%s, which is unexported or internal; use a type of your own, or adapt the type around it with //toolgen:map",
			hidden.Pkg().Name(), hidden.Name())
	case isNamed && r.isEndless(named):
	case r.mapped(out, at):
	case isNamed:
		r.ofNamed(out, named, at)
	default:
		r.ofKind(out, at)
	}
	return out
}

// isEndless reports a generic type whose every instance holds a larger one, which the compiler refuses too.
func (r *typer) isEndless(t *types.Named) bool {
	const most = 100
	if t.TypeArgs().Len() > 0 && !r.endless[t.Origin()] && parts(t) > most {
		r.endless[t.Origin()] = true
		r.diags.Addf(t.Obj().Pos(), "%s has an instantiation cycle: each instance holds a larger one; give its fields fixed type arguments", t.Obj().Name())
	}
	return r.endless[t.Origin()]
}

// resolveAlias returns what an alias stands for, unless the alias is the only way to name that.
func (r *typer) resolveAlias(t types.Type) types.Type {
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
func (r *typer) ofNamed(out *ir.Type, t *types.Named, at site) {
	if out.Kind = wellKnown[qualified(t)]; out.Kind != ir.Invalid {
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
		out.Kind, out.Schema = ir.Declared, []byte(directives.Of(directive.Schema)[0].Subject)
	case directives.Has(directive.Enum) && isBasic(t, types.IsInteger):
		r.constants(out, t)
	case r.reading && promotedFromNil(t, "UnmarshalText"):
		r.errorf(at, "%s gets its way of decoding from an embedded pointer or interface, which would be nil; embed the value, or give it a method of its own", r.spell(t))
	case hasCodec(t, "Text", r.reading):
		if out.Kind, out.Format = ir.Text, textFormat(t); out.Format != "" {
			out.Description = "" // the format says it in a word
		}
	case method(t, "ProtoReflect") != nil || method(t, "ProtoMessage") != nil:
		r.errorf(at, "%s is a protobuf message, whose JSON its fields do not show; use a plain struct, or adapt it with %s", r.spell(t), r.mapAdvice(t))
	case hasCodec(t, "JSON", r.reading):
		r.errorf(at, "%s has its own JSON methods, so its schema is unknown; declare it with //toolgen:schema on the type, or adapt it with %s", r.spell(t), r.mapAdvice(t))
	case !isStruct && r.broken(t.Obj()): // a struct answers only for the fields that travel
	case directives.Has(directive.Union) && types.IsInterface(t):
		r.union(out, t, directives.Of(directive.Union).Options(), at)
	case isBasic(t, types.IsString):
		r.enum(out, t, directives.Of(directive.Enum))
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
		if owner, _ := deref(sig.Recv().Type()); qualified(owner) != "time.Time" {
			return ""
		}
	}
	return "date-time"
}

func (r *typer) mapAdvice(t types.Type) string {
	return "//toolgen:map " + r.spell(t) + " decode=F encode=G"
}

// describeType returns a type's comment. Past its first paragraph, one from the standard library speaks only to Go programmers.
func (r *typer) describeType(obj *types.TypeName) string {
	text := doc.Text(r.build.Comments(obj))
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
			name += strings.ToUpper(word[:1]) + word[1:]
		}
	}
	return name
}

func isPunctuation(r rune) bool { return r > 'z' || !token.IsIdentifier("x"+string(r)) }

// ofKind goes by the underlying type.
func (r *typer) ofKind(out *ir.Type, at site) {
	switch t := out.Go.Underlying().(type) {
	case *types.Basic:
		r.basic(out, t, at)
	case *types.Pointer:
		if pointsToItself(out.Go) {
			r.errorf(at, "%s points to itself and never to a value; use another type", r.spell(out.Go))
			return
		}
		out.Kind = ir.Pointer
		out.Elem = r.of(t.Elem(), at)
	case *types.Slice:
		if out.Kind = ir.Bytes; !types.Identical(t.Elem(), types.Typ[types.Byte]) {
			out.Kind = ir.Slice
			out.Elem = r.of(t.Elem(), at.step("[]"))
		}
	case *types.Array:
		out.Kind, out.Len = ir.Array, int(t.Len())
		out.Elem = r.of(t.Elem(), at.step("[]"))
	case *types.Map:
		out.Kind = ir.Map
		out.Key, out.Elem = r.key(t.Key(), at), r.of(t.Elem(), at.step("[]"))
	case *types.Struct:
		r.object(out, at)
	case *types.Interface:
		if out.Kind = ir.Any; !t.Empty() {
			out.Kind = ir.Invalid
			r.errorf(at, "%s is an interface, so its values have no one shape; mark it //toolgen:union key=kind, use a concrete type, or %s", r.spell(out.Go), hideAdvice(at))
		}
	default:
		r.errorf(at, "%s cannot be JSON; use another type, or %s", r.spell(out.Go), hideAdvice(at))
	}
}

func hideAdvice(at site) string {
	if _, path, _ := strings.Cut(at.path, ": "); strings.Contains(path, ".") {
		return "hide the field with `json:\"-\"`"
	}
	return "have the host provide it with //toolgen:param NAME inject"
}

func pointsToItself(t types.Type) bool {
	seen := map[types.Type]bool{}
	for !seen[t] {
		seen[t] = true
		pointer, ok := t.Underlying().(*types.Pointer)
		if !ok {
			return false
		}
		t = pointer.Elem()
	}
	return true
}

func (r *typer) basic(out *ir.Type, t *types.Basic, at site) {
	switch info := t.Info(); {
	case info&types.IsBoolean != 0:
		out.Kind = ir.Bool
	case info&types.IsString != 0:
		out.Kind = ir.String
	case info&types.IsInteger != 0:
		out.Kind = ir.Int
	case info&types.IsFloat != 0:
		out.Kind = ir.Float
	case t.Kind() == types.Invalid:
		r.errorf(at, "its type has an error; go vet shows it")
	default:
		r.errorf(at, "%s cannot be JSON; use another type, such as a struct of numbers", r.spell(out.Go))
	}
}

// key returns how a map's key travels, which is always as a string.
func (r *typer) key(t types.Type, at site) *ir.Type {
	key := r.of(t, at)
	switch core := key.Core(); {
	case key.Kind == ir.Int || key.Kind == ir.Mapped && core.Kind == ir.Int:
		return &ir.Type{Kind: ir.Quoted, Go: key.Go, Elem: key}
	case key.Kind != ir.Invalid && (core.JSONType() != "string" || key.Kind == ir.Pointer || key.Kind == ir.Nullable):
		r.errorf(at, "%s cannot be the key of a JSON object; use a string, an integer or a type with text methods", r.spell(t))
	}
	return key
}
