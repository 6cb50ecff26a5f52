package wait

import (
	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/internal/family"
	"github.com/toolgen-dev/toolgen/runtime/ext/registry"
)

//toolgen:type
type config = Config

func init() {
	family.Register(configSchema(), configFromJSON, resolve, New, family.Summaries{
		"wait_for": "Waits for a URL, a file or a Redis key.",
	})
}

func resolve(env registry.Env, config *Config) {
	config.RootDir = env.Path(config.RootDir)
}
