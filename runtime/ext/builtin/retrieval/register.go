package retrieval

import (
	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/internal/family"
	"github.com/toolgen-dev/toolgen/runtime/ext/registry"
)

//toolgen:type
type ingestConfig = IngestConfig

//toolgen:type
type ragConfig = RAGConfig

//toolgen:type
type memoryConfig = MemoryConfig

func init() {
	family.Register(ingestConfigSchema(), ingestConfigFromJSON, resolveIngest, NewIngest, family.Summaries{
		"rag_ingest": "Stores text, Markdown, HTML, CSV and PDF for rag to search.",
	})
	family.Register(ragConfigSchema(), ragConfigFromJSON, resolveRAG, NewRAG, family.Summaries{
		"rag": "Finds passages in stored documents.",
	})
	family.Register(memoryConfigSchema(), memoryConfigFromJSON, resolveMemory, NewMemory, family.Summaries{
		"memory": "Remembers and recalls facts, apart for each user.",
	})
}

func resolveIngest(env registry.Env, config *IngestConfig) {
	config.Store.resolve(env)
	config.RootDir = env.Path(config.RootDir)
}

func resolveRAG(env registry.Env, config *RAGConfig) {
	config.Store.resolve(env)
}

func resolveMemory(env registry.Env, config *MemoryConfig) {
	config.Store.resolve(env)
}

func (s *StoreConfig) resolve(env registry.Env) {
	if s.Path != "" || s.DSN == "" {
		s.Path = family.StorePath(env, s.Path, defaultFile)
	}
}
