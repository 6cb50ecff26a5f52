package system

import (
	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/registry"
)

func init() {
	registry.Register(
		registry.Define("getenv", "Reads an environment variable, with secrets masked.", EnvConfigSchema(), EnvConfigFromJSON, createEnv),
		registry.Define("current_time", "Tells the date and time in any zone.", ClockConfigSchema(), ClockConfigFromJSON, createClock),
	)
}

func createEnv(_ registry.Env, config EnvConfig) (runtime.Source, error) {
	e, err := NewEnv(config)
	if err != nil {
		return nil, err
	}
	return registry.Single(e.GetenvTool()), nil
}

func createClock(_ registry.Env, config ClockConfig) (runtime.Source, error) {
	c, err := NewClock(config)
	if err != nil {
		return nil, err
	}
	return registry.Single(c.CurrentTimeTool()), nil
}
