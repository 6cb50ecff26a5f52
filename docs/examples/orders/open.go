package main

import (
	"context"
	"database/sql"
	"errors"

	_ "modernc.org/sqlite"
)

// openShop opens a database in memory, with two orders in it.
//
//toolgen:provide
func openShop(ctx context.Context) (*Shop, error) {
	db, err := sql.Open("sqlite", ":memory:")
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1) // each connection would have a database of its own
	_, err = db.ExecContext(ctx, `
		CREATE TABLE orders (id INTEGER PRIMARY KEY, customer TEXT, item TEXT, status TEXT);
		INSERT INTO orders VALUES (1, 'user-1', 'kettle', 'open'), (2, 'user-2', 'lamp', 'open')`)
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return &Shop{db}, nil
}

// TrialUser is who calls from the command line.
//
//toolgen:provide
func TrialUser() User { return "user-1" }
