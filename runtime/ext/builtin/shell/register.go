package shell

import (
	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/internal/family"
	"github.com/toolgen-dev/toolgen/runtime/ext/registry"
)

//toolgen:type
type config = Config

func init() {
	family.Register(configSchema(), configFromJSON, resolve, New, family.Summaries{
		"shell": "Runs a program, from an allow list or with approval.",
	})
}

func resolve(env registry.Env, config *Config) {
	config.RootDir = env.Path(config.RootDir)
}
