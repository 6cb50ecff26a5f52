// Package descriptor reads what a .proto file says, from the descriptor that protoc-gen-go puts in its output.
// It links no protobuf library. The numbers in it are those of the fields in google/protobuf/descriptor.proto,
// google/api/field_behavior.proto and buf/validate/validate.proto.
package descriptor

import (
	"errors"
	"slices"
	"strings"

	"github.com/toolgen-dev/toolgen/generator/internal/spell"
)

// A File holds the messages and enums of a .proto file, by the names of their Go types.
type File struct {
	Messages map[string]*Message
	Enums    map[string]*Enum
}

// A Message describes a message.
type Message struct {
	FullName string // such as google.protobuf.Timestamp
	Fields   []*Field
	// Validated is set if it, or one of its own fields or oneofs, has rules for protovalidate.
	Validated bool
	// Conditions holds the messages of its rules in CEL.
	Conditions []string
}

// A Field describes a field of a message.
type Field struct {
	Name, JSONName string
	Number         int
	Oneof          *Oneof // nil unless it is a member of one

	Required   bool // by proto2's label, field_behavior or protovalidate
	OutputOnly bool
	InputOnly  bool
	Redacted   bool
	Rules      Rules
}

// A Oneof describes a set of fields of which at most one is set.
type Oneof struct {
	Name     string
	Required bool
}

// An Enum holds an enum's values, each under the first of its names.
type Enum struct{ Values []EnumValue }

// An EnumValue is one value of an enum.
type EnumValue struct {
	Name   string
	Number int32
}

// The extensions of options that are read.
const (
	fieldBehavior = 1052
	protovalidate = 1159
)

// maxNesting is far beyond what protoc takes.
const maxNesting = 100

// declared holds a file's messages and enums in the order in which generated code lists their Go types.
type declared struct {
	reader
	messages []*Message
	enums    []*Enum
}

// parse reads a FileDescriptorProto.
func parse(data []byte) (*declared, error) {
	const pkg, messages, enums = 2, 4, 5
	d := new(declared)
	file := d.split(data)
	d.scope(file.text(pkg), d.each(file, messages), d.each(file, enums), 0)
	return d, d.err
}

// scope adds all that a file or message declares directly, and then what each of those messages does.
func (d *declared) scope(prefix string, messages, enums []record, depth int) {
	const name, nestedMessages, nestedEnums = 1, 3, 4
	if depth > maxNesting {
		d.err = errors.New("its messages nest too deeply")
		return
	}
	for _, enum := range enums {
		d.enums = append(d.enums, d.enum(enum))
	}
	fullName := func(message record) string { return strings.TrimPrefix(prefix+"."+message.text(name), ".") }
	for _, message := range messages {
		d.messages = append(d.messages, d.message(fullName(message), message))
	}
	for _, message := range messages {
		d.scope(fullName(message), d.each(message, nestedMessages), d.each(message, nestedEnums), depth+1)
	}
}

func (r *reader) enum(raw record) *Enum {
	const values, name, number = 2, 1, 2
	enum, seen := new(Enum), map[int32]bool{}
	for _, v := range r.each(raw, values) {
		if n := int32(v.number(number)); !seen[n] {
			enum.Values, seen[n] = append(enum.Values, EnumValue{v.text(name), n}), true
		}
	}
	return enum
}

func (r *reader) message(fullName string, raw record) *Message {
	const fields, options, oneofDecls = 2, 7, 8
	const oneofName, oneofOptions, oneofRequired, cel = 1, 2, 1, 3
	rules := r.within(r.within(raw, options), protovalidate)
	m := &Message{FullName: fullName, Validated: rules != nil, Conditions: r.conditions(rules, cel)}
	var oneofs []*Oneof
	for _, oneof := range r.each(raw, oneofDecls) {
		rules := r.within(r.within(oneof, oneofOptions), protovalidate)
		oneofs = append(oneofs, &Oneof{Name: oneof.text(oneofName), Required: rules.flag(oneofRequired)})
		m.Validated = m.Validated || rules != nil
	}
	exclusive := r.exclusiveFields(rules)
	for _, field := range r.each(raw, fields) {
		f, validated := r.field(field, oneofs)
		f.Rules.SkipsZero = f.Rules.SkipsZero || exclusive[f.Name]
		m.Fields, m.Validated = append(m.Fields, f), m.Validated || validated
	}
	return m
}

func (r *reader) field(raw record, oneofs []*Oneof) (f *Field, validated bool) {
	const name, number, label, options, oneofIndex, jsonName, proto3Optional = 1, 3, 4, 8, 9, 10, 17
	const labelRequired, debugRedact, features, presence, legacyRequired = 2, 16, 21, 1, 3
	const required, outputOnly, inputOnly = 2, 3, 4
	given := r.within(raw, options)
	behaviors, rules := r.numbers(given, fieldBehavior, wireVarint), r.within(given, protovalidate)
	f = &Field{
		Name: raw.text(name), JSONName: raw.text(jsonName), Number: int(raw.number(number)),
		OutputOnly: slices.Contains(behaviors, outputOnly), InputOnly: slices.Contains(behaviors, inputOnly),
		Redacted: given.flag(debugRedact), Rules: r.rules(rules, 0),
	}
	f.Required = f.Rules.Required || slices.Contains(behaviors, required) ||
		raw.number(label) == labelRequired || r.within(given, features).number(presence) == legacyRequired
	if !raw.has(jsonName) {
		f.JSONName = lowerCamel(f.Name)
	}
	if i := raw.number(oneofIndex); raw.has(oneofIndex) && !raw.flag(proto3Optional) && i < uint64(len(oneofs)) {
		f.Oneof = oneofs[i]
	}
	return f, rules != nil
}

// lowerCamel makes a JSON name as protoc does.
func lowerCamel(name string) string {
	words := strings.Split(name, "_")
	for i := 1; i < len(words); i++ {
		if word := words[i]; word != "" {
			words[i] = spell.UpperFirst(word)
		}
	}
	return strings.Join(words, "")
}
