// Package jsonedit sets one member in JSON that may have comments and trailing commas, and leaves every other byte as it was.
package jsonedit

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

const (
	byteOrderMark = "\ufeff"
	blanks        = " \t\r\n"
)

// A Document is the text of a JSON object.
type Document struct {
	mark string // the byte order mark, if it has one
	text string
	root hujson.Value
}

// Parse reads an object. A text of nothing but white space stands for an empty one.
func Parse(data []byte) (*Document, error) {
	if bytes.IndexByte(data, 0) >= 0 {
		return nil, errors.New("it is not UTF-8; it may have been saved as UTF-16")
	}
	d := &Document{}
	text, marked := strings.CutPrefix(string(data), byteOrderMark)
	if marked {
		d.mark = byteOrderMark
	}
	if strings.Trim(text, blanks) == "" {
		text = "{}" + cmp.Or(text, "\n")
	}
	return d, d.load(text)
}

func (d *Document) load(text string) error {
	root, err := hujson.Parse([]byte(text + "\n")) // which ends a comment on the last line
	if err != nil {
		return errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
	}
	if root.Value.Kind() != '{' {
		return errors.New("it is not a JSON object")
	}
	d.text, d.root = text, root
	return nil
}

// Bytes returns the text.
func (d *Document) Bytes() []byte { return []byte(d.mark + d.text) }

// Get returns the value at path, as encoding/json reads it, or nil.
func (d *Document) Get(path ...string) (value any) {
	if v, rest := d.find(path); len(rest) == 0 {
		plain := v.Clone()
		plain.Standardize()
		_ = json.Unmarshal(plain.Pack(), &value) // it has been parsed
	}
	return value
}

// find follows path as far as it leads. Of two members with one name it takes the last, as JavaScript does.
func (d *Document) find(path []string) (v *hujson.Value, rest []string) {
	for v = &d.root; len(path) > 0; path = path[1:] {
		var next *hujson.Value
		if object, ok := v.Value.(*hujson.Object); ok {
			for i, m := range object.Members {
				if m.Name.Value.(hujson.Literal).String() == path[0] {
					next = &object.Members[i].Value
				}
			}
		}
		if next == nil {
			break
		}
		v = next
	}
	return v, path
}

// Set puts value at path, in the document's own indentation and line ends. It changes nothing if the value is there already.
func (d *Document) Set(value any, path ...string) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	var plain any
	if json.Unmarshal(data, &plain) == nil && reflect.DeepEqual(plain, d.Get(path...)) {
		return nil
	}
	v, rest := d.find(path)
	if len(rest) == 0 {
		return d.load(d.text[:v.StartOffset] + d.format(data, d.indentAt(v.StartOffset), d.isOneLine(&d.root)) + d.text[v.EndOffset:])
	}
	if v.Value.Kind() != '{' {
		return fmt.Errorf("its %q is not an object", path[len(path)-len(rest)-1])
	}
	for _, name := range slices.Backward(rest[1:]) {
		data = fmt.Appendf(nil, "{%s:%s}", quote(name), data)
	}
	return d.load(d.withMember(v, rest[0], data))
}

// withMember returns the text with a new last member in the object v, after any comments that end it.
func (d *Document) withMember(v *hujson.Value, name string, value []byte) string {
	members, closing := v.Value.(*hujson.Object).Members, v.EndOffset-1
	at := len(strings.TrimRight(d.text[:closing], blanks))
	lineEnd := strings.IndexAny(d.text[at:closing], "\r\n")
	at += max(lineEnd, 0)

	before, after, outer := d.text[:at], "", d.indentAt(v.StartOffset)
	indent := outer + d.step()
	if len(members) > 0 {
		last := members[len(members)-1]
		if own := d.indentAt(last.Name.StartOffset); own != outer {
			indent = own
		}
		if end := last.Value.EndOffset; last.Value.AfterExtra == nil {
			before = d.text[:end] + "," + d.text[end:at]
		} else { // it has a trailing comma, so the new one gets one too
			after = ","
		}
	}
	if d.isOneLine(v) || d.isOneLine(&d.root) {
		return before + quote(name) + ":" + d.format(value, "", true) + after + d.text[at:]
	}
	if lineEnd < 0 {
		after += d.lineEnd() + outer
	}
	return before + d.lineEnd() + indent + quote(name) + ": " + d.format(value, indent, false) + after + d.text[at:]
}

// isOneLine reports whether the object v has members, and no line break.
func (d *Document) isOneLine(v *hujson.Value) bool {
	return len(v.Value.(*hujson.Object).Members) > 0 && !strings.ContainsAny(d.text[v.StartOffset:v.EndOffset], "\r\n")
}

func (d *Document) format(value []byte, indent string, oneLine bool) string {
	if oneLine {
		return string(value)
	}
	var out bytes.Buffer
	_ = json.Indent(&out, value, indent, d.step()) // encoding/json wrote it
	return strings.ReplaceAll(out.String(), "\n", d.lineEnd())
}

// indentAt returns the white space that begins the line of an offset.
func (d *Document) indentAt(offset int) string {
	line := d.text[strings.LastIndexAny(d.text[:offset], "\r\n")+1 : offset]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// step returns one level of indentation.
func (d *Document) step() string {
	if members := d.root.Value.(*hujson.Object).Members; len(members) > 0 {
		return cmp.Or(d.indentAt(members[0].Name.StartOffset), "  ")
	}
	return "  "
}

func (d *Document) lineEnd() string {
	switch i := strings.IndexAny(d.text, "\r\n"); {
	case i < 0:
		return "\n"
	case strings.HasPrefix(d.text[i:], "\r\n"):
		return "\r\n"
	default:
		return d.text[i : i+1]
	}
}

func quote(name string) string { return string(hujson.String(name)) }
