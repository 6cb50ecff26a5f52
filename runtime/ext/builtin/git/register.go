package git

import (
	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/internal/family"
	"github.com/toolgen-dev/toolgen/runtime/ext/registry"
)

//toolgen:type
type config = Config

func init() {
	family.Register(configSchema(), configFromJSON, resolve, New, family.Summaries{
		"git": "Reads a git repository's status, history and changes.",
	})
}

func resolve(env registry.Env, config *Config) {
	config.Path = env.Path(config.Path)
}
