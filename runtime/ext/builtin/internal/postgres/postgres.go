// Package postgres reads the address of a PostgreSQL server, and words its failures for a model.
package postgres

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/pgaddress"
)

// Parse reads a URL or a string of key=value pairs. Its error never repeats the text, which may hold a password.
func Parse(dsn string) (*pgx.ConnConfig, error) {
	config, err := pgaddress.Parse(dsn, pgx.ParseConfig)
	if err != nil {
		return nil, err
	}
	config.ConnectTimeout = cmp.Or(config.ConnectTimeout, pgaddress.ConnectTimeout)
	config.RuntimeParams["client_encoding"] = "UTF8"
	return config, nil
}

// Code returns the SQLSTATE in err, or "" if the server did not send it.
func Code(err error) string {
	if cause, ok := errors.AsType[*pgconn.PgError](err); ok {
		return cause.Code
	}
	return ""
}

// Explain words the error of work that is safe to repeat. It returns one that it does not know, and nil, as it is.
func Explain(err error) error {
	code := Code(err)
	_, broken := errors.AsType[net.Error](err)
	switch {
	case errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) && !connecting(err):
		return err
	case strings.HasPrefix(code, "28"):
		return runtime.Permanent(fmt.Errorf("PostgreSQL refused the login; ask the user to check the dsn: %w", err))
	case strings.HasPrefix(code, "40"), strings.HasPrefix(code, "57P"), code == "53300": // a conflict, a restart, too many clients
		return runtime.Transient(fmt.Errorf("PostgreSQL is busy or restarting; try again: %w", err))
	case code == "" && (broken || errors.Is(err, io.ErrUnexpectedEOF)):
		return runtime.Transient(fmt.Errorf("PostgreSQL cannot be reached: %w", err))
	}
	return err
}

func connecting(err error) bool {
	_, ok := errors.AsType[*pgconn.ConnectError](err)
	return ok
}
