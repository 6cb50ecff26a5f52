package retrieval_test

import (
	"database/sql"
	"encoding/json"
	"flag"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/retrieval"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/sqlite"
	"github.com/toolgen-dev/toolgen/runtime/tooltest"
)

var chunks = flag.Int("chunks", 100_000, "how many chunks the benchmarks search")

// question has common words and rare ones, as a real one does.
const question = "w3 w20 w150 w900 w7000"

// vectorOf gives each text its own random vector.
func vectorOf(text string) []int {
	r := rand.New(rand.NewPCG(uint64(crc32.ChecksumIEEE([]byte(text))), 0))
	vector := make([]int, 384)
	for i := range vector {
		vector[i] = r.IntN(19) - 9
	}
	return vector
}

type corpus struct {
	store    retrieval.StoreConfig
	embedder *retrieval.EmbedderConfig
}

// newCorpus ingests sources of 100 chunks, each of 80 words whose frequencies follow Zipf's law.
func newCorpus(b *testing.B, store retrieval.StoreConfig) corpus {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request struct{ Input []string }
		_ = json.NewDecoder(r.Body).Decode(&request)
		var data []object
		for i, text := range request.Input {
			data = append(data, object{"index": i, "embedding": vectorOf(text)})
		}
		_ = json.NewEncoder(w).Encode(object{"data": data})
	}))
	b.Cleanup(server.Close)
	c := corpus{store, &retrieval.EmbedderConfig{Model: "random", BaseURL: server.URL}}
	ingest := must(retrieval.NewIngest(retrieval.IngestConfig{Store: store, Embedder: c.embedder}))
	defer ingest.Close()
	words := rand.NewZipf(rand.New(rand.NewPCG(1, 2)), 1.1, 3, 50_000)
	for range *chunks / 100 {
		var text strings.Builder
		for i := range 100 * 80 {
			if i%80 == 0 {
				text.WriteString(`\n# Section\n`)
			}
			fmt.Fprint(&text, "w", words.Uint64(), " ")
		}
		tooltest.Call[object](b, ingest.Tools()[0], `{"text": "`+text.String()+`"}`)
	}
	return c
}

// compare times rag beside the bare queries, which give only the ids of the best five.
func (c corpus) compare(b *testing.B, db *sql.DB, byWords, byVector string) {
	words := [2]string{byWords, sqlite.AnyWord(question)}
	vector := [2]string{byVector, string(must(json.Marshal(vectorOf(question))))}
	bare := func(queries ...[2]string) func(*testing.B) {
		return func(b *testing.B) {
			for b.Loop() {
				for _, query := range queries {
					var found int
					if err := db.QueryRow(`SELECT count(*) FROM (`+query[0]+`) best`, query[1]).Scan(&found); err != nil || found != 5 {
						b.Fatal(found, err)
					}
				}
			}
		}
	}
	tool := func(embedder *retrieval.EmbedderConfig) func(*testing.B) {
		return func(b *testing.B) {
			rag := must(retrieval.NewRAG(retrieval.RAGConfig{Store: c.store, Embedder: embedder}))
			defer rag.Close()
			for tool := rag.Tools()[0]; b.Loop(); {
				if found := tooltest.Call[struct{ Passages []passage }](b, tool, `{"query": "`+question+`"}`); len(found.Passages) != 5 {
					b.Fatal(found)
				}
			}
		}
	}
	b.Run("bare-words", bare(words))
	b.Run("rag-words", tool(nil))
	b.Run("bare-vector", bare(vector))
	b.Run("bare-both", bare(words, vector))
	b.Run("rag-both", tool(c.embedder))
}

func BenchmarkRAGSQLite(b *testing.B) {
	path := filepath.Join(b.TempDir(), "bench.db")
	c := newCorpus(b, retrieval.StoreConfig{Path: path})
	db := must(sql.Open("sqlite", sqlite.URI(path, "")))
	defer db.Close()
	must(db.Exec(`CREATE VIRTUAL TABLE bare USING vec0(embedding float[384]); INSERT INTO bare (rowid, embedding) SELECT passage, embedding FROM retrieval_vectors`))
	c.compare(b, db,
		`SELECT rowid FROM retrieval_words WHERE retrieval_words MATCH $1 ORDER BY bm25(retrieval_words) LIMIT 5`,
		`SELECT rowid FROM bare WHERE embedding MATCH $1 AND k = 5`)
}
