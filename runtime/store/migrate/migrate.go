// Package migrate brings the tables of a store up to date, in SQLite or PostgreSQL.
package migrate

import (
	"context"
	"database/sql"
	"fmt"
)

// Apply runs the migrations that a store at version lacks, and then the statement record, which takes the new
// version before args. It changes nothing in a store that is up to date. The caller keeps other writers out.
//
// The version is the number of migrations that have run. So a released migration is never changed: add another.
func Apply(ctx context.Context, tx *sql.Tx, store string, version int, migrations []string, record string, args ...any) error {
	if version > len(migrations) {
		return fmt.Errorf("a later release wrote its %s, in version %d of the format; upgrade to open it", store, version)
	}
	if version == len(migrations) {
		return nil
	}
	for _, migration := range migrations[version:] {
		if _, err := tx.ExecContext(ctx, migration); err != nil {
			return err
		}
	}
	_, err := tx.ExecContext(ctx, record, append([]any{len(migrations)}, args...)...)
	return err
}
