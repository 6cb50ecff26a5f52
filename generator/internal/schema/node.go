package schema

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/toolgen-dev/toolgen/generator/internal/ir"
)

// A Schema is a JSON object that keeps its keys in order.
type Schema []member

type member struct {
	key   string
	value any // a Schema, a []Schema, properties, or what encoding/json can write
}

func (s Schema) index(key string) int {
	return slices.IndexFunc(s, func(m member) bool { return m.key == key })
}

// with sets a key, in its place if it is there already.
func (s Schema) with(key string, value any) Schema {
	if i := s.index(key); i >= 0 {
		s[i].value = value
		return s
	}
	return append(s, member{key, value})
}

// parse splits a JSON object, which the directive's parser has checked, into its members.
func parse(object json.RawMessage) Schema {
	s := Schema{}
	decoder := json.NewDecoder(bytes.NewReader(object))
	for _, err := decoder.Token(); err == nil && decoder.More(); {
		key, _ := decoder.Token()
		var value json.RawMessage
		err = decoder.Decode(&value)
		var text string
		if value[0] == '"' && json.Unmarshal(value, &text) == nil {
			s = s.with(key.(string), text)
		} else {
			s = s.with(key.(string), value)
		}
	}
	return s
}

// JSON returns the schema without white space, or nil for no schema.
func (s Schema) JSON() json.RawMessage {
	if s == nil {
		return nil
	}
	var compact bytes.Buffer
	_ = json.Compact(&compact, []byte(s.Indent(""))) // what Indent writes is valid
	return compact.Bytes()
}

// Indent returns the schema for people to read: a line for each property. Later lines begin with margin.
func (s Schema) Indent(margin string) string {
	var out printer
	write(&out, s, margin)
	return out.String()
}

// properties are schemas by name.
type properties []member

// fields are the properties of a struct, which may have a name.
type fields struct {
	name string
	properties
}

// A printer collects text. If it has texts, it leaves the fields of named structs to them.
type printer struct {
	strings.Builder
	texts  *Texts
	within []*Text
}

// write breaks lines only between properties, and between alternatives that have some.
func write(out *printer, value any, margin string) {
	switch value := value.(type) {
	case Schema:
		writeObject(out, value, false, margin)
	case fields:
		if out.texts == nil || value.name == "" {
			write(out, value.properties, margin)
			return
		}
		inner := out.texts.intern(value.name, value.properties)
		out.within = append(out.within, inner)
		out.WriteString(mark + strconv.Itoa(inner.id) + margin + mark)
	case properties:
		writeObject(out, value, len(value) > 0, margin)
	case []Schema:
		writeList(out, "[]", len(value), slices.ContainsFunc(value, isTall), margin, func(i int, margin string) { write(out, value[i], margin) })
	case []string:
		writeList(out, "[]", len(value), false, margin, func(i int, margin string) { write(out, value[i], margin) })
	default:
		out.Write(ir.JSON(value))
	}
}

func isTall(s Schema) bool {
	return slices.ContainsFunc(s, func(m member) bool {
		switch value := m.value.(type) {
		case properties:
			return len(value) > 0
		case fields:
			return len(value.properties) > 0
		case Schema:
			return isTall(value)
		case []Schema:
			return slices.ContainsFunc(value, isTall)
		}
		return false
	})
}

func writeObject(out *printer, members []member, tall bool, margin string) {
	writeList(out, "{}", len(members), tall, margin, func(i int, margin string) {
		write(out, members[i].key, margin)
		out.WriteString(": ")
		write(out, members[i].value, margin)
	})
}

func writeList(out *printer, brackets string, n int, tall bool, margin string, item func(i int, margin string)) {
	inner := margin
	if tall {
		inner += "\t"
	}
	out.WriteByte(brackets[0])
	for i := range n {
		if i > 0 {
			out.WriteByte(',')
		}
		if tall {
			out.WriteString("\n" + inner)
		} else if i > 0 {
			out.WriteByte(' ')
		}
		item(i, inner)
	}
	if tall {
		out.WriteString("\n" + margin)
	}
	out.WriteByte(brackets[1])
}
