package kv

import (
	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/registry"
)

func init() {
	registry.Register(registry.Define("kv_store", "Keeps JSON values under keys, in a file.", ConfigSchema(), ConfigFromJSON, build))
}

func build(env registry.Env, config Config) (runtime.Source, error) {
	path := env.State(defaultFile)
	if config.Path != "" {
		path = env.Path(config.Path)
	}
	store, err := New(Config{Path: path})
	if err != nil {
		return nil, err
	}
	return registry.Single(store.KVStoreTool(), store), nil
}
