package retrieval

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/internal/httpfail"
	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/retrieval/internal/embed"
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
	// The model, such as text-embedding-3-small.
	Model string `json:"model"`
	// The address before /embeddings. The default is https://api.openai.com/v1.
	BaseURL string `json:"base_url,omitempty"`
	// The key, if the endpoint needs one.
	APIKey string `json:"api_key,omitempty"` //toolgen:field secret
	// The length of the vectors, for a model that can shorten them.
	Dimensions int `json:"dimensions,omitempty"`
	// How many texts go in one request. The default is 32.
	BatchSize int `json:"batch_size,omitempty"`
}

// An index is a store, and the embedder if there is one.
type index struct {
	store     *store.Store
	embedder  *embed.Client
	batchSize int
}

func newIndex(s StoreConfig, e *EmbedderConfig) (x index, err error) {
	if e != nil {
		if e.Model == "" || e.Dimensions < 0 || e.BatchSize < 0 {
			return x, errors.New("the embedder needs a model, and its dimensions and batch_size cannot be negative")
		}
		base, err := httpfail.ParseBase("embedder.base_url", cmp.Or(e.BaseURL, "https://api.openai.com/v1"))
		if err != nil {
			return x, err
		}
		x.embedder = &embed.Client{Base: base, Model: e.Model, APIKey: e.APIKey, Dimensions: e.Dimensions}
		x.batchSize = cmp.Or(e.BatchSize, 32)
	}
	x.store, err = s.open()
	return x, err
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

// put embeds every passage before it stores any, so a failure leaves the old source as it was.
func (x index) put(ctx context.Context, space store.Space, source store.Source) (replaced bool, err error) {
	if x.embedder != nil {
		source.Embedder = x.embedder.Model
		if err := x.embed(ctx, source.Passages); err != nil {
			return false, err
		}
	}
	return x.store.Put(ctx, space, source)
}

func (x index) embed(ctx context.Context, passages []store.Passage) error {
	done := 0
	for batch := range slices.Chunk(passages, x.batchSize) {
		texts := make([]string, len(batch))
		for i, passage := range batch {
			texts[i] = passage.Indexed
		}
		vectors, err := x.embedder.Embed(ctx, texts...)
		if err != nil {
			return err
		}
		for i, vector := range vectors {
			batch[i].Vector = vector
		}
		done += len(batch)
		runtime.ContextOf(ctx).Progress(float64(done), float64(len(passages)), "embedding")
	}
	return nil
}

func (x index) search(ctx context.Context, space store.Space, query store.Query) ([]store.Hit, error) {
	if x.embedder != nil {
		vectors, err := x.embedder.Embed(ctx, query.Text)
		if err != nil {
			return nil, err
		}
		query.Embedder, query.Vector = x.embedder.Model, vectors[0]
	}
	return x.store.Search(ctx, space, query)
}

func collection(name string) store.Space {
	return store.Space{Name: "collection " + cmp.Or(name, "default")}
}
