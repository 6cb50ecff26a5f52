package kv

import (
	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/internal/family"
	"github.com/toolgen-dev/toolgen/runtime/ext/registry"
)

//toolgen:type
type config = Config

func init() {
	family.Register(configSchema(), configFromJSON, resolve, New, family.Summaries{
		"kv_store": "Keeps JSON values under keys, apart for each user.",
	})
}

func resolve(env registry.Env, config *Config) {
	config.Path = family.StorePath(env, config.Path, defaultFile)
}
