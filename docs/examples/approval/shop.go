package main

import (
	"errors"
	"fmt"
	"os"
)

//go:generate go tool toolgen

// A Shop keeps a ledger of its refunds in a file.
type Shop struct {
	Ledger string
}

// OrderStatus says where an order is.
//
//toolgen:tool readonly
func (s *Shop) OrderStatus(order int) string {
	return fmt.Sprintf("Order %d was lost in the post.", order)
}

// Refund pays money back for an order.
//
// Args:
//   - order: The order's number.
//   - euros: How much to pay back.
//   - reason: What the customer's statement will say.
//
//toolgen:tool approval=isLarge
//toolgen:param euros min=1
//toolgen:param reason default=goodwill
func (s *Shop) Refund(order, euros int, reason string) (string, error) {
	entry := fmt.Sprintf("Refunded %d euros for order %d (%s).", euros, order, reason)
	return entry, s.record(entry)
}

func isLarge(euros int) bool { return euros > 50 }

func (s *Shop) record(entry string) error {
	ledger, err := os.OpenFile(s.Ledger, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(ledger, entry)
	return errors.Join(err, ledger.Close())
}
