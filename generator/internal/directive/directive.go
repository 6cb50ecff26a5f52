// Package directive reads the //toolgen: comments of a file and checks all that can be checked without types.
package directive

import (
	"go/token"
	"slices"
	"strconv"
)

// A Kind is the word after "//toolgen:".
type Kind string

// The kinds of directive.
const (
	Tool     Kind = "tool"
	Resource Kind = "resource"
	Prompt   Kind = "prompt"
	Param    Kind = "param"
	Field    Kind = "field"
	Result   Kind = "result"
	Example  Kind = "example"
	Defaults Kind = "defaults"
	Provide  Kind = "provide"
	Enum     Kind = "enum"
	Union    Kind = "union"
	Schema   Kind = "schema"
	Type     Kind = "type"
	Map      Kind = "map"
	Use      Kind = "use"
	NoLint   Kind = "nolint"
)

const prefix = "//toolgen:"

func (k Kind) spelled() string {
	return prefix + string(k)
}

// A Directive is one comment line, without the options that were reported as wrong.
type Directive struct {
	Kind Kind
	Pos  token.Pos
	// Subject is the NAME of a param, the type of a map, the target of a use, or the JSON object of an example or schema.
	Subject    string
	SubjectPos token.Pos
	Options    Options
}

// String spells what d says, whatever its place and the quoting of its values.
func (d Directive) String() string {
	text := d.Kind.spelled() + " " + d.Subject
	for _, o := range d.Options {
		text += " " + o.Key + "=" + strconv.Quote(o.Value)
	}
	return text
}

// A Form is the way in which a value was written.
type Form int

// The forms of a value.
const (
	Flag   Form = iota // key
	Bare               // key=word
	Quoted             // key="text"
	Raw                // key=`text`
)

// An Option is a flag or a key=value pair.
type Option struct {
	Key   string
	Value string // unquoted; "true" for a Flag
	Form  Form
	Pos   token.Pos // of the key
}

// ValuePos returns where the value begins, or where the key does for a Flag.
func (o Option) ValuePos() token.Pos {
	if o.Form == Flag {
		return o.Pos
	}
	return o.Pos + token.Pos(len(o.Key)+len("="))
}

// Count returns a value that has been checked to be a whole number.
func (o Option) Count() int {
	n, _ := strconv.Atoi(o.Value)
	return n
}

// Options are in source order. Later ones win, so append(defaults, own...) layers them.
type Options []Option

// Get returns the last option with that key.
func (o Options) Get(key string) (Option, bool) {
	for _, option := range slices.Backward(o) {
		if option.Key == key {
			return option, true
		}
	}
	return Option{}, false
}

// On reports whether key is present and not turned off by the bare word false.
func (o Options) On(key string) bool {
	option, ok := o.Get(key)
	return ok && (option.Form != Bare || option.Value != "false")
}

// A List holds directives in source order.
type List []Directive

// Of returns the directives of kind k.
func (l List) Of(k Kind) List {
	var found List
	for _, d := range l {
		if d.Kind == k {
			found = append(found, d)
		}
	}
	return found
}

// Has reports whether there is a directive of kind k.
func (l List) Has(k Kind) bool {
	return slices.ContainsFunc(l, func(d Directive) bool { return d.Kind == k })
}

// Options returns the options of all the directives in a new slice.
func (l List) Options() Options {
	var all Options
	for _, d := range l {
		all = append(all, d.Options...)
	}
	return slices.Clip(all)
}
