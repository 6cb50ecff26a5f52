// Package shop has a tool for each thing that the playground shows.
package shop

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/png"

	"github.com/toolgen-dev/toolgen/runtime"
)

// Speed says how soon an order leaves.
//
//toolgen:enum
type Speed string

const (
	Standard Speed = "standard"
	Express  Speed = "express"
)

// An Item is one line of an order.
type Item struct {
	SKU string `json:"sku"`
	//toolgen:field min=1
	Quantity int `json:"quantity"`
}

// A Payment says how the customer pays.
//
//toolgen:union key=kind
type Payment interface{ pays() }

// A Card is charged at once.
type Card struct {
	Last4 string `json:"last4"`
}

// An Invoice is paid later.
type Invoice struct {
	Days int `json:"days"`
}

func (Card) pays()    {}
func (Invoice) pays() {}

// An Order is what PlaceOrder was asked for.
type Order struct {
	Customer int64             `json:"customer"`
	Items    []Item            `json:"items"`
	Payment  Payment           `json:"payment"`
	Speed    Speed             `json:"speed"`
	Note     *string           `json:"note,omitempty"`
	Labels   map[string]string `json:"labels,omitempty"`
}

// PlaceOrder orders goods for a customer.
//
// Args:
//   - customer: The customer's number.
//   - note: Printed on the parcel.
//
//toolgen:tool
//toolgen:param speed default=standard
//toolgen:param labels optional
//toolgen:example {"customer": 9007199254740993, "items": [{"sku": "TEA-1", "quantity": 2}], "payment": {"kind": "invoice", "days": 30}}
func PlaceOrder(customer int64, items []Item, payment Payment, speed Speed, note *string, labels map[string]string) Order {
	return Order{customer, items, payment, speed, note, labels}
}

// A Receipt confirms a refund.
type Receipt struct {
	Order int    `json:"order"`
	Euros int    `json:"euros"`
	Key   string `json:"key"`
}

// Refund pays money back for an order.
//
// Args:
//   - order: The order's number.
//   - euros: How much to pay back.
//
//toolgen:tool approval destructive
//toolgen:param euros min=1 max=500
//toolgen:param key secret optional
func Refund(order, euros int, key string) Receipt {
	fmt.Println("refunding with the key", key)
	return Receipt{order, euros, fmt.Sprint(len(key), " characters")}
}

// GetWeather returns the forecast for a city.
//
// Args:
//   - city: The city's name, such as Berlin.
//   - days: How many days to cover.
//
//toolgen:tool readonly cache=10m
//toolgen:param days min=1 max=14 default=3
func GetWeather(city string, days int) string {
	return fmt.Sprintf("Sunny in %s for %d days.", city, days)
}

// SignIn asks the user for a code.
//
//toolgen:tool
//toolgen:param code ask min=1000
func SignIn(code int) string { return fmt.Sprint("signed in with ", code) }

// CountStock has somebody count a shelf.
//
//toolgen:tool external
func CountStock() int64 { return 0 }

// Reindex rebuilds the search index, until it is cancelled.
//
//toolgen:tool timeout=none
func Reindex(ctx *runtime.Context) error {
	ctx.Progress(3, 10, "reading products")
	<-ctx.Done()
	return ctx.Err()
}

// SyncPrices fetches prices from a supplier that is often busy.
//
//toolgen:tool retry_interval=1ms
func SyncPrices(ctx *runtime.Context) (string, error) {
	fmt.Println("attempt", ctx.Attempt)
	if ctx.Attempt < 3 {
		return "", runtime.Transient(errors.New("the supplier is busy"))
	}
	return "up to date", nil
}

// Audit checks the books, and panics.
//
//toolgen:tool
func Audit() { panic("the books do not balance") }

// SalesChart draws this week's sales.
//
//toolgen:tool readonly
func SalesChart() (runtime.Result, error) {
	chart := image.NewRGBA(image.Rect(0, 0, 280, 120))
	for x := range 280 {
		for y := 100 - x/40*14; y < 120 && x%40 > 8; y++ {
			chart.Set(x, y, color.RGBA{11, 114, 133, 255})
		}
	}
	var out bytes.Buffer
	err := png.Encode(&out, chart)
	return runtime.TextResult("Sales rose all week.", runtime.Media{MIMEType: "image/png", Data: out.Bytes(), Name: "sales.png"}), err
}
