package typetables

import (
	"database/sql"
	"encoding/json"
	"io"
	"math/big"
	"net/netip"
	"net/url"
	"sync"
	"time"

	"github.com/jackc/pgx/v5/pgtype"
	"github.com/oapi-codegen/nullable"
	"github.com/shopspring/decimal"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// ## Go's own types

// Each row is a field of an argument. An alias or an instance of a generic type is treated as the type that it stands for.
//
//toolgen:tool
func basics(struct {
	A bool
	B string
	C int8    // The type's range is checked.
	D int64   // So is this one's, but the schema does not say so, because many JSON readers would round the bounds.
	E float64 // NaN or an infinity in a result fails the call.
	F *int
	G []string // A nil slice in a result is `[]`.
	H [2]float64
	I []byte
	J map[string]bool // A nil map in a result is `{}`. Keys are written in order.
	K map[uint]bool   // A key can be a string, an integer or a type with text methods.
	L any             // A number is a `float64`, or a `json.Number` if a float would lose an integer's digits.
	M unit            // A string type with two constants.
	N user            // A struct.
	O tree            // A recursive type is written in `$defs`.
}) {
}

// ## Well-known types

// If several rules fit a type, the first of these wins: `//toolgen:map`, a declared schema, a well-known type,
// `//toolgen:enum` on an integer, text methods, and the type's kind.
//
//toolgen:tool
func wellKnown(struct {
	A time.Time // In RFC 3339.
	B time.Duration
	C url.URL // It must be absolute.
	D big.Int // It may have up to 10,000 digits.
	E json.Number
	F json.RawMessage
	G netip.Addr // Any type with text methods, such as a UUID, is a string.
	//toolgen:field min=0.01
	H decimal.Decimal    // Bounds are exact, as they are for `big.Rat`, `big.Int`, `json.Number` and `pgtype.Numeric`.
	I intstr.IntOrString // The type's `OpenAPIV3OneOfTypes` or `OpenAPISchemaType` method gives the schema.
	J metav1.Time        // It embeds `time.Time`.
}) {
}

// ## Nullable columns and fields

// A wrapper around a value and a `Valid` flag is the value inside.
//
//toolgen:tool
func columns(struct {
	A sql.NullString
	B pgtype.Text // `uuid.NullUUID`, `decimal.NullDecimal` and sqlc's `NullStatus` work the same way.
	C pgtype.UUID // sqlc uses this type and the next four for `NOT NULL` columns too. Mark one `optional` to let a call leave it NULL.
	D pgtype.Date
	E pgtype.Timestamp
	F pgtype.Timestamptz
	G pgtype.Numeric
	// Your function sees whether the field was absent, null or set. This works for any type with JSON methods that is a `map[bool]T`,
	// or a struct of a `value` and state such as `set` and `null`. `T` cannot hold a union, a `url.URL` or a mapped type.
	H nullable.Nullable[string]
}) {
}

// ## Fields that cannot be JSON

// These are functions, channels, complex numbers, interfaces that are not unions, structs with no exported fields, maps whose keys
// cannot be strings, and types that generated code cannot name. In an argument, such a field is hidden if it is optional, and else it is an error.
//
//toolgen:tool
func unfit(struct {
	A *sync.Mutex // A pointer is optional.
	B func()      `json:",omitempty"` // In another module's struct, an untagged function, channel or interface is optional too.
	//toolgen:field optional
	C io.Reader // A reader is likely to be the thing to send, so it needs a tag, this directive or a library's options struct.
}) {
}
