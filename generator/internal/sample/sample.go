// Package sample holds tools that use every kind of type and rule, for the generator's property tests.
package sample

import (
	"database/sql"
	"encoding/json"
	"math/big"
	"net/url"
	"time"
)

//go:generate go run ../../../cmd/toolgen

// Scalars has each basic type.
type Scalars struct {
	Bool    bool
	String  string
	Int     int
	Int8    int8
	Int16   int16 `json:",omitempty"`
	Int32   *int32
	Uint    uint
	Uint8   uint8
	Uint32  uint32 `json:",omitzero"`
	Float32 float32
	Float64 float64
}

// Known has each type with a form of its own.
type Known struct {
	Time     time.Time
	Duration time.Duration `json:",omitempty"`
	URL      *url.URL
	Big      *big.Int
	Bytes    []byte      `json:",omitempty"`
	Number   json.Number `json:",omitempty"`
	Null     sql.NullInt16
	Raw      json.RawMessage `json:",omitempty"`
	Any      any             `json:",omitempty"`
	ID       uint16          `json:",string,omitempty"`
	Flag     bool            `json:",string,omitempty"`
}

// Ruled has each rule.
type Ruled struct {
	//toolgen:field min=-3 max=14 default=3
	Days int
	//toolgen:field min=0.5
	Weight *float64
	Step   int `json:",omitempty" jsonschema:"exclusiveMinimum=0,exclusiveMaximum=100,multipleOf=5"`
	//toolgen:field enum=1,2,14 optional
	Seats int
	//toolgen:field minlen=1 maxlen=3
	Short string
	//toolgen:field pattern=`^[a-z]+$` optional
	Word string
	//toolgen:field format=email
	Email *string
	//toolgen:field format=date
	Date *string
	//toolgen:field format=uuid
	UUID *string
	//toolgen:field format=ipv4
	IPv4 *string
	//toolgen:field format=ipv6
	IPv6 *string
	//toolgen:field format=hostname
	Host *string
	//toolgen:field minlen=1 maxlen=2 enum=a,b optional
	Letters []string
	Set     []int8 `json:",omitempty" jsonschema:"uniqueItems"`
	//toolgen:field maxlen=1 optional
	Few map[string]bool
}

// Colour is a string enum.
type Colour string

// The colours.
const (
	Red  Colour = "red"
	Blue Colour = "blue"
)

// Level is an integer enum.
//
//toolgen:enum
type Level int

// The levels.
const (
	Low Level = iota
	High
)

// Base is embedded by pointer.
type Base struct {
	Colour Colour `json:"colour"`
}

// Tree is recursive through each kind of container.
type Tree struct {
	*Base
	Kids    []Tree           `json:"kids,omitempty"`
	Next    *Tree            `json:"next"`
	ByLevel map[Level]Tree   `json:"by_level,omitempty"`
	ByID    map[uint][]Level `json:"by_id,omitempty"`
	Pair    *[2]Colour       `json:"pair"`
	Shape   Shape            `json:"shape,omitempty"`
}

// Shape is a union.
//
//toolgen:union key=kind
type Shape interface{ shape() }

// Circle is a variant by value.
type Circle struct {
	Radius uint8 `json:"radius"`
}

// Group is a variant by pointer.
type Group struct {
	Shapes []Shape `json:"shapes"`
}

func (Circle) shape() {}
func (*Group) shape() {}

// Everything is what Give returns.
type Everything struct {
	Scalars Scalars
	Known   *Known
	Ruled   []*Ruled
	Tree    map[string]Tree
}

// EchoScalars returns its arguments.
//
//toolgen:tool strict
func EchoScalars(v Scalars) Scalars { return v }

// EchoKnown returns its arguments.
//
//toolgen:tool strict
func EchoKnown(v *Known) *Known { return v }

// EchoRuled returns its arguments.
//
//toolgen:tool strict
func EchoRuled(v Ruled) Ruled { return v }

// EchoTree returns its arguments.
//
//toolgen:tool strict
func EchoTree(v Tree) Tree { return v }

// Give returns what the host provides.
//
//toolgen:tool
//toolgen:param v inject
func Give(v *Everything) *Everything { return v }
