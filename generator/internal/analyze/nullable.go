package analyze

import (
	"go/types"
	"reflect"
	"strings"

	"github.com/toolgen-dev/toolgen/generator/internal/ir"
)

// nullableValue returns the field that holds the value of a database's nullable column, or nil for another type.
// Beside the sql.Null types, these are the ones built like them whose own methods write the value alone,
// such as pgtype.Text, uuid.NullUUID and decimal.NullDecimal, and the ones that sqlc declares for enums, such as NullStatus.
func nullableValue(t *types.Named) *types.Var {
	fields, ok := t.Underlying().(*types.Struct)
	if !ok || fields.NumFields() != 2 || fields.Field(1).Name() != "Valid" || !isBasic(fields.Field(1).Type(), types.IsBoolean) {
		return nil
	}
	value := fields.Field(0)
	_, isScalar := value.Type().Underlying().(*types.Basic)
	alike := value.Exported() && hasCodec(t, "JSON", false) && (isScalar || hasCodec(value.Type(), "Text", false))
	wrapsEnum := isScalar && t.Obj().Name() == "Null"+value.Name() && !hasCodec(t, "JSON", true) && !hasCodec(t, "Text", true)
	if alike || wrapsEnum || strings.HasPrefix(qualified(t), "database/sql.Null") {
		return value
	}
	return nil
}

// columnSchemas describes what the JSON methods of pgx's other common columns read and write. Code from
// sqlc is full of them. A result may also be "infinity" or "NaN", so it promises less.
var columnSchemas = map[string]struct{ read, written string }{
	"UUID":        {`{"type":"string","format":"uuid"}`, `{"type":["string","null"],"format":"uuid"}`},
	"Date":        {`{"type":"string","format":"date"}`, `{"type":["string","null"]}`},
	"Timestamptz": {`{"type":"string","format":"date-time"}`, `{"type":["string","null"]}`},
	"Timestamp":   {`{"type":"string","examples":["2026-03-14T15:00:00"]}`, `{"type":["string","null"]}`},
	"Numeric":     {`{"type":"number"}`, `{"type":["number","string","null"]}`},
}

// pgxColumn returns the name of t if it is one of columnSchemas, or else "".
func pgxColumn(t types.Type) string {
	name, isPgx := strings.CutPrefix(qualified(t), "github.com/jackc/pgx/v5/pgtype.")
	if _, known := columnSchemas[name]; !known || !isPgx {
		return ""
	}
	return name
}

// column fills in out if t is a nullable column, and reports whether it is.
func (r *converter) column(out *ir.Type, t *types.Named, at site) bool {
	if name := pgxColumn(t); name != "" {
		schemas := columnSchemas[name]
		out.Kind, out.Optional, out.Schema = ir.Declared, true, []byte(schemas.written)
		if r.reading {
			out.Schema, out.Decimal = []byte(schemas.read), name == "Numeric"
			out.Optional = r.fromHost // these types serve NOT NULL columns too, so only an option lets an argument be NULL
		}
		return true
	}
	value := nullableValue(t)
	if value != nil {
		out.Kind, out.Member = ir.Nullable, value.Name()
		out.Elem = r.of(value.Type(), at)
		fields := t.Underlying().(*types.Struct)
		for i := range fields.NumFields() {
			r.checkOpaqueField(t, fields.Field(i), reflect.StructTag(fields.Tag(i)), at)
		}
	}
	return value != nil
}
