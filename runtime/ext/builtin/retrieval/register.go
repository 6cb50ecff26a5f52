package retrieval

import (
	"io"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/registry"
)

func init() {
	registry.Register(
		registry.Define("rag_ingest", "Stores text, Markdown, CSV and PDF for rag to search.", IngestConfigSchema(), IngestConfigFromJSON,
			func(env registry.Env, config IngestConfig) (runtime.Source, error) {
				config.Store, config.RootDir = config.Store.resolve(env), env.Path(config.RootDir)
				return single(NewIngest(config))
			}),
		registry.Define("rag", "Finds passages in stored documents.", RAGConfigSchema(), RAGConfigFromJSON,
			func(env registry.Env, config RAGConfig) (runtime.Source, error) {
				config.Store = config.Store.resolve(env)
				return single(NewRAG(config))
			}),
		registry.Define("memory", "Remembers and recalls facts, apart for each user.", MemoryConfigSchema(), MemoryConfigFromJSON,
			func(env registry.Env, config MemoryConfig) (runtime.Source, error) {
				config.Store = config.Store.resolve(env)
				return single(NewMemory(config))
			}),
	)
}

func (s Store) resolve(env registry.Env) Store {
	if s.Path != "" {
		s.Path = env.Path(s.Path)
	} else if s.DSN == "" {
		s.Path = env.State(defaultFile)
	}
	return s
}

type receiver interface {
	Tools() []*runtime.Tool
	io.Closer
}

func single(r receiver, err error) (runtime.Source, error) {
	if err != nil {
		return nil, err
	}
	return registry.Single(r.Tools()[0], r), nil
}
