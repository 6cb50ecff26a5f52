package codec

import (
	"encoding"
	"encoding/base64"
	"net/url"
	"slices"
	"time"

	"github.com/toolgen-dev/toolgen/runtime/internal/format"
	"github.com/toolgen-dev/toolgen/runtime/internal/mistake"
	"github.com/toolgen-dev/toolgen/runtime/internal/scan"
	"github.com/toolgen-dev/toolgen/runtime/nearest"
)

// Bool reads a boolean.
func Bool[T ~bool](d *Decoder) T {
	if d.in.Take("true") {
		return true
	}
	return T(!d.in.Take("false") && d.boolean())
}

func (d *Decoder) boolean() bool {
	const want = "true or false"
	switch c := d.in.Peek(); {
	case c == 't':
		d.in.Word("true")
		return true
	case c == 'f':
		d.in.Word("false")
	case c == '"' && !d.strict:
		text := d.in.ReadString()
		value, ok := scan.Boolean(text)
		if !ok {
			d.refuse(want, mistake.Quote(text), "")
		}
		return value
	default:
		d.mismatch(want)
	}
	return false
}

// String reads a string. Nothing is ever converted to one.
func String[T ~string](d *Decoder) T {
	if text, start := d.in.Text, d.in.Pos+1; scan.At(text, start-1) == '"' {
		if end := scan.Plain(text, start); scan.At(text, end) == '"' {
			d.in.Pos = end + 1
			return T(text[start:end])
		}
	}
	text, _ := d.text("a string")
	return T(text)
}

func (d *Decoder) text(want string) (string, bool) {
	if d.in.Peek() != '"' {
		d.mismatch(want)
		return "", false
	}
	text := d.in.ReadString()
	return text, d.in.Err == nil
}

// Enum reads a string that is one of values.
func Enum[T ~string](d *Decoder, values ...T) T {
	if d.in.Peek() != '"' {
		d.mismatch(mistake.OneOf(names(d, values)))
		return ""
	}
	text := d.in.ReadString()
	if !slices.Contains(values, T(text)) {
		d.refuseName(text, names(d, values))
	}
	return T(text)
}

func names[T ~string](d *Decoder, values []T) (all []string) {
	if d.full() {
		return nil
	}
	for _, value := range values {
		all = append(all, string(value))
	}
	return all
}

func (d *Decoder) refuseName(text string, names []string) {
	d.refuse(mistake.OneOf(names), mistake.Quote(text), nearest.Hint(text, names))
}

// Constants pairs an integer type's values with the names by which they travel.
type Constants[T integer] struct {
	Names  []string
	Values []T
}

// Read reads a name and returns its value.
func (c Constants[T]) Read(d *Decoder) T {
	if i := slices.Index(c.Names, Enum(d, c.Names...)); i >= 0 {
		return c.Values[i]
	}
	return 0
}

// Write writes v's name, or its digits in a string if it has none.
func (c Constants[T]) Write(e *Encoder, v *T) {
	if i := slices.Index(c.Values, *v); i >= 0 {
		WriteString(e, &c.Names[i])
		return
	}
	WriteQuoted(e, v, WriteInt)
}

// Bytes reads a base64 string.
func Bytes(d *Decoder) []byte {
	const want = "a base64 string"
	text, ok := d.text(want)
	if !ok {
		return nil
	}
	data, err := base64.StdEncoding.DecodeString(text)
	if err != nil {
		d.refuse(want, mistake.Quote(text), "")
	}
	return data
}

// Time reads an RFC 3339 time.
func Time(d *Decoder) time.Time {
	return parsed(d, format.WantTime, format.ParseTime)
}

// URL reads an absolute URI.
func URL(d *Decoder) url.URL {
	return parsed(d, format.WantURI, format.ParseURI)
}

// Duration reads a duration. A bare number is refused, as nobody can tell its unit.
func Duration(d *Decoder) time.Duration {
	return parsed(d, `a duration with a unit, such as "90s" or "1h30m"`, func(text string) (time.Duration, bool) {
		duration, err := time.ParseDuration(text)
		return duration, err == nil
	})
}

func parsed[T any](d *Decoder, want string, parse func(string) (T, bool)) (v T) {
	text, ok := d.text(want)
	if !ok {
		return v
	}
	if v, ok = parse(text); !ok {
		d.refuse(want, mistake.Quote(text), "")
	}
	return v
}

// Text reads a string with T's UnmarshalText method.
func Text[T any, P interface {
	*T
	encoding.TextUnmarshaler
}](d *Decoder) (v T) {
	text, ok := d.text("a string")
	if !ok {
		return v
	}
	if err := P(&v).UnmarshalText([]byte(text)); err != nil {
		d.refuseFor(err, mistake.Quote(text))
	}
	return v
}

// Convert reads a W and makes a T of it with the user's function.
func Convert[T, W any](d *Decoder, read func(*Decoder) W, convert func(W) (T, error)) (v T) {
	count, before := d.count, d.in
	wire := read(d)
	if d.count != count || d.in.Err != nil {
		return v
	}
	v, err := convert(wire)
	if err != nil {
		d.refuseFor(err, mistake.Describe(before.Skip()))
	}
	return v
}

// refuseFor records that a type's own code did not take the value.
func (d *Decoder) refuseFor(err error, got string) {
	d.refuse("a valid value", got, mistake.Clip(err.Error(), 200))
}
