// Package sqlitememory keeps an agent's facts and conversations in one SQLite file.
package sqlitememory

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"strings"

	_ "modernc.org/sqlite" // the driver that package sqlite opens

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/sqlite"
)

// A Store is a [runtime.Memory] and an agent's History. Several processes may share its file.
// It keeps each owner's apart, and refuses a caller who is none: see [runtime.OwnerOf].
type Store struct{ db *sql.DB }

const version1 = `
CREATE TABLE facts (id INTEGER PRIMARY KEY AUTOINCREMENT, scope TEXT NOT NULL, key TEXT NOT NULL, text TEXT NOT NULL, UNIQUE (scope, key));
CREATE INDEX facts_by_age ON facts (scope, id);
CREATE VIRTUAL TABLE fact_words USING fts5(key, text, content=facts, content_rowid=id, tokenize='porter unicode61 remove_diacritics 2');
CREATE TRIGGER fact_added AFTER INSERT ON facts BEGIN
	INSERT INTO fact_words (rowid, key, text) VALUES (new.id, new.key, new.text);
END;
CREATE TRIGGER fact_removed AFTER DELETE ON facts BEGIN
	INSERT INTO fact_words (fact_words, rowid, key, text) VALUES ('delete', old.id, old.key, old.text);
END;
CREATE TABLE messages (id INTEGER PRIMARY KEY, scope TEXT NOT NULL, session TEXT NOT NULL, message TEXT NOT NULL);
CREATE INDEX messages_by_session ON messages (scope, session, id);`

// Open opens the file at path, and creates it if need be.
//
// Facts are searched with FTS5. Processes that share the file take turns to write, by means of an empty file beside
// it whose name ends in -queue.
func Open(path string) (*Store, error) {
	db, err := sqlite.Open(context.Background(), path, "agent memory", version1)
	if err != nil {
		return nil, err
	}
	return &Store{db}, nil
}

// Close closes the file.
func (s *Store) Close() error { return s.db.Close() }

const forget = `DELETE FROM facts WHERE scope = ? AND key = ?`

// Remember implements [runtime.Memory].
func (s *Store) Remember(ctx context.Context, key, text string) error {
	owner, err := runtime.OwnerOf(ctx)
	if err != nil {
		return err
	}
	return sqlite.Transact(ctx, s.db, func(tx *sql.Tx) error {
		if _, err := tx.ExecContext(ctx, forget, owner, key); err != nil {
			return err
		}
		_, err := tx.ExecContext(ctx, `INSERT INTO facts (scope, key, text) VALUES (?, ?, ?)`, owner, key, text)
		return err
	})
}

// Forget implements [runtime.Memory].
func (s *Store) Forget(ctx context.Context, key string) error {
	owner, err := runtime.OwnerOf(ctx)
	if err != nil {
		return err
	}
	_, err = sqlite.Exec(ctx, s.db, forget, owner, key)
	return err
}

// Recall implements [runtime.Memory]. It ranks by BM25, and ignores case, accents and English endings.
// Neither its cost nor its order depends on the facts of other owners.
func (s *Store) Recall(ctx context.Context, query string, limit int) ([]runtime.Fact, error) {
	owner, err := runtime.OwnerOf(ctx)
	if err != nil {
		return nil, err
	}
	words, limit := sqlite.AnyWord(query), max(limit, 0)
	switch {
	case strings.TrimSpace(query) == "":
		return s.facts(ctx, newest, owner, limit)
	case words == "":
		return nil, nil
	}
	var alone bool
	if err := s.db.QueryRowContext(ctx, onlyOwner, owner).Scan(&alone); err != nil {
		return nil, err
	}
	if alone {
		return s.facts(ctx, indexed, owner, limit, words)
	}
	return s.rank(ctx, owner, words, limit)
}

const (
	newest    = `SELECT key, text FROM facts WHERE scope = ?1 ORDER BY id DESC LIMIT ?2`
	onlyOwner = `SELECT NOT EXISTS (SELECT 1 FROM facts WHERE scope < ?1) AND NOT EXISTS (SELECT 1 FROM facts WHERE scope > ?1)`
	indexed   = `SELECT facts.key, facts.text FROM fact_words CROSS JOIN facts ON facts.id = fact_words.rowid
		WHERE fact_words MATCH ?3 AND scope = ?1 ORDER BY rank, id DESC LIMIT ?2`
)

// rank searches an owner's facts without the file's index, which has everyone's.
func (s *Store) rank(ctx context.Context, owner, words string, limit int) (best []runtime.Fact, err error) {
	facts, err := s.facts(ctx, newest, owner, -1)
	if err != nil {
		return nil, err
	}
	texts := make([]string, len(facts))
	for i, fact := range facts {
		texts[i] = fact.Key + "\n" + fact.Text
	}
	matches, err := sqlite.Rank(ctx, texts, words, limit)
	for _, match := range matches {
		best = append(best, facts[match.Index])
	}
	return best, err
}

func (s *Store) facts(ctx context.Context, statement string, args ...any) ([]runtime.Fact, error) {
	rows, err := s.db.QueryContext(ctx, statement, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var facts []runtime.Fact
	for rows.Next() {
		var fact runtime.Fact
		if err := rows.Scan(&fact.Key, &fact.Text); err != nil {
			return nil, err
		}
		facts = append(facts, fact)
	}
	return facts, rows.Err()
}

// Messages returns a session's messages in order.
func (s *Store) Messages(ctx context.Context, session string) ([]runtime.Message, error) {
	owner, err := runtime.OwnerOf(ctx)
	if err != nil {
		return nil, err
	}
	rows, err := s.db.QueryContext(ctx, `SELECT message FROM messages WHERE scope = ? AND session = ? ORDER BY id`, owner, session)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var messages []runtime.Message
	for rows.Next() {
		var data []byte
		var message runtime.Message
		if err := rows.Scan(&data); err != nil {
			return nil, err
		}
		if err := json.Unmarshal(data, &message); err != nil {
			return nil, fmt.Errorf("message %d of the session: %w", len(messages)+1, err)
		}
		messages = append(messages, message)
	}
	return messages, rows.Err()
}

// Append adds all of messages to a session, or none.
func (s *Store) Append(ctx context.Context, session string, messages []runtime.Message) error {
	owner, err := runtime.OwnerOf(ctx)
	if err != nil {
		return err
	}
	return sqlite.Transact(ctx, s.db, func(tx *sql.Tx) error {
		for _, message := range messages {
			data, err := json.Marshal(message)
			if err != nil {
				return err
			}
			if _, err := tx.ExecContext(ctx, `INSERT INTO messages (scope, session, message) VALUES (?, ?, ?)`, owner, session, string(data)); err != nil {
				return err
			}
		}
		return nil
	})
}
