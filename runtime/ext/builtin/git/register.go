package git

import (
	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/registry"
)

func init() {
	registry.Register(registry.Define("git", "Reads a git repository's status, history and changes.", ConfigSchema(), ConfigFromJSON, create))
}

func create(env registry.Env, config Config) (runtime.Source, error) {
	r, err := New(Config{Path: env.Path(config.Path)})
	if err != nil {
		return nil, err
	}
	return registry.Single(r.GitTool()), nil
}
