package analyze

import (
	"fmt"
	"go/types"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/toolgen-dev/toolgen/generator/internal/descriptor"
	"github.com/toolgen-dev/toolgen/generator/internal/ir"
)

// A protoMember is what a member of a message has beyond a struct's.
type protoMember struct {
	*descriptor.Field
	access     ir.Access
	pointer    bool
	keepsEmpty bool // it is bytes with presence
}

// hasPresence reports whether the field can be set to its zero value.
func (p *protoMember) hasPresence() bool {
	return p.pointer || p.keepsEmpty || p.access.Presence || p.Oneof != nil
}

// protoMembers pairs the fields of a message's descriptor with those of its Go struct t.
func protoMembers(t *types.Named, message *descriptor.Message) ([]member, error) {
	fields := t.Underlying().(*types.Struct)
	byNumber, oneofFields, isOpaque := map[int]int{}, map[string]*types.Var{}, false
	for i := range fields.NumFields() {
		tag := reflect.StructTag(fields.Tag(i))
		byNumber[fieldNumber(tag)], oneofFields[tag.Get("protobuf_oneof")] = i, fields.Field(i)
		isOpaque = isOpaque || strings.HasPrefix(tag.Get("protogen"), "opaque")
	}
	var members []member
	oneofs := map[*descriptor.Oneof]*ir.Oneof{}
	for i, field := range message.Fields {
		m := member{name: field.JSONName, index: []int{i}, proto: &protoMember{Field: field}}
		var holder *types.Var
		if field.Oneof != nil {
			if holder = oneofFields[field.Oneof.Name]; holder == nil {
				return nil, fmt.Errorf("its struct lacks the oneof %s", field.Oneof.Name)
			}
			if oneofs[field.Oneof] == nil {
				oneofs[field.Oneof] = &ir.Oneof{Selector: strings.TrimPrefix(holder.Name(), "xxx_hidden_")}
			}
			m.proto.access.Oneof = oneofs[field.Oneof]
		}
		switch at, isPlain := byNumber[field.Number]; {
		case isOpaque:
			m.reachByMethods(t, i)
		case holder != nil:
			m.reachByWrapper(t, holder)
		case isPlain:
			m.reachAsField(fields.Field(at), reflect.StructTag(fields.Tag(at)))
		}
		if m.route == nil {
			return nil, fmt.Errorf("its struct lacks the field %s", field.Name)
		}
		members = append(members, m)
	}
	return members, nil
}

// fieldNumber returns the number in a tag such as protobuf:"bytes,2,opt,name=sku", or 0.
func fieldNumber(tag reflect.StructTag) int {
	_, rest, _ := strings.Cut(tag.Get("protobuf"), ",")
	digits, _, _ := strings.Cut(rest, ",")
	number, _ := strconv.Atoi(digits)
	return number
}

func (m *member) reachAsField(field *types.Var, tag reflect.StructTag) {
	words := strings.Split(tag.Get("protobuf"), ",")
	m.route = []*types.Var{field}
	_, m.proto.pointer = ir.Deref(field.Type())
	m.proto.keepsEmpty = isBytes(field.Type()) && (slices.Contains(words, "oneof") || !slices.Contains(words, "proto3"))
}

// reachByWrapper finds the struct that holds m when the oneof's field points to it.
func (m *member) reachByWrapper(t *types.Named, holder *types.Var) {
	iface, ok := holder.Type().Underlying().(*types.Interface)
	if !ok {
		return
	}
	scope := t.Obj().Pkg().Scope()
	names := scope.Names()
	first, _ := slices.BinarySearch(names, t.Obj().Name()+"_")
	for _, name := range names[first:] {
		wrapper := scope.Lookup(name).Type()
		fields, ok := wrapper.Underlying().(*types.Struct)
		if ok && fields.NumFields() == 1 && fieldNumber(reflect.StructTag(fields.Tag(0))) == m.proto.Number && types.Implements(types.NewPointer(wrapper), iface) {
			m.route, m.proto.access.Wrapper = []*types.Var{holder, fields.Field(0)}, wrapper
			return
		}
	}
}

// reachByMethods reads the field at index i of an opaque message from its builder, which has them all in order, with their comments.
func (m *member) reachByMethods(t *types.Named, i int) {
	builder := t.Obj().Pkg().Scope().Lookup(t.Obj().Name() + "_builder")
	if builder == nil {
		return
	}
	fields, ok := builder.Type().Underlying().(*types.Struct)
	if !ok || i+1 >= fields.NumFields() {
		return
	}
	field := fields.Field(i + 1) // the first is blank
	value := field.Type()
	if elem, isPointer := ir.Deref(value); isPointer && !isMessage(elem) {
		value = elem
	}
	m.route = []*types.Var{types.NewField(field.Pos(), field.Pkg(), field.Name(), value, false)}
	m.proto.access.Methods, m.proto.access.Presence = true, method(t, "Has"+field.Name()) != nil
}
