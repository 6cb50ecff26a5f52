package analyze

import (
	"cmp"
	"errors"
	"go/types"
	"slices"
	"strings"

	"github.com/toolgen-dev/toolgen/generator/internal/descriptor"
	"github.com/toolgen-dev/toolgen/generator/internal/directive"
	"github.com/toolgen-dev/toolgen/generator/internal/ir"
)

func isMessage(t types.Type) bool { return method(t, "ProtoReflect") != nil }

// protoFile returns the descriptor in the file that declares t.
func (a *analyzer) protoFile(t *types.Named) (*descriptor.File, error) {
	file := a.build.Source(t.Obj().Pos())
	if file == nil {
		return nil, errors.New("its source is not at hand")
	}
	if a.descriptors[file] == nil {
		read, err := descriptor.Read(file.Syntax)
		if err != nil {
			return nil, err
		}
		a.descriptors[file] = read
	}
	return a.descriptors[file], nil
}

// describeMessage returns what a message's .proto file says of it, and its members.
func (a *analyzer) describeMessage(t *types.Named) (*descriptor.Message, []member, error) {
	file, err := a.protoFile(t)
	if err != nil {
		return nil, nil, err
	}
	message := file.Messages[t.Obj().Name()]
	if message == nil || !isStructType(t) {
		return nil, nil, errors.New("its file's descriptor does not have it")
	}
	members, err := protoMembers(t, message)
	return message, members, err
}

// message works out a protobuf message, which travels in protojson's form.
func (r *converter) message(out *ir.Type, t *types.Named, at site) {
	message, members, err := r.describeMessage(t)
	if err != nil {
		if _, index, _ := types.LookupFieldOrMethod(t, true, nil, "ProtoReflect"); len(index) > 1 {
			r.errorf(at, "%s embeds a protobuf message, so its JSON is unknown; give that field a name", r.spell(t))
			return
		}
		r.errorf(at, "%s is a protobuf message, but %v; generate it with protoc-gen-go, or adapt it with %s", r.spell(t), err, r.mapAdvice(t))
		return
	}
	if out.Name = typeName(t); r.wellKnownMessage(out, message, members, at) {
		return
	}
	out.Kind, out.Message = ir.Object, true
	r.noteRedacted(t, members)
	if r.readsArguments() {
		out.Validated = message.Validated
		out.Note = withSentences("", ruleSentences(message.Conditions))
	}
	owner := &router{converter: r, owner: t, selectors: map[*types.Var]string{}}
	defer r.enter(r.shape)()
	for _, m := range r.shapeMembers(owner, out, members, at) {
		switch r.shape = m.shape; {
		case r.withholds(m):
			out.Withheld = append(out.Withheld, m.name)
		case r.readsArguments() && m.proto.OutputOnly:
			r.refusePaths(m.shape, m)
			if len(m.given) > 0 {
				r.diags.Addf(m.given[0].Pos, "%s is OUTPUT_ONLY, so it is hidden and %s would do nothing; remove it", m.name, m.given[0].Key)
			}
			out.Presets = append(out.Presets, &ir.Preset{Name: m.name, Selector: m.field().Name(), Go: m.field().Type()})
		default:
			if field := r.field(owner, m, at); field != nil {
				r.addField(out, field, m)
			}
		}
	}
	r.describeOneofs(out, members)
}

// noteRedacted remembers the fields of a message that no result may show, as an untyped value may hold it too.
func (p *packageState) noteRedacted(t *types.Named, members []member) {
	for _, m := range members {
		if !m.proto.Redacted && !m.proto.InputOnly || m.proto.access.Methods { // encoding/json sees nothing of an opaque message
			continue
		}
		name := qualified(cmp.Or[types.Type](m.proto.access.Wrapper, t)) + "." + m.field().Name()
		if !slices.Contains(p.redacted, name) {
			p.redacted = append(p.redacted, name)
		}
	}
}

func (r *converter) readsArguments() bool { return r.reading && !r.fromHost }

// messageField is field for a member of a message.
func (r *converter) messageField(m member, at site) *ir.Field {
	v, declared := m.field(), m.proto.Field
	if !travelsUnescaped(m.name) {
		r.errorf(at, "its json_name needs escapes in JSON; give it a plain one in the .proto file")
		return nil
	}
	field := &ir.Field{
		Name: m.name, Pos: at.pos, Type: r.messageValue(v.Type(), at), Description: r.comment(v),
		Selector: v.Name(), Access: m.proto.access,
		// protojson leaves out what is not set, and empty bytes are set if the field has presence.
		OmitEmpty: !m.proto.keepsEmpty, OmitZero: m.proto.keepsEmpty,
	}
	if !r.readsArguments() {
		field.Secret = r.fromHost && declared.Redacted
		return field
	}
	field.Type = stated(field.Type, declared.Rules, m.proto.hasPresence())
	field.Description = withSentences(field.Description, ruleSentences(declared.Rules.Conditions))
	var options directive.Options
	if declared.Oneof == nil && (declared.Required || !m.proto.hasPresence() && !declared.Rules.SkipsZero && excludesZero(field.Type)) {
		options = append(options, directive.Option{Key: "required", Value: "true", Pos: at.pos})
	}
	if declared.Redacted {
		options = append(options, directive.Option{Key: "secret", Value: "true", Pos: at.pos})
	}
	r.constrain(field, m.over(options), at, false)
	r.checkPresence(field, m.given, at)
	r.checkAccess(m, at)
	return field
}

