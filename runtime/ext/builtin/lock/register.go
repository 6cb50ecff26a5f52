package lock

import (
	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/internal/family"
	"github.com/toolgen-dev/toolgen/runtime/ext/registry"
)

//toolgen:type
type config = Config

func init() {
	family.Register(configSchema(), configFromJSON, resolve, New, family.Summaries{
		"lock": "Takes, renews and releases named locks, in files or Redis.",
	})
}

func resolve(env registry.Env, config *Config) {
	if config.Dir != "" || config.Redis == (Redis{}) {
		config.Dir = family.StorePath(env, config.Dir, defaultDir)
	}
}
