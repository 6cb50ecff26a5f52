package analyze

import (
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/toolgen-dev/toolgen/generator/internal/directive"
	"github.com/toolgen-dev/toolgen/generator/internal/ir"
)

// A mapping is a //toolgen:map directive.
type mapping struct {
	pos            token.Pos
	decode, encode *adapter // nil if not given
}

// An adapter is one function of a mapping. Its wire type is nil after a mistake.
type adapter struct {
	name string
	wire types.Type
}

// mappings reads the package's map directives, by the type that each adapts.
func (a *analyzer) mappings() *typeutil.Map {
	found := new(typeutil.Map)
	for _, file := range a.build.Visible {
		if file.Constraint != nil && !slices.Contains(a.build.Files, file) {
			continue
		}
		for _, d := range a.scan(file).Package.Of(directive.Map) {
			t := a.mappedType(d)
			if t == nil {
				continue
			}
			if first, ok := found.At(t).(*mapping); ok {
				a.diags.Addf(d.Pos, "%s is also mapped at %s; keep one", d.Subject, a.where(first.pos))
			}
			found.Set(t, &mapping{pos: d.Pos, decode: a.adapter(d, "decode", t), encode: a.adapter(d, "encode", t)})
		}
	}
	return found
}

func (a *analyzer) mappedType(d directive.Directive) types.Type {
	name, isPointer := strings.CutPrefix(d.Subject, "*")
	obj, ok := a.build.Lookup(d.Pos, name).(*types.TypeName)
	switch {
	case !ok:
		a.diags.Addf(d.SubjectPos, "there is no type %s; name it as the package's code does", name)
	case isGeneric(obj):
		a.diags.Addf(d.SubjectPos, "%s has type parameters; declare an alias for the instance and map that", name)
	case isPointer:
		return types.NewPointer(obj.Type())
	default:
		return obj.Type()
	}
	return nil
}

func (a *analyzer) adapter(d directive.Directive, key string, t types.Type) *adapter {
	option, ok := d.Options.Get(key)
	if !ok {
		return nil
	}
	found := &adapter{name: option.Value}
	fn, ok := a.build.Lookup(d.Pos, option.Value).(*types.Func)
	if !ok {
		a.reportNoFunc("the package has no function", option, nil)
		return found
	}
	if a.broken(fn) {
		return found
	}
	params, results := fn.Signature().Params(), fn.Signature().Results()
	plain := params.Len() == 1 && !fn.Signature().Variadic() && !isGeneric(fn)
	switch {
	case key == "decode" && plain && results.Len() == 2 && types.Identical(results.At(0).Type(), t) && isError(results.At(1).Type()):
		found.wire = params.At(0).Type()
	case key == "encode" && plain && results.Len() == 1 && types.Identical(params.At(0).Type(), t):
		found.wire = results.At(0).Type()
	case key == "decode":
		a.diags.Addf(option.ValuePos(), "%s must be a func(W) (%s, error), where W is the type that travels", fn.Name(), a.spell(t))
	default:
		a.diags.Addf(option.ValuePos(), "%s must be a func(%s) W, where W is the type that travels", fn.Name(), a.spell(t))
	}
	return found
}

// mapped applies the mapping of out's type, and reports whether there is one.
func (r *converter) mapped(out *ir.Type, at site) bool {
	m, ok := r.mappings.At(out.Go).(*mapping)
	if !ok {
		return false
	}
	r.applied.at[m.pos] = true
	through, key := m.encode, "encode"
	if r.reading {
		through, key = m.decode, "decode"
	}
	if through == nil {
		r.errorf(at, "the //toolgen:map of %s at %s has no %s function; add %[3]s=F", r.spell(out.Go), r.where(m.pos), key)
		return true
	}
	if through.wire == nil {
		return true
	}
	if wire, _ := ir.Deref(through.wire); r.mappings.At(through.wire) != nil || r.mappings.At(wire) != nil {
		r.diags.Addf(m.pos, "%s travels as %s, which is mapped itself; convert to a type that is not", r.spell(out.Go), r.spell(through.wire))
		return true
	}
	r.cache().Set(out.Go, out)
	subject, _ := ir.Deref(out.Go)
	if named, ok := types.Unalias(subject).(*types.Named); ok {
		out.Name = typeName(named)
		if named.Obj().Pkg() == r.build.Types {
			r.applied.mapped[named.Obj().Name()] = true
		}
	}
	out.Kind, out.Member = ir.Mapped, through.name
	out.Elem = r.of(through.wire, at)
	return true
}
