package retrieval

import (
	"cmp"
	"errors"
	"path/filepath"

	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/retrieval/internal/store"
	"github.com/toolgen-dev/toolgen/runtime/ext/registry"
)

const defaultFile = "retrieval.db"

// StoreConfig says where passages and facts are kept.
type StoreConfig struct {
	// The SQLite file, which is created if need be. The default is retrieval.db in the state folder.
	Path string `json:"path,omitempty"`
	// A PostgreSQL server with pgvector, in place of the file, such as postgres://user:password@localhost/docs.
	DSN string `json:"dsn,omitempty"` //toolgen:field secret
}

// EmbedderConfig names an OpenAI-compatible endpoint that turns text into vectors.
type EmbedderConfig struct {
	// The server's name for a model that makes embeddings.
	Model string `json:"model"`
	// An OpenAI-compatible server, such as "http://localhost:11434/v1". By default OpenAI's own.
	BaseURL string `json:"base_url,omitempty"`
	// The server's key. OPENAI_API_KEY is the default for OpenAI's own server, and goes to no other.
	APIKey string `json:"api_key,omitempty"` //toolgen:field secret
	// The length of the vectors, for a model that can shorten them.
	Dimensions int `json:"dimensions,omitempty"`
	// How many texts go in one request. The default is 32.
	BatchSize int `json:"batch_size,omitempty"`
}

func (s StoreConfig) open() (*store.Store, error) {
	switch {
	case s.DSN != "" && s.Path != "":
		return nil, errors.New("give the store a path or a dsn, not both")
	case s.DSN != "":
		return store.Postgres(s.DSN)
	}
	path, err := filepath.Abs(cmp.Or(s.Path, registry.Env{}.State(defaultFile)))
	return store.SQLite(path), err
}
