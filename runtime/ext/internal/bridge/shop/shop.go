// Package shop has the tools of the framework adapters' examples.
package shop

import "fmt"

//go:generate toolgen

// FindOrder says what became of an order.
//
//toolgen:tool readonly
//toolgen:param order min=1
func FindOrder(order int) string {
	return fmt.Sprintf("Order %d was lost in the post.", order)
}

// Refund pays an order back.
//
//toolgen:tool approval
func Refund(order int) string {
	return fmt.Sprintf("Order %d is refunded.", order)
}
