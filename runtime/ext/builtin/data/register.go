package data

import (
	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/registry"
)

func init() {
	registry.Register(
		defineParser("json_parse", "Checks and formats JSON.", JSONParseTool),
		defineParser("yaml_parse", "Turns YAML into JSON.", YAMLParseTool),
		registry.Define("csv_query", "Reads, filters and aggregates a CSV file.", ConfigSchema(), ConfigFromJSON, createCSV),
	)
}

// There is nothing to configure.
//
//toolgen:type
type noConfig struct{}

func defineParser(name, summary string, tool func() *runtime.Tool) registry.Type {
	return registry.Define(name, summary, noConfigSchema(), noConfigFromJSON, func(registry.Env, noConfig) (runtime.Source, error) {
		return registry.Single(tool()), nil
	})
}

func createCSV(env registry.Env, config Config) (runtime.Source, error) {
	config.RootDir = env.Path(config.RootDir)
	if config.Path != "" {
		config.Path = env.Path(config.Path)
	}
	c, err := New(config)
	if err != nil {
		return nil, err
	}
	return registry.Single(c.CSVQueryTool()), nil
}
