// Package sqlitefail words SQLite's failures for a model, and marks those that a retry can mend.
package sqlitefail

import (
	"errors"
	"fmt"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"github.com/toolgen-dev/toolgen/runtime"
)

// Code returns the primary result code in err, or 0 if it is not SQLite's.
func Code(err error) int {
	if cause, ok := errors.AsType[*sqlite.Error](err); ok {
		return cause.Code() & 0xff
	}
	return 0
}

// Explain adds what to do about a busy or damaged file. It returns any other error, and nil, as it is.
func Explain(err error) error {
	switch Code(err) {
	case codes.SQLITE_BUSY, codes.SQLITE_LOCKED:
		return runtime.Transient(fmt.Errorf("another program is writing to the database; try again: %w", err))
	case codes.SQLITE_NOTADB, codes.SQLITE_CORRUPT:
		return runtime.Permanent(fmt.Errorf("the file is damaged or is no SQLite database, and was left as it is; ask the user to check the configured path: %w", err))
	}
	return err
}
