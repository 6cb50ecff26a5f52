package shell

import (
	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/registry"
)

func init() {
	registry.Register(registry.Define("shell", "Runs a program, from an allow list or with approval.", ConfigSchema(), ConfigFromJSON, create))
}

func create(env registry.Env, config Config) (runtime.Source, error) {
	config.RootDir = env.Path(config.RootDir)
	s, err := New(config)
	if err != nil {
		return nil, err
	}
	return registry.Single(s.ShellTool()), nil
}
