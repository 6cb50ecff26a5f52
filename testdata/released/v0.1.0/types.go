package released

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"image/color"
	"math/big"
	"net/netip"
	"net/url"
	"time"
)

// Scalars has the basic types.
type Scalars struct {
	Bool    bool
	String  string
	Int     int
	Int8    int8
	Int64   int64
	Uint16  uint16
	Uint64  uint64
	Float32 float32
	Float64 float64
}

// Known has the types with a form of their own.
type Known struct {
	Time     time.Time
	Duration time.Duration
	URL      url.URL
	Big      *big.Int
	Number   json.Number
	Bytes    []byte
	Raw      json.RawMessage
	Any      any
	Addr     netip.Addr
	Note     sql.NullString
	Age      sql.Null[int8]
	Column   Column
	Span     Span
	Paint    color.RGBA
}

// A Column is nullable, as database drivers declare one.
type Column struct {
	Int32 int32
	Valid bool
}

// MarshalJSON tells a column from a plain struct. The generated code does not call it.
func (Column) MarshalJSON() ([]byte, error) { return []byte("null"), nil }

// A Span has its own JSON.
//
//toolgen:schema {"type": "array", "items": {"type": "integer"}, "minItems": 2, "maxItems": 2}
type Span struct{ ends [2]int }

// MarshalJSON writes both ends.
func (s Span) MarshalJSON() ([]byte, error) { return json.Marshal(s.ends) }

// UnmarshalJSON reads both ends.
func (s *Span) UnmarshalJSON(data []byte) error { return json.Unmarshal(data, &s.ends) }

//toolgen:map color.RGBA decode=parseColor encode=formatColor

func parseColor(hex string) (c color.RGBA, err error) {
	_, err = fmt.Sscanf(hex, "#%02x%02x%02x", &c.R, &c.G, &c.B)
	return c, err
}

func formatColor(c color.RGBA) string { return fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B) }

// Size is a string enum.
type Size string

// The sizes.
const (
	Small Size = "small" // Fits a pocket.
	Large Size = "large"
)

// Mood is an open enum.
//
//toolgen:enum open
type Mood string

// Some moods.
const (
	Calm Mood = "calm"
	Glad Mood = "glad"
)

// Level is an integer enum.
//
//toolgen:enum
type Level int

// The levels.
const (
	LevelLow Level = iota
	LevelVeryHigh
)

// Shape is a union.
//
//toolgen:union key=kind
type Shape interface{ shape() }

// Circle is a variant by value.
type Circle struct {
	Radius int `json:"radius"`
}

// Group is a variant by pointer, which is told its key.
type Group struct {
	Kind   string  `json:"kind"`
	Shapes []Shape `json:"shapes"`
}

func (Circle) shape() {}
func (*Group) shape() {}

// Base is embedded by pointer.
type Base struct {
	ID   int64  `json:"id,string"`
	Name string `json:"name"`
}

// Page is generic.
type Page[T any] struct {
	Items []T `json:"items"`
}

// Levels is an alias.
type Levels = Page[Level]

// Tree has the containers, and encoding/json's rules for structs.
type Tree struct {
	*Base
	Name   string              `json:"name"` // Hides Base's.
	Hidden chan int            `json:"-"`
	Flag   bool                `json:"flag,string,omitempty"`
	Size   Size                `json:"size,omitempty"`
	Mood   Mood                `json:"mood,omitempty"`
	Kids   []*Tree             `json:"kids,omitempty"`
	Pair   *[2]int             `json:"pair,omitempty"`
	Shape  Shape               `json:"shape,omitempty"`
	Levels Levels              `json:"levels,omitzero"`
	At     time.Time           `json:"at,omitzero"`
	ByName map[string]Level    `json:"by_name,omitempty"`
	ByID   map[int]bool        `json:"by_id,omitempty"`
	ByAddr map[netip.Addr]bool `json:"by_addr,omitempty"`
}

// Rules has the options of a field, and the tags of other libraries.
type Rules struct {
	//toolgen:field min=1 max=14 default=3
	Days int
	//toolgen:field min=0.5 required
	Weight *float64
	//toolgen:field max=1h optional
	Wait time.Duration `json:",omitempty"`
	//toolgen:field enum=1,2,4
	Seats int `json:",omitempty"`
	//toolgen:field minlen=2 secret
	PIN string `json:",omitempty"`
	//toolgen:field pattern=`^[a-z]+$`
	Word string `json:",omitempty"`
	//toolgen:field maxlen=2 enum=`["a, b","c"]`
	Labels []string `json:",omitempty"`
	//toolgen:field maxlen=1
	Flags map[string]bool `json:",omitempty"`
	//toolgen:field maxlen=2
	Blob []byte `json:",omitempty"`
	//toolgen:field open
	Wish Size  `json:",omitempty"`
	Step int   `json:",omitempty" jsonschema:"exclusiveMinimum=0,exclusiveMaximum=100,multipleOf=5"`
	Set  []int `json:",omitempty" jsonschema:"uniqueItems" jsonschema_description:"No repeats."`
}

// Formats has each format.
type Formats struct {
	Email    string //toolgen:field format=email
	URI      string //toolgen:field format=uri
	UUID     string //toolgen:field format=uuid
	Date     string //toolgen:field format=date
	DateTime string //toolgen:field format=date-time
	Host     string //toolgen:field format=hostname
	IPv4     string //toolgen:field format=ipv4
	IPv6     string //toolgen:field format=ipv6
}

// Report is a model's answer.
//
//toolgen:type
type Report struct {
	Level Level `json:"level"`
}

// EchoScalars returns its arguments.
//
//toolgen:tool
func EchoScalars(v Scalars) Scalars { return v }

// EchoKnown returns its arguments.
//
//toolgen:tool
func EchoKnown(v *Known) *Known { return v }

// EchoTree returns its arguments.
//
//toolgen:tool
func EchoTree(v Tree) Tree { return v }

// EchoRules returns its arguments.
//
//toolgen:tool strict
func EchoRules(v Rules) Rules { return v }

// EchoFormats returns its arguments.
//
//toolgen:tool
func EchoFormats(v Formats) Formats { return v }

// Stray returns a shape that is no variant.
//
//toolgen:tool
func Stray() Shape { return struct{ Circle }{} }
