package typetables

import "github.com/toolgen-dev/toolgen/testdata/libraries/protobuf/shoppb"

// ## Protobuf fields

// Each row is a field of a message that is an argument. A 64-bit integer may also be sent as a number, unless the tool is strict.
// A call may give only one member of a oneof.
//
//toolgen:tool
func kinds(*shoppb.Kinds) {}

// The form is protojson's, except where that would make the schema untrue:
//
// - An argument has one spelling, because secrets are masked by the names in the schema. `page_size` is an error that suggests `pageSize`.
//   An enum's number and NaN are errors too.
// - `null` leaves a field unset, even a `Value`, because models in strict mode send it for everything that they leave out.
// - In a result, an enum's value that has no name is its number in a string, and a `NullValue` field is `"NULL_VALUE"`.
// - Extensions do not travel.
//
// An `Any` in a result has only its `"@type"` unless your program links that type. An enum outside a message is a plain integer.
// A message inside a Go `any` is written by encoding/json.

// ## Protobuf options and protovalidate

// A field is required if it has `field_behavior = REQUIRED`, protovalidate's or proto2's `required`, or a rule that its zero value breaks.
//
//toolgen:tool
func order(*shoppb.Order) {}

// Fields with `INPUT_ONLY` or `debug_redact` are left out of a result. That holds within an `Any` too, and within a Go `any` if some tool
// of the package takes or returns the message. In an argument's `Any`, the options have no effect.
//
// protovalidate enforces every rule, and the schema states these:
//
// | Rules | In the schema |
// |---|---|
// | `gt`, `gte`, `lt`, `lte`, `const`, `in` | Bounds and `enum`. A 64-bit integer's bounds are in the description. |
// | `len`, `min_len`, `max_len`, `min_items`, `max_items`, `min_pairs`, `max_pairs`, `unique` | Lengths and `uniqueItems` |
// | `pattern`, or else `prefix`, `suffix` or `contains` | `pattern` |
// | `email`, `hostname`, `ipv4`, `ipv6`, `uri`, `uuid` | `format` |
// | An enum's `const`, `in` and `not_in` | Only the values that are allowed |
// | `items`, `keys`, `values` | The same keywords, for each item, key or value |
// | `cel` | Its `message`, in the description |
//
// A `//toolgen:param` option replaces the same rule in the schema. It can tighten a rule, but protovalidate still enforces the original.
// `toolgen diff` compares what the schema states, and reports a message that gains its first rule. It misses a change to a rule that has no keyword.
