package embedded

import (
	"context"
	"database/sql"
	"errors"
	"path/filepath"

	"github.com/toolgen-dev/toolgen/runtime/ext/flow/internal/driver"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/sqlite"
)

// A step's key is its run's number in the upper half, and its position in the lower. A key of text would have
// SQLite read every row that it compares in whole, so a few large outputs would slow all later checkpoints.
const tables = `
CREATE TABLE flow_runs (number INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE, header TEXT NOT NULL, ending TEXT);
CREATE TABLE flow_steps (key INTEGER PRIMARY KEY, step TEXT NOT NULL)`

// From version 2 of the store, the column id holds a run's key.
const unfinishedIndex = `CREATE INDEX flow_unfinished ON flow_runs (id) WHERE ending IS NULL`

// A run that has ended forgets its paused calls, whose arguments may be secret.
// Unless it can be retried, it forgets its input and its nodes' outputs too.
const (
	ofRun        = ` FROM flow_runs WHERE id = ? AND key >= number << 32 AND key < (number + 1) << 32`
	forgetPauses = `UPDATE flow_steps SET step = json_remove(step, '$.paused', '$.requests', '$.decisions')` + ofRun
	forgetData   = `UPDATE flow_steps SET step = json_remove(step, '$.paused', '$.requests', '$.decisions', '$.output', '$.filled')` + ofRun
	forgetInput  = `UPDATE flow_runs SET header = json_remove(header, '$.input', '$.caller') WHERE id = ?`
)

const (
	saveStep  = `REPLACE INTO flow_steps SELECT (number << 32) + ?2, ?3 FROM flow_runs WHERE id = ?1`
	readSteps = `SELECT step FROM flow_runs JOIN flow_steps ON key >= number << 32 AND key < (number + 1) << 32 WHERE id = ? ORDER BY key`
)

// A store keeps runs in a folder, which several processes may share.
type store struct {
	db   *sql.DB
	save *sql.Stmt
}

func openStore(ctx context.Context, dir string) (*store, error) {
	db, err := sqlite.Open(ctx, filepath.Join(dir, "flows.db"), "flow runs", tables, unfinishedIndex)
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1) // the pragmas below hold for one connection
	// With WAL a commit is one flush and as durable. The switch is kept in the file, and does not wait
	// for other processes: if it fails, runs are only slower until one succeeds.
	_, _ = db.ExecContext(ctx, `PRAGMA journal_mode = WAL`)
	if _, err := db.ExecContext(ctx, `PRAGMA secure_delete = ON`); err != nil { // so that what is forgotten leaves the file
		return nil, errors.Join(err, db.Close())
	}
	save, err := db.PrepareContext(ctx, saveStep)
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return &store{db, save}, nil
}

// Create implements part of [driver.Backend].
func (s *store) Create(ctx context.Context, run driver.Header) (driver.Header, error) {
	if _, err := sqlite.Exec(ctx, s.db, `INSERT INTO flow_runs (id, header) VALUES (?, ?) ON CONFLICT DO NOTHING`, run.Key(), column{&run}); err != nil {
		return driver.Header{}, err
	}
	return s.Find(ctx, run.Key())
}

// Find implements part of [driver.Backend].
func (s *store) Find(ctx context.Context, id string) (run driver.Header, err error) {
	err = s.db.QueryRowContext(ctx, `SELECT header FROM flow_runs WHERE id = ?`, id).Scan(column{&run})
	if errors.Is(err, sql.ErrNoRows) {
		err = driver.ErrNoRun
	}
	return run, err
}

// Unfinished implements part of [driver.Backend].
func (s *store) Unfinished(ctx context.Context) (ids []string, err error) {
	rows, err := s.db.QueryContext(ctx, `SELECT id FROM flow_runs WHERE ending IS NULL`)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var id string
		if err := rows.Scan(&id); err != nil {
			return nil, err
		}
		ids = append(ids, id)
	}
	return ids, rows.Err()
}

// Report implements part of [driver.Backend]. The steps are whole.
func (s *store) Report(ctx context.Context, run driver.Header) (report driver.Report, err error) {
	// The end is read first, so that a run which has one has all its steps.
	if err := s.db.QueryRowContext(ctx, `SELECT coalesce(ending, 'null') FROM flow_runs WHERE id = ?`, run.Key()).Scan(column{&report.End}); err != nil {
		return report, err
	}
	rows, err := s.db.QueryContext(ctx, readSteps, run.Key())
	if err != nil {
		return report, err
	}
	defer rows.Close()
	for rows.Next() {
		var step driver.Step
		if err := rows.Scan(column{&step}); err != nil {
			return report, err
		}
		report.Steps = append(report.Steps, step)
	}
	return report, rows.Err()
}

// commit stores steps, which log has, and the run's end if it is not nil, in one commit.
func (s *store) commit(ctx context.Context, id string, log *driver.Log, steps []driver.Step, end *driver.End) error {
	return sqlite.Transact(ctx, s.db, func(tx *sql.Tx) error {
		save := tx.StmtContext(ctx, s.save)
		for _, step := range steps {
			if _, err := save.ExecContext(ctx, id, log.Position(step.Path), column{&step}); err != nil {
				return err
			}
		}
		if end == nil {
			return nil
		}
		_, err := tx.ExecContext(ctx, `UPDATE flow_runs SET ending = ? WHERE id = ?`, column{end}, id)
		forget := []string{forgetData, forgetInput}
		if end.State == driver.Failed {
			forget = []string{forgetPauses}
		}
		for _, statement := range forget {
			if err == nil {
				_, err = tx.ExecContext(ctx, statement, id)
			}
		}
		return err
	})
}

func (s *store) reopen(ctx context.Context, id string) error {
	err := sqlite.Transact(ctx, s.db, func(tx *sql.Tx) error {
		return tx.QueryRowContext(ctx, `UPDATE flow_runs SET ending = NULL WHERE id = ? AND ending ->> 'state' = ? RETURNING id`, id, driver.Failed).Scan(&id)
	})
	if errors.Is(err, sql.ErrNoRows) {
		return driver.ErrNotFailed
	}
	return err
}
