// Package columns has tools over the wrapper types of database and API libraries.
package columns

import (
	"fmt"

	"github.com/jackc/pgx/v5/pgtype"
	"github.com/oapi-codegen/nullable"
	"github.com/shopspring/decimal"
)

//go:generate go tool toolgen

// Change is the body of a PATCH.
type Change struct {
	Note nullable.Nullable[string] `json:"note,omitempty" validate:"omitempty,max=3"`
}

// Patch returns its change.
//
//toolgen:tool
func Patch(change Change) Change { return change }

// Delete says whether its key is set.
//
//toolgen:tool
//toolgen:param parent optional
func Delete(id, parent pgtype.UUID) string { return fmt.Sprint(id.Valid, parent.Valid) }

// Booking is a row whose columns are NOT NULL, but for the last two.
type Booking struct {
	Day   pgtype.Date        `json:"day"`
	Price pgtype.Numeric     `json:"price"`
	Paid  pgtype.Timestamptz `json:"paid"` //toolgen:field optional
	Ends  pgtype.Date        `json:"ends" jsonschema:"required,nullable"`
}

// Book says which of its values are not NULL.
//
//toolgen:tool
func Book(booking Booking, start pgtype.Timestamp, end pgtype.Timestamptz) string {
	return fmt.Sprint(booking.Day.Valid, booking.Price.Valid, booking.Paid.Valid, start.Valid, end.Valid)
}

// Refund returns its amount.
//
//toolgen:tool
//toolgen:param amount min=0.01
//toolgen:param fee max=5
func Refund(amount decimal.Decimal, fee pgtype.Numeric) decimal.Decimal {
	_ = fee
	return amount
}
