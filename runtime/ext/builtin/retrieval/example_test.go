package retrieval_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/retrieval"
)

func Example() {
	dir, err := os.MkdirTemp("", "retrieval")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	store := retrieval.StoreConfig{Path: filepath.Join(dir, "docs.db")}
	ingest, err := retrieval.NewIngest(retrieval.IngestConfig{Store: store})
	if err != nil {
		log.Fatal(err)
	}
	defer ingest.Close()
	rag, err := retrieval.NewRAG(retrieval.RAGConfig{Store: store})
	if err != nil {
		log.Fatal(err)
	}
	defer rag.Close()

	ctx := context.Background()
	if _, err := ingest.RAGIngestTool().Invoke(ctx, []byte(`{"source_id": "faq", "text": "Refunds take ten days."}`)); err != nil {
		log.Fatal(err)
	}
	result, err := rag.RAGTool().Invoke(ctx, []byte(`{"query": "When is my refund paid?"}`))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Text())
	// Output: {"passages":[{"source_id":"faq","score":1,"text":"Refunds take ten days."}]}
}
