package ir

import (
	"bytes"
	"encoding/json"
	"go/token"
	"go/types"
	"reflect"
)

// A Kind says how a type travels as JSON.
type Kind int

// The kinds of Type. Where one uses more of Type's fields than Go, they are named.
const (
	Invalid Kind = iota // its mistake has been reported

	Bool
	String
	Int
	Float  // Open if NaN and the infinities are written as strings
	Number // json.Number
	BigInt
	Bytes
	Time
	Duration
	URL
	Text      // by its own text methods, which may be known to use Format
	Enum      // a string among Values, or like them if Open
	Constants // an integer that travels as the name of one of Values
	Any       // as a result's field, Optional if it is left out when its value cannot be JSON
	Raw       // json.RawMessage
	Declared  // by its own JSON methods, with Schema; Optional if its zero value stands for null

	Slice  // of Elem
	Array  // of Len times Elem
	Map    // from Key to Elem
	Object // of Fields
	Union  // of Variants, told apart by the key Tag

	Pointer  // to Elem
	Nullable // an sql.Null type or one like it, which holds Elem in the field Member; see also IsThreeState
	Mapped   // Elem on the wire, converted as Via says
	Quoted   // Elem inside a string
	Checked  // Elem, held to Rules
)

// A Type is a Go type as it travels in one direction. Arguments and results never share one.
// Types may form cycles.
type Type struct {
	Kind Kind
	Go   types.Type // nil for the objects that parameters and several results form
	// Name is set for a type that all its uses share: it gets its own functions, and may be in $defs.
	Name        string
	Description string

	Elem, Key *Type
	Len       int
	Fields    []*Field
	Withheld  []string  // the names of a result's secret fields, which are not among Fields
	Omitted   []string  // those that a result directive omits
	Presets   []*Preset // an argument's fields that are not among Fields
	Values    []Value
	Open      bool
	Variants  []Variant
	Tag       string
	Schema    json.RawMessage
	Optional  bool
	NotNull   bool // a Pointer that may not be null: an item, or any within a protobuf message
	Decimal   bool // a number that Go's operators cannot compare, whatever its Kind
	Format    string
	Member    string
	Rules     Rules
	LeftOut   []LeftOut

	Via       Via
	Note      string // on its form or its rules, which no description replaces
	Message   bool   // the Object is a protobuf message
	Lookup    bool   // the Object is a value and a bool that may or may not mean "found"
	Validated bool   // the message has rules for protovalidate
}

// A LeftOut is a field of a struct that cannot be JSON or is a credential, and so is not among its Object's Fields.
type LeftOut struct {
	Name       string
	Go         types.Type
	Credential bool
}

// Core returns the type whose JSON t has.
func (t *Type) Core() *Type {
	for t.Elem != nil && (t.Kind == Pointer || t.Kind == Nullable || t.Kind == Mapped || t.Kind == Checked) {
		t = t.Elem
	}
	return t
}

// MayBeUnwritten reports whether a field of type t is left out of a result when its value cannot be JSON.
func (t *Type) MayBeUnwritten() bool { return t.Kind == Any && t.Optional }

// IsThreeState reports whether t tells absent, null and a value apart, by its own JSON methods.
func (t *Type) IsThreeState() bool { return t.Kind == Nullable && t.Member == "" }

// OwnRules returns the rules that hold for t's core.
func (t *Type) OwnRules() Rules {
	for core := t.Core(); t.Kind != Checked && t != core; {
		t = t.Elem
	}
	return t.Rules
}

// Basic returns the underlying kind of a boolean, string or number.
func (t *Type) Basic() types.BasicKind {
	return t.Go.Underlying().(*types.Basic).Kind()
}

// Children returns the types directly within t.
func (t *Type) Children() []*Type {
	var children []*Type
	if t.Elem != nil {
		children = append(children, t.Elem)
	}
	for _, field := range t.Fields {
		children = append(children, field.Type)
	}
	for _, variant := range t.Variants {
		children = append(children, variant.Type)
	}
	return children
}

// A Field is one property of an Object.
type Field struct {
	Name               string
	Title, Description string
	Type               *Type
	Pos                token.Pos // the nearest place in the user's module

	Required bool
	Nullable bool // null is a value of its own, and does not mean that the field is absent
	Default  json.RawMessage
	Examples []json.RawMessage
	Secret   bool

	// These come from a validator's tags.
	RefusesZero bool     // the validator refuses the field if it is left at zero
	TakesZero   string   // the JSON of its zero value, if that is exempt from its rules
	Unchecked   []string // the rules that generated code does not enforce

	// Selector leads from the struct to the value. It is empty for the key of a union's variant that has no field for it.
	Selector string
	// Through lists the embedded pointers on the way, outermost first.
	Through []Embedded
	Access
	// Variant is set if the field is a union's key, and is its one value.
	Variant             string
	OmitEmpty, OmitZero bool
	// KeptBy selects a boolean beside the value. If that is true, the field is written even though it is zero.
	KeptBy string
}

// An Embedded is an embedded pointer to a struct.
type Embedded struct {
	Selector string
	Struct   types.Type
}

// A Value is one member of an Enum or of Constants.
type Value struct {
	Name        string // as it travels
	Description string
	// One of Constants has a Number, and a Const if generated code can name that in every build.
	Number string
	Const  *types.Const
}

// A Variant is one of a Union's structs.
type Variant struct {
	Name    string
	Type    *Type // an Object whose first field is the union's key
	Pointer bool  // only its pointer implements the interface
}

// Rules constrain a value. Bounds and OneOf are JSON: numbers, booleans, or durations in quotes.
type Rules struct {
	Min, Max, Above, Below, MultipleOf json.RawMessage
	OneOf                              []json.RawMessage
	MinLen, MaxLen                     *int
	Pattern, Format                    string
	Unique, NonZero                    bool
}

// IsZero reports whether there are no rules.
func (r Rules) IsZero() bool { return reflect.ValueOf(r).IsZero() }

// JSONType returns the schema's "type" for t, or "" if it has none or takes it from Elem.
func (t *Type) JSONType() string {
	switch t.Kind {
	case Bool:
		return "boolean"
	case Int, BigInt:
		return "integer"
	case Float, Number:
		return "number"
	case String, Enum, Constants, Bytes, Time, Duration, URL, Text, Quoted:
		return "string"
	case Slice, Array:
		return "array"
	case Map, Object, Union:
		return "object"
	}
	return ""
}

// Names returns the Values as they travel.
func (t *Type) Names() []string {
	names := make([]string, len(t.Values))
	for i, value := range t.Values {
		names[i] = value.Name
	}
	return names
}

// JSON spells strings, numbers and valid JSON, which cannot fail, and leaves <, > and & as they are.
func JSON(v any) json.RawMessage {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(v)
	return bytes.TrimSpace(out.Bytes())
}

// Deref returns what a Go type points to, or else the type itself.
func Deref(t types.Type) (elem types.Type, isPointer bool) {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		return pointer.Elem(), true
	}
	return t, false
}
