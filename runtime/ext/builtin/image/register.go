package image

import (
	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/internal/family"
	"github.com/toolgen-dev/toolgen/runtime/ext/registry"
)

//toolgen:type
type config = Config

func init() {
	family.Register(configSchema(), configFromJSON, resolve, New, family.Summaries{
		"image": "Reads or describes a picture with a vision model.",
	})
}

func resolve(env registry.Env, config *Config) {
	config.RootDir = env.Path(config.RootDir)
}
