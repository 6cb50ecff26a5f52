// Package pgaddress reads the address of a PostgreSQL server.
package pgaddress

import (
	"errors"
	"time"
)

// ConnectTimeout bounds connecting to a server whose address sets no bound.
const ConnectTimeout = 10 * time.Second

// Parse reads a URL or a string of key=value pairs. Its error never repeats the text, which may hold a password.
// The caller passes pgx.ParseConfig, so that this module requires no driver.
func Parse[Config any](dsn string, parse func(string) (*Config, error)) (*Config, error) {
	if dsn == "" {
		return nil, errors.New("PostgreSQL needs a dsn, such as postgres://user:password@host:5432/database")
	}
	config, err := parse(dsn)
	if err != nil {
		return nil, errors.New("dsn is not valid, or names a file that cannot be read; write postgres://user:password@host:5432/database, with signs in the password percent-encoded")
	}
	return config, nil
}
