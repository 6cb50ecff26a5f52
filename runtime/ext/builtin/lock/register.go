package lock

import (
	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/registry"
)

func init() {
	registry.Register(registry.Define("lock", "Takes, renews and releases named locks, in files or Redis.", ConfigSchema(), ConfigFromJSON, build))
}

func build(env registry.Env, config Config) (runtime.Source, error) {
	if config.Dir != "" {
		config.Dir = env.Path(config.Dir)
	} else if config.Redis == (Redis{}) {
		config.Dir = env.State(defaultDir)
	}
	locker, err := New(config)
	if err != nil {
		return nil, err
	}
	return registry.Single(locker.LockTool(), locker), nil
}
