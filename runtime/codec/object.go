package codec

import (
	"slices"

	"github.com/toolgen-dev/toolgen/runtime/internal/nearest"
)

// A Field is one key of a closed object.
type Field struct {
	Name     string // needs no escapes in JSON
	Default  string // JSON text, read in place of an absent value
	Required bool
	Secret   bool
}

// An Object steps through the fields of a closed object.
type Object struct {
	// Key names the field whose value the caller must now read.
	Key string

	d      *Decoder
	fields []Field
	seen   uint64 // of the first 64 fields
	rest   []bool // of the others
	unseen int
	at     int // the current field; the one after it is the best guess for the next key
	count  int // the decoder's mistakes before the current field

	phase    phase
	wrapped  bool // the object came as JSON text
	borrowed bool // the current value comes from a text of its own
}

type phase uint8

const (
	opened  phase = iota
	reading       // the keys that came
	filling       // the keys that did not
	closed
)

// Object starts to read an object that has the given fields and no others.
func (d *Decoder) Object(fields []Field) Object {
	wrapped, ok := d.open('{', "an object")
	if !ok {
		return Object{d: d, count: d.count, phase: closed}
	}
	return Object{d: d, fields: fields, unseen: len(fields), at: -1, count: d.count, wrapped: wrapped}
}

// Next moves to the next field that has a value to read. After those that came,
// it stops at each absent field with a default, and at each required one, whose
// reader then says what was wanted.
func (o *Object) Next() bool {
	d := o.d
	if o.borrowed || d.count != o.count {
		o.settle()
	}
	for o.phase <= reading {
		if !d.in.More('}', o.phase == opened) {
			o.phase, o.at = filling, -1
			break
		}
		o.phase = reading
		if !o.readKey() {
			continue
		}
		field := &o.fields[o.at]
		o.Key = field.Name
		if field.Required || !d.Null() {
			return true
		}
		if field.Default != "" {
			return o.borrow(field)
		}
	}
	return o.phase == filling && o.fill()
}

// readKey moves to the field that the next key names. It skips the value of an unknown or repeated key.
func (o *Object) readKey() bool {
	in := &o.d.in
	if !in.AtKey() {
		return false
	}
	// Models tend to write keys in the schema's order.
	if next := o.at + 1; next < len(o.fields) {
		name := o.fields[next].Name
		if end := in.Pos + 1 + len(name); end < len(in.Text) && in.Text[end] == '"' && in.Text[in.Pos+1:end] == name {
			in.Pos = end + 1
			in.Colon()
			return o.enter(next)
		}
	}
	key := in.ReadString()
	in.Colon()
	for i := range o.fields {
		if o.fields[i].Name == key {
			return o.enter(i)
		}
	}
	o.skip(key, "unknown key", o.adviceFor(key))
	return false
}

func (o *Object) enter(i int) bool {
	if o.has(i) {
		o.skip(o.fields[i].Name, "repeated key", "send it once")
		return false
	}
	if i < 64 {
		o.seen |= 1 << uint(i)
	} else {
		if o.rest == nil {
			o.rest = make([]bool, len(o.fields))
		}
		o.rest[i] = true
	}
	o.at = i
	o.unseen--
	return true
}

func (o *Object) has(i int) bool {
	if i < 64 {
		return o.seen&(1<<uint(i)) != 0
	}
	return o.rest != nil && o.rest[i]
}

func (o *Object) skip(key, claim, advice string) {
	o.d.in.Skip()
	o.d.record(mistake{path: keyStep(key), claim: claim, advice: advice})
	o.count = o.d.count
}

func (o *Object) adviceFor(unknown string) string {
	if len(o.fields) == 0 || o.d.full() {
		return "no keys are allowed"
	}
	names := make([]string, len(o.fields))
	for i, field := range o.fields {
		names[i] = field.Name
	}
	if hint := nearest.Hint(unknown, names); hint != "" {
		return hint
	}
	return "the keys are " + nearest.List(names)
}

// fill moves to the next absent field that is required or has a default, or else closes the object.
func (o *Object) fill() bool {
	if o.unseen > 0 && o.d.in.Err == nil {
		for o.at++; o.at < len(o.fields); o.at++ {
			if field := &o.fields[o.at]; (field.Required || field.Default != "") && !o.has(o.at) {
				return o.borrow(field)
			}
		}
	}
	if o.phase = closed; o.wrapped {
		o.d.pop()
	}
	return false
}

// borrow has the caller read the field's default, or nothing at all.
func (o *Object) borrow(field *Field) bool {
	o.d.push(field.Default)
	o.d.absent = field.Default == ""
	o.Key, o.borrowed = field.Name, true
	return true
}

// settle finishes a field that was borrowed or had mistakes.
func (o *Object) settle() {
	d := o.d
	if o.borrowed {
		d.pop()
		d.absent, o.borrowed = false, false
	}
	if d.count != o.count {
		if o.fields[o.at].Secret {
			d.mask(o.count)
		}
		d.locate(o.count, keyStep(o.Key))
		o.count = d.count
	}
}

// Variant looks into the next object for the key that tells a union's variants apart.
// It returns the key's value, one of tags, and leaves the object to be read;
// or it returns "" and skips the object.
func (d *Decoder) Variant(key string, tags ...string) string {
	start := d.in.Pos
	wrapped := d.in.Peek() != '{'
	if wrapped && !d.unwrap('{', "an object") {
		return ""
	}
	value := d.member(key)
	if wrapped {
		d.pop()
	}
	if d.in.Err != nil {
		return ""
	}
	d.in.Pos = start

	count := d.count
	d.push(value)
	d.absent = value == ""
	tag := Enum(d, tags...)
	d.absent = false
	d.pop()
	if d.count == count && slices.Contains(tags, tag) {
		return tag
	}
	d.locate(count, keyStep(key))
	d.in.Skip()
	return ""
}

// member returns the text of key's value in the next object, or "".
func (d *Decoder) member(key string) string {
	ahead := d.in.Lookahead()
	ahead.Peek()
	ahead.Open()
	for first := true; ahead.More('}', first); first = false {
		if name, value := ahead.Key(), ahead.Skip(); name == key && ahead.Err == nil {
			return value
		}
	}
	if ahead.Err != nil {
		d.in.Stop(ahead.Err)
	}
	return ""
}
