package redis

import (
	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/registry"
)

func init() {
	registry.Register(registry.Define("redis", "Reads and writes strings, lists, sets and hashes in Redis.", ConfigSchema(), ConfigFromJSON, build))
}

func build(_ registry.Env, config Config) (runtime.Source, error) {
	client, err := New(config)
	if err != nil {
		return nil, err
	}
	return registry.Single(client.RedisTool(), client), nil
}
