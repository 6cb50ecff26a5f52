package main

import (
	"context"
	"database/sql"
	"fmt"
	"net/http"

	"github.com/toolgen-dev/toolgen/runtime"
)

//go:generate go tool toolgen

// A Shop records its refunds in a database.
type Shop struct {
	db *sql.DB
}

func newShop(ctx context.Context, db *sql.DB) (*Shop, error) {
	_, err := db.ExecContext(ctx, "CREATE TABLE IF NOT EXISTS refunds (order_id INTEGER)")
	return &Shop{db}, err
}

// Refund pays an order back.
//
//toolgen:tool approval
func (s *Shop) Refund(ctx *runtime.Context, order int) (string, error) {
	if _, err := s.db.ExecContext(ctx, "INSERT INTO refunds VALUES (?)", order); err != nil {
		return "", err
	}
	return fmt.Sprintf("Order %d is refunded, as %s approved.", order, ctx.ApprovedBy()), nil
}

// countRefunds shows how often Refund has run.
func (s *Shop) countRefunds(w http.ResponseWriter, r *http.Request) {
	var count int
	if err := s.db.QueryRowContext(r.Context(), "SELECT count(*) FROM refunds").Scan(&count); err != nil {
		http.Error(w, "try again later", http.StatusServiceUnavailable)
		return
	}
	fmt.Fprintln(w, "refunds paid:", count)
}
