// Package table keeps rows in memory, SQLite or PostgreSQL. All tables have one shape, so that
// package store has one logic for the three.
package table

import (
	"context"
	"errors"
)

// A Name is a table's name, without its prefix.
type Name string

// The tables.
const (
	Work     Name = "work"
	Steps    Name = "steps"
	Requests Name = "requests"
	Log      Name = "log"
	Notices  Name = "notices"
	Claims   Name = "claims"
	Cache    Name = "cache"
	Facts    Name = "facts"
	Messages Name = "messages"
	Values   Name = "values"
)

// isBinary reports whether a table's data is opaque. That of the others is JSON, which SQL can query.
func (n Name) isBinary() bool { return n == Steps || n == Cache || n == Values }

// A Row has strings that are ASCII, and a few hundred bytes at most.
type Row struct {
	Key, Scope, State string
	// At is a time in microseconds, whose meaning is the table's.
	At int64
	// Tag is what a conditional write compares.
	Tag  string
	Data []byte
}

// A Query selects rows in one of two ways, each of which has an index. With a Prefix, it
// takes those whose keys begin so, in the order of keys. Without, it takes those in State, in the order of At and then Key.
type Query struct {
	Prefix string

	State string
	// Scope narrows the rows to one scope, unless it is nil.
	Scope *string
	// Before leaves out the rows whose At is that or later, unless it is zero.
	Before int64

	Reverse bool
	// After is the last row of the page before. Only its Key and At count.
	After *Row
	// Limit is zero for all.
	Limit int
}

// An Op is what a [Write] does.
type Op int

// The conditional ops are Insert, Replace, Touch and DeleteIf.
const (
	Put          Op = iota // stores the row, in place of any with its key
	Insert                 // stores the row if there is none with its key
	Replace                // stores the row if the stored one has the tag IfTag
	Touch                  // sets only At, if the stored row has the tag IfTag
	Delete                 // removes the row with the key, if there is one
	DeleteIf               // removes the row with the key, if it has the tag IfTag
	DeletePrefix           // removes the rows whose keys begin with the key
)

// A Write changes one table.
type Write struct {
	Op    Op
	Table Name
	Row   Row
	IfTag string
}

// ErrConflict says that the condition of a write did not hold.
var ErrConflict = errors.New("another writer came first")

// Tables are safe for concurrent use.
type Tables interface {
	// Get returns nil if there is no row with the key.
	Get(ctx context.Context, table Name, key string) (*Row, error)
	Scan(ctx context.Context, table Name, query Query) ([]Row, error)
	// Commit makes all of the writes, in order, or none.
	Commit(ctx context.Context, writes ...Write) error
}

// prefixEnd returns a string that sorts after every key that begins with prefix.
func prefixEnd(prefix string) string { return prefix + "\x7f" }