func travelsUnescaped(name string) bool { return string(ir.JSON(name)) == `"`+name+`"` }

// checkAccess reports the options that need a plain field, which a member of a oneof or of an opaque message is not.
func (r *converter) checkAccess(m member, at site) {
	if m.proto.access == (ir.Access{}) {
		return
	}
	if m.given.On("ask") || m.shape.has(func(l lead) bool { return l.options.On("ask") }) {
		r.errorf(at, "the user cannot be asked for part of a oneof or of an opaque message; remove ask, or put it on the whole parameter")
	}
	defaults := func(l lead) bool { _, ok := l.options.Get("default"); return ok }
	if _, ok := m.given.Get("default"); m.proto.Oneof != nil && (ok || m.shape.has(defaults)) {
		r.errorf(at, "a default would clash with the other members of the oneof %s; remove it", m.proto.Oneof.Name)
	}
}

// atMember moves a site to m. A message's file is not for editing, so there it moves only to a directive that speaks of m.
func (a *analyzer) atMember(at site, m member) site {
	switch {
	case m.proto == nil:
		return a.within(at, m.field(), "."+m.name)
	case len(m.given) > 0:
		at.pos = m.given[0].Pos
	case m.shape != nil:
		at.pos = m.shape.leads[0].pos
	}
	return at.step("." + m.name)
}

// routeInMessage is route for a member of a message that is injected or fixed.
func (r *converter) routeInMessage(field *ir.Field, m member, at site) bool {
	if m.proto.Oneof != nil {
		r.errorf(at, "a member of the oneof %s cannot be injected or fixed, as the model may choose another; use hide", m.proto.Oneof.Name)
		return false
	}
	field.Selector, field.Access = m.field().Name(), m.proto.access
	return true
}

// describeOneofs gives each oneof the names of those of its members that travel, and tells the model what no portable keyword can.
func (r *converter) describeOneofs(out *ir.Type, members []member) {
	for _, field := range out.Fields {
		if field.Oneof != nil {
			field.Oneof.Names = append(field.Oneof.Names, field.Name)
		}
	}
	if !r.readsArguments() {
		return
	}
	for _, field := range out.Fields {
		if field.Oneof == nil || len(field.Oneof.Names) < 2 {
			continue
		}
		count := "at most"
		if slices.ContainsFunc(members, func(m member) bool { return m.proto.access.Oneof == field.Oneof && m.proto.Oneof.Required }) {
			count = "exactly"
		}
		field.Description = withSentences(field.Description, []string{"Give " + count + " one of " + strings.Join(field.Oneof.Names, ", ") + "."})
	}
}

func ruleSentences(conditions []string) (sentences []string) {
	for _, condition := range conditions {
		sentences = append(sentences, "Rule: "+condition)
	}
	return sentences
}

func withSentences(description string, sentences []string) string {
	return strings.TrimPrefix(strings.Join(append([]string{description}, sentences...), "\n"), "\n")
}

// envelopeOf returns the field that holds the message of a generic struct such as Connect's Request[T], or nil if t is none.
func envelopeOf(t types.Type) (msg *types.Var) {
	named, isNamed := types.Unalias(t).(*types.Named)
	fields, isStruct := t.Underlying().(*types.Struct)
	if !isNamed || !isStruct || named.TypeArgs().Len() != 1 || !isMessage(named.TypeArgs().At(0)) {
		return nil
	}
	for field := range fields.Fields() {
		switch {
		case field.Name() == "Msg" && types.Identical(field.Type(), types.NewPointer(named.TypeArgs().At(0))):
			msg = field
		case field.Exported():
			return nil
		}
	}
	return msg
}

// envelope makes such a struct travel as its message.
func (r *converter) envelope(out *ir.Type, at site) {
	msg := envelopeOf(out.Go)
	out.Kind, out.Via, out.Member, out.Description = ir.Mapped, ir.ByField, msg.Name(), ""
	out.Elem = r.messageValue(msg.Type(), at)
}

// messageMembers returns the members of t if it is a message, alone or in an envelope.
func (a *analyzer) messageMembers(t types.Type) []member {
	if msg := envelopeOf(t); msg != nil {
		t, _ = ir.Deref(msg.Type())
	}
	named, ok := types.Unalias(t).(*types.Named)
	if !ok || !isMessage(named) {
		return nil
	}
	_, members, _ := a.describeMessage(named) // message reports the error
	return members
}
