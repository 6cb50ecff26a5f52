// Package orders is what the generators are timed on: a small package with large imports.
package orders

import (
	"context"
	"net/http"
	"time"

	"github.com/jackc/pgx/v5"
)

//go:generate go tool toolgen

// Status says how far an order has come.
//
//toolgen:enum
type Status int

// The statuses.
const (
	Placed Status = iota
	Shipped
	Delivered
)

// An Order is one purchase.
type Order struct {
	ID     int64     `json:"id"`
	Status Status    `json:"status"`
	Placed time.Time `json:"placed"`
}

// A Shop holds the connections that its tools use.
type Shop struct {
	DB      *pgx.Conn
	Carrier *http.Client
}

// Find lists the orders that have a status.
//
//toolgen:tool readonly
//toolgen:param limit min=1 max=100 default=20
func (s *Shop) Find(ctx context.Context, status Status, limit int) ([]Order, error) {
	rows, _ := s.DB.Query(ctx, "select id, status, placed from orders where status = $1 limit $2", status, limit)
	return pgx.CollectRows(rows, pgx.RowToStructByPos[Order])
}

// Track returns the headers of a parcel's tracking page.
//
//toolgen:tool readonly
//toolgen:param page format=uri
func (s *Shop) Track(page string) (http.Header, error) {
	resp, err := s.Carrier.Head(page)
	if err != nil {
		return nil, err
	}
	return resp.Header, resp.Body.Close()
}

// Cancel deletes an order.
//
//toolgen:tool approval destructive
//toolgen:param tx inject
func Cancel(ctx context.Context, tx pgx.Tx, id int64) error {
	_, err := tx.Exec(ctx, "delete from orders where id = $1", id)
	return err
}
