// Package lazydb opens a tool's database on first use.
package lazydb

import (
	"context"
	"database/sql"
	"errors"
	"sync"
)

// A DB is a database that may not be open yet.
type DB struct {
	open func(context.Context) (*sql.DB, error)

	mu     sync.Mutex
	db     *sql.DB
	closed bool
}

// New returns a DB that calls open until it succeeds.
func New(open func(context.Context) (*sql.DB, error)) *DB { return &DB{open: open} }

// Get returns the open database.
func (l *DB) Get(ctx context.Context) (db *sql.DB, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.closed {
		return nil, errors.New("the store has been closed")
	}
	if l.db == nil {
		l.db, err = l.open(ctx)
	}
	return l.db, err
}

// Close closes the database if it is open, and keeps it from being opened.
func (l *DB) Close() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.closed = true
	if l.db == nil {
		return nil
	}
	return l.db.Close()
}
