package codec_test

import (
	"encoding/json"

	"github.com/toolgen-dev/toolgen/runtime/codec"
)

// The readers here have the shape of generated ones.

type order struct {
	City  string
	Days  int
	Unit  string
	Rush  bool
	Tags  []string
	Items []item
	Login login
	PIN   int
}

type item struct {
	SKU string
	Qty int
}

type login struct{ User, Token string }

var (
	orderFields = []codec.Field{
		{Name: "city", Required: true}, {Name: "days", Default: "3"}, {Name: "unit"}, {Name: "rush"},
		{Name: "tags"}, {Name: "items"}, {Name: "login"}, {Name: "pin", Secret: true},
	}
	itemFields  = []codec.Field{{Name: "sku", Required: true}, {Name: "qty", Default: "1"}}
	loginFields = []codec.Field{{Name: "user"}, {Name: "token", Secret: true}}
)

var decodeOrder = codec.Arguments(func(d *codec.Decoder, v *order) {
	o := d.Object(orderFields)
	for o.Next() {
		switch o.Key {
		case "city":
			v.City = codec.String[string](d)
		case "days":
			v.Days = codec.Range(d, codec.Int[int](d), 0, 14)
		case "unit":
			v.Unit = codec.Enum(d, "celsius", "fahrenheit")
		case "rush":
			v.Rush = codec.Bool[bool](d)
		case "tags":
			v.Tags = codec.Unique(d, codec.Slice(d, codec.String[string]))
		case "items":
			v.Items = codec.Items(d, codec.Slice(d, readItem), 1, codec.Unbounded)
		case "login":
			v.Login = readLogin(d)
		case "pin":
			v.PIN = codec.Max(d, codec.Int[int](d), 9999)
		}
	}
})

func readItem(d *codec.Decoder) (v item) {
	o := d.Object(itemFields)
	for o.Next() {
		switch o.Key {
		case "sku":
			v.SKU = codec.String[string](d)
		case "qty":
			v.Qty = codec.Min(d, codec.Int[int](d), 1)
		}
	}
	return v
}

func readLogin(d *codec.Decoder) (v login) {
	o := d.Object(loginFields)
	for o.Next() {
		switch o.Key {
		case "user":
			v.User = codec.String[string](d)
		case "token":
			v.Token = codec.Match(d, codec.String[string](d), "^t-")
		}
	}
	return v
}

var (
	notFields  = []codec.Field{{Name: "op", Required: true}, {Name: "of", Required: true}}
	leafFields = []codec.Field{{Name: "op", Required: true}, {Name: "data"}}
)

// readExpr reads a recursive union, and returns how deep it is.
func readExpr(d *codec.Decoder) (depth int) {
	op := d.Variant("op", "not", "leaf")
	if op == "" {
		return 0
	}
	o := d.Object(map[string][]codec.Field{"not": notFields, "leaf": leafFields}[op])
	for o.Next() {
		switch o.Key {
		case "op":
			codec.Enum(d, op)
		case "of":
			depth = readExpr(d)
		case "data":
			codec.Raw(d)
		}
	}
	return depth + 1
}

func encode[T any](v T, write func(*codec.Encoder, *T)) (string, error) {
	result, err := codec.Result(nil, func(e *codec.Encoder) { write(e, &v) })
	return string(result.JSON), err
}

// wrap returns JSON text as a JSON string.
func wrap(text string) string {
	out, _ := json.Marshal(text)
	return string(out)
}

func message(err error) string {
	if err == nil {
		return ""
	}
	return err.Error()
}
