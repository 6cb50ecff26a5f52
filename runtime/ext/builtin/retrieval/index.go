package retrieval

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/internal/modelapi"
	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/retrieval/internal/embed"
	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/retrieval/internal/store"
)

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
		api, err := modelapi.New("embedder.base_url", e.BaseURL, e.APIKey)
		if err != nil {
			return x, err
		}
		x.embedder = &embed.Client{API: api, Model: e.Model, Dimensions: e.Dimensions}
		x.batchSize = cmp.Or(e.BatchSize, 32)
	}
	x.store, err = s.open()
	return x, err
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
