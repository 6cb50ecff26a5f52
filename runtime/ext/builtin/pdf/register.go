package pdf

import (
	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/internal/family"
	"github.com/toolgen-dev/toolgen/runtime/ext/registry"
)

//toolgen:type
type config = Config

func init() {
	family.Register(configSchema(), configFromJSON, resolve, New, family.Summaries{
		"read_pdf": "Reads the text of a PDF file from its start.",
		"pdf":      "Reads a range of pages of a PDF file.",
	})
}

func resolve(env registry.Env, config *Config) {
	config.RootDir = env.Path(config.RootDir)
}
