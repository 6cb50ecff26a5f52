package main

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
)

//go:generate go tool toolgen

// User is the id of the customer who is calling.
type User string

// Shop holds what all calls share.
type Shop struct{ db *sql.DB }

// Order is a purchase.
type Order struct {
	Item   string `json:"item"`
	Status string `json:"status"` // Either open or cancelled.
}

// GetOrder returns one of the customer's orders.
//
// Args:
//   - id: The order's number.
//
//toolgen:tool readonly
//toolgen:param user inject
//toolgen:param id min=1
func (s *Shop) GetOrder(ctx context.Context, user User, id int) (Order, error) {
	var order Order
	err := s.db.QueryRowContext(ctx, `SELECT item, status FROM orders WHERE id = ? AND customer = ?`, id, user).
		Scan(&order.Item, &order.Status)
	if errors.Is(err, sql.ErrNoRows) {
		err = fmt.Errorf("you have no order %d", id)
	}
	return order, err
}

// CancelOrder cancels one of the customer's orders for good.
//
// Args:
//   - id: The order's number.
//
//toolgen:tool destructive approval
//toolgen:param user inject
//toolgen:param id min=1
func (s *Shop) CancelOrder(ctx context.Context, user User, id int) (Order, error) {
	if _, err := s.db.ExecContext(ctx, `UPDATE orders SET status = 'cancelled' WHERE id = ? AND customer = ?`, id, user); err != nil {
		return Order{}, err
	}
	return s.GetOrder(ctx, user, id)
}
