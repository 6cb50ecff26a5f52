package embedded

import (
	"bytes"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	_ "modernc.org/sqlite" // the driver that package sqlite opens

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/flow/internal/driver"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/sqlite"
)

// oldFile is where earlier releases kept their runs. Its versions up to oldVersion have the same tables.
const (
	oldFile    = "flows.db"
	oldVersion = 2

	readOldVersion = `SELECT coalesce(max(version), 0) FROM toolgen_versions WHERE store = 'flow runs'`
	// A nested run is later than its outer one, and comes first.
	readOldRuns = `SELECT number, header, coalesce(ending, 'null') FROM flow_runs ORDER BY number DESC`
	// A step's key is its run's number in the upper half, and its position in the lower.
	readOldSteps = `SELECT step FROM flow_steps WHERE key >= ?1 << 32 AND key < (?1 + 1) << 32 ORDER BY key`
	oldIsOpen    = `SELECT id FROM flow_runs WHERE ending IS NULL AND header ->> 'id' = ? AND coalesce(header ->> 'scope', '') = ?`
)

// Import moves the runs of the flows.db in dir, if there is one, into the store. A run's program, which may be nil, masks its requests.
//
// Each run is one commit, one that the store has is skipped, and the file goes last. So after a kill it is simply done again.
func (b *Backend) Import(ctx context.Context, dir string, programOf func(driver.Header) driver.Program) error {
	path, err := filepath.Abs(filepath.Join(dir, oldFile))
	if err != nil || isMissing(path) {
		return err
	}
	turn := flock.New(path + "-queue")
	if err := turn.Lock(); err != nil {
		return fmt.Errorf("move the runs of %s into the store: %w", path, err)
	}
	defer turn.Close()
	if !isMissing(path) { // or another process has come first
		i := importer{Backend: b, programOf: programOf, masked: map[string]json.RawMessage{}}
		if err = i.file(ctx, path); err == nil {
			err = os.Remove(path)
		}
	}
	if err != nil {
		return fmt.Errorf("move the runs of %s into the store: %w", path, err)
	}
	// These hold nothing, so they may stay.
	_, _ = os.Remove(turn.Path()), os.RemoveAll(filepath.Join(dir, "flows.locks"))
	return nil
}

func isMissing(path string) bool {
	_, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist)
}

type importer struct {
	*Backend
	programOf func(driver.Header) driver.Program
	masked    map[string]json.RawMessage // the arguments of the requests so far, which an outer run has too
}

func (i importer) file(ctx context.Context, path string) error {
	db, err := sql.Open("sqlite", sqlite.URI(path, "mode=rw&_pragma=busy_timeout(5000)"))
	if err != nil {
		return err
	}
	defer db.Close()
	db.SetMaxOpenConns(1)
	// Leaving WAL makes the database one file, and fails while any other process has it open.
	if _, err := db.ExecContext(ctx, `PRAGMA journal_mode = DELETE`); err != nil {
		return fmt.Errorf("%w; if a process of an earlier release is using the file, stop it", err)
	}
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // it only reads
	var version int
	if err := tx.QueryRowContext(ctx, `SELECT count(*) FROM sqlite_master`).Scan(&version); err != nil || version == 0 { // its process was killed as it made the file
		return err
	}
	if err := tx.QueryRowContext(ctx, readOldVersion).Scan(&version); err != nil {
		return err
	} else if version == 0 || version > oldVersion {
		return fmt.Errorf("its flow runs are in version %d of the format, which this release does not know", version)
	}
	return eachRow(ctx, tx, readOldRuns, nil, func(rows *sql.Rows) error {
		var (
			number         int64
			header, ending []byte
			run            driver.Header
			report         driver.Report
		)
		if err := rows.Scan(&number, &header, &ending); err != nil {
			return err
		}
		err := errors.Join(decode(header, &run), decode(ending, &report.End), eachRow(ctx, tx, readOldSteps, []any{number}, func(rows *sql.Rows) error {
			var data []byte
			report.Steps = append(report.Steps, driver.Step{})
			return errors.Join(rows.Scan(&data), decode(data, &report.Steps[len(report.Steps)-1]))
		}))
		var outer string
		if err == nil && run.Outer != "" {
			if err = tx.QueryRowContext(ctx, oldIsOpen, run.Outer, run.Scope).Scan(&outer); errors.Is(err, sql.ErrNoRows) {
				err = nil
			}
		}
		if err == nil {
			err = i.run(run, report, outer)
		}
		if err != nil {
			return fmt.Errorf("run %q: %w", run.ID, err)
		}
		return nil
	})
}

func eachRow(ctx context.Context, tx *sql.Tx, query string, args []any, do func(*sql.Rows) error) error {
	rows, err := tx.QueryContext(ctx, query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := do(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}

// run stores one run. Outer is the key of the unfinished run that it is part of, or "".
func (i importer) run(run driver.Header, report driver.Report, outer string) error {
	p, l := plan(run), newLedger()
	if l.next = p.First; outer != "" {
		p.Within = workID(outer)
	}
	for _, step := range report.Steps {
		l.add(step)
	}
	p.First = l.checkpoint(report.End, false, func(step driver.Step, r runtime.Request) json.RawMessage { return i.mask(run, step, r) })
	// The requester is whoever began the run, and not whoever has opened the store.
	work, err := i.runs.Create(runtime.WithCaller(runtime.WithScope(context.Background(), run.Scope), run.Beginner()), p)
	if err == nil && !bytes.Equal(work.Head, p.Head) {
		err = errors.New("the store has another run of that id; move the file away, or prune that run")
	}
	return err
}

func (i importer) mask(run driver.Header, step driver.Step, r runtime.Request) json.RawMessage {
	key := r.Tool + "\x00" + string(r.Args)
	if i.masked[key] != nil {
		return i.masked[key]
	}
	if driver.IsPlain(step, r) {
		i.masked[key] = r.Args
	} else if program := i.programOf(run); program != nil {
		i.masked[key] = program.Mask(step, r)
	}
	return i.masked[key]
}
