// Package sql has the tools sql_query, sql_list_tables and sql_describe, which read a SQLite or PostgreSQL database.
//
// The database itself refuses writes, so the wording of a statement does not matter. Each call has a connection of its
// own, runs one statement, and is stopped at the time limit. A SQLite file is opened read-only, with ATTACH refused, and
// every PRAGMA but those that describe the schema. On PostgreSQL the statement must be one that returns rows, and it
// runs in a read-only transaction that is never committed.
//
// That does not limit what can be read, nor the functions that a PostgreSQL role may call: a superuser's can read and
// write the server's files and end other sessions. The real boundary there is the role, so give the dsn one that has
// only SELECT on the tables meant for the model.
//
// A result has at most 1,000 rows and about 80 KB, and a value is cut at 10,000 bytes; a cut result says so. A row
// of more than 16 MiB is an error. On SQLite the columns and function calls of a query share 128 MiB, so with more than
// eight of them that limit is lower: about 1 MiB with a hundred. Numbers keep every digit, dates are the database's own text,
// and binary values are hexadecimal after \x.
package sql

//go:generate toolgen

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/toolgen-dev/toolgen/runtime"
)

// DBType is a kind of database.
type DBType string

// The kinds of database.
const (
	SQLite   DBType = "sqlite"
	Postgres DBType = "postgres"
)

const (
	defaultPath  = "data.db"
	maxReadBytes = 16 << 20
)

// Config names the database.
type Config struct {
	// The kind of database. The default is postgres if there is a dsn, and otherwise sqlite.
	DBType DBType `json:"db_type,omitempty"`
	// The SQLite file, which must exist. The default is data.db.
	Path string `json:"path,omitempty"`
	// The PostgreSQL server, such as postgres://reader:password@localhost/shop.
	DSN string `json:"dsn,omitempty"` //toolgen:field secret
	// The time limit of a statement. The default is 30s.
	Timeout time.Duration `json:"timeout,omitempty"`
}

func (c Config) dbType() DBType {
	if c.DSN != "" {
		return cmp.Or(c.DBType, Postgres)
	}
	return cmp.Or(c.DBType, SQLite)
}

// A Client has the tools that read one database. It holds no connection between calls.
//
//toolgen:defaults prefix=sql_ readonly idempotent timeout=none
type Client struct {
	engine  engine
	timeout time.Duration
}

type request struct {
	statement string
	params    []json.RawMessage
	maxRows   int // that will be visited
}

// An engine is what differs between kinds of database.
type engine interface {
	// query runs one statement until ctx ends, and calls visit with each row until that returns false.
	// A value is nil, a bool, a string, a json.Number or a json.RawMessage.
	query(ctx context.Context, r request, visit func(row []any) bool) (columns []string, err error)
	catalog() catalog
}

// New returns a client. It connects to nothing.
func New(config Config) (*Client, error) {
	c := &Client{timeout: cmp.Or(config.Timeout, 30*time.Second)}
	var err error
	switch kind := config.dbType(); {
	case config.Timeout < 0:
		err = errors.New("timeout must be positive")
	case kind == SQLite && config.DSN == "":
		c.engine, err = newSQLite(cmp.Or(config.Path, defaultPath))
	case kind == Postgres && config.Path == "":
		c.engine, err = newPostgres(config.DSN)
	default:
		err = errors.New("give a path for db_type sqlite, or a dsn for db_type postgres")
	}
	if err != nil {
		return nil, err
	}
	return c, nil
}

var errReadOnly = runtime.Hint(errors.New("the database is read-only here; send one statement that returns rows, such as SELECT"))

func (c *Client) run(ctx context.Context, r request, visit func([]any) bool) ([]string, error) {
	limited, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	columns, err := c.engine.query(limited, r, visit)
	if err != nil && limited.Err() != nil && ctx.Err() == nil && runtime.MarkOf(err) != runtime.MarkTransient {
		return nil, runtime.Hint(fmt.Errorf("the query was stopped after %v; narrow it with WHERE or LIMIT, or simplify its joins", c.timeout))
	}
	return columns, err
}
