package retrieval

import (
	"context"
	"encoding/json"
	"math"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/retrieval/internal/store"
)

// RAGConfig configures rag.
type RAGConfig struct {
	// Where passages and facts are kept.
	Store StoreConfig `json:"store,omitzero"`
	// With none, search is by words. rag needs the one that rag_ingest has.
	Embedder *EmbedderConfig `json:"embedder,omitempty"`
	// The set of documents within the store. The default is "default".
	Collection string `json:"collection,omitempty"`
	// Metadata that every passage must have, whatever the model asks for. A list means any of its values.
	Filter map[string]any `json:"filter,omitempty"`
}

// A RAG has the tool rag, which searches a collection of documents.
type RAG struct {
	index  index
	space  store.Space
	filter []store.Condition
}

// NewRAG returns a search that opens its store on first use.
func NewRAG(config RAGConfig) (*RAG, error) {
	filter, err := filterConditions(config.Filter)
	if err != nil {
		return nil, err
	}
	index, err := newIndex(config.Store, config.Embedder)
	if err != nil {
		return nil, err
	}
	return &RAG{index, collection(config.Collection), filter}, nil
}

// Close closes the store.
func (r *RAG) Close() error { return r.index.store.Close() }

type passage struct {
	SourceID string `json:"source_id"`
	// The headings, page or lines within the source.
	Location string `json:"location,omitempty"`
	// Up to 1, and higher for a better match than the others here. It does not say that the passage is relevant.
	Score    float64         `json:"score"`
	Text     string          `json:"text"`
	Metadata json.RawMessage `json:"metadata,omitempty"`
}

type ragResult struct {
	// The best first.
	Passages []passage `json:"passages"`
}

// rag searches the stored documents and returns the passages that match best, each with its source.
// If none answers the question, try other words for it.
//
// Args:
//   - query: A question, or words that the passage would have.
//   - k: The most passages to return.
//   - filter: Metadata that the source must have, such as {"year": 2024} or {"source_id": ["a.md", "b.md"]}.
//
//toolgen:tool readonly idempotent constructor=RAGTool
//toolgen:param query minlen=1 maxlen=4000
//toolgen:param k min=1 max=50 default=5
//toolgen:param filter optional maxlen=20
func (r *RAG) rag(ctx context.Context, query string, k int, filter map[string]any) (result ragResult, err error) {
	conditions, err := filterConditions(filter)
	if err != nil {
		return result, runtime.Hint(err)
	}
	hits, err := r.index.search(ctx, r.space, store.Query{Text: query, Conditions: append(conditions, r.filter...), Limit: k})
	for _, hit := range hits {
		result.Passages = append(result.Passages, passage{hit.Source, hit.Location, math.Round(hit.Score*1000) / 1000, hit.Text, hit.Metadata})
	}
	return result, err
}
