package wait

import (
	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/registry"
)

func init() {
	registry.Register(registry.Define("wait_for", "Waits for a URL, a file or a Redis key.", ConfigSchema(), ConfigFromJSON, build))
}

func build(env registry.Env, config Config) (runtime.Source, error) {
	config.RootDir = env.Path(config.RootDir)
	waiter, err := New(config)
	if err != nil {
		return nil, err
	}
	return registry.Single(waiter.WaitForTool(), waiter), nil
}
