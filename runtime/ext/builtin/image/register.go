package image

import (
	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/registry"
)

func init() {
	registry.Register(registry.Define("image", "Reads or describes a picture with a vision model.", ConfigSchema(), ConfigFromJSON, build))
}

func build(env registry.Env, config Config) (runtime.Source, error) {
	config.RootDir = env.Path(config.RootDir)
	reader, err := New(config)
	if err != nil {
		return nil, err
	}
	return registry.Single(reader.ImageTool()), nil
}
