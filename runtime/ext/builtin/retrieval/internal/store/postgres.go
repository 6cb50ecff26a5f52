package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"

	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/internal/lazydb"
	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/internal/postgres"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/sqlite"
	"github.com/toolgen-dev/toolgen/runtime/store/migrate"
)

const postgresWords1 = `
CREATE TABLE retrieval_words (passage BIGINT PRIMARY KEY REFERENCES retrieval_passages ON DELETE CASCADE, words tsvector NOT NULL);
CREATE INDEX retrieval_words_by_word ON retrieval_words USING gin (words);`

var postgresMigrations = []string{
	fmt.Sprintf(version1, "BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY", "vector", "BIGINT") + postgresWords1 +
		`CREATE TABLE retrieval_version AS SELECT 1 AS version`,
}

// maxIndexed is the longest vector that pgvector can index.
const maxIndexed = 4000

// Postgres returns the store on the server at dsn.
func Postgres(dsn string) (*Store, error) {
	config, err := postgres.Parse(dsn)
	if err != nil {
		return nil, err
	}
	// By default, a search of the index gives up after 40 entries even if they were deleted, and a statement soon keeps
	// one plan, however common its words are and however the tables have grown.
	settings := stdlib.OptionAfterConnect(func(ctx context.Context, conn *pgx.Conn) error {
		_, err := conn.Exec(ctx, `SET hnsw.iterative_scan = strict_order; SET hnsw.ef_search = 100; SET plan_cache_mode = force_custom_plan`)
		return err
	})
	return &Store{lazydb.New(func(ctx context.Context) (*sql.DB, error) {
		db := stdlib.OpenDB(*config, settings)
		db.SetMaxOpenConns(8)
		if err := sqlite.Transact(ctx, db, func(tx *sql.Tx) error { return migratePostgres(ctx, tx) }); err != nil {
			db.Close()
			return nil, err
		}
		return db, nil
	}), postgresDialect{}}, nil
}

// migratePostgres changes nothing in a store that is up to date, so a role that only reads can open one.
func migratePostgres(ctx context.Context, tx *sql.Tx) error {
	if _, err := tx.ExecContext(ctx, `SELECT pg_advisory_xact_lock(hashtext($1))`, formatName); err != nil {
		return err
	}
	var exists bool
	if err := tx.QueryRowContext(ctx, `SELECT EXISTS (SELECT FROM pg_tables WHERE tablename = 'retrieval_version' AND schemaname = ANY (current_schemas(false)))`).Scan(&exists); err != nil {
		return err
	}
	var version int
	if exists {
		if err := tx.QueryRowContext(ctx, `SELECT greatest(version, 1) FROM retrieval_version`).Scan(&version); err != nil {
			return err
		}
	} else if _, err := tx.ExecContext(ctx, `CREATE EXTENSION IF NOT EXISTS vector`); err != nil {
		return fmt.Errorf("the database needs the extension pgvector; ask the user to install it and run CREATE EXTENSION vector: %w", err)
	}
	return migrate.Apply(ctx, tx, formatName, version, postgresMigrations, `UPDATE retrieval_version SET version = $1`)
}

type postgresDialect struct{}

func (postgresDialect) addWords(ctx context.Context, tx *sql.Tx, passage int64, words string) error {
	_, err := tx.ExecContext(ctx, `INSERT INTO retrieval_words VALUES ($1, to_tsvector('english', $2))`, passage, words)
	return err
}

// indexVectors gives each collection an index of its own, as their vectors may differ in length. There is a memory for
// each user, and each is small, so those have none.
func (postgresDialect) indexVectors(ctx context.Context, tx *sql.Tx, s space) error {
	if !s.indexed() {
		return nil
	}
	// With the weaker lock that CREATE INDEX takes, two of these would wait for each other at their first insert.
	_, err := tx.ExecContext(ctx, fmt.Sprintf(`LOCK TABLE retrieval_vectors IN SHARE ROW EXCLUSIVE MODE;
		CREATE INDEX retrieval_vectors_%[1]d ON retrieval_vectors USING hnsw ((embedding::halfvec(%[2]d)) halfvec_ip_ops) WHERE space = %[1]d`, s.id, s.dimensions))
	return err
}

func (s space) indexed() bool { return !s.Small && s.dimensions <= maxIndexed }

func (postgresDialect) encode(vector []float32) any {
	text, _ := json.Marshal(vector) // the embedder gives only finite numbers
	return string(text)
}

func (postgresDialect) byWords(s *selection, words string) string {
	query := `websearch_to_tsquery('english', ` + s.param(words) + `)`
	return `SELECT id, ts_rank(words, ` + query + `, 1) AS score FROM retrieval_words JOIN retrieval_passages ON id = passage
		WHERE words @@ ` + query + ` AND source IN ` + s.sources() + ` ORDER BY score DESC`
}

// ranksApart never holds: a passage's rank depends on no other, and the planner can start from a space's sources.
func (postgresDialect) ranksApart(context.Context, *sql.DB, space) (bool, error) { return false, nil }

// byVector passes the index by when there are conditions, as it could then miss the few passages that meet them.
func (d postgresDialect) byVector(s *selection, vector []float32) string {
	distance := `embedding <#> ` + s.param(d.encode(vector)) + `::vector`
	if s.space.indexed() && len(s.conditions) == 0 {
		distance = fmt.Sprintf(`embedding::halfvec(%d) <#> $1::halfvec`, s.space.dimensions)
	}
	return fmt.Sprintf(`SELECT passage AS id, -(%[1]s) AS score FROM retrieval_vectors WHERE space = %[2]d AND source IN %[3]s ORDER BY %[1]s`,
		distance, s.space.id, s.sources())
}

func (postgresDialect) explain(err error) error { return postgres.Explain(err) }
